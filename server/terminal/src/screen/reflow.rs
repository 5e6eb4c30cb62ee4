//! Fits rows to a new size.

use std::collections::VecDeque;

use super::{Cursor, Row};
use crate::Size;
use crate::history::{Command, History};
use crate::text::{self, Line};

/// A place in the text, which no width changes.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    line: u64,
    cell: usize,
}

/// Moves the main screen's `rows` into history, and takes back as many as the new size shows.
pub fn reflow(
    rows: &[Row],
    cursor: &mut Cursor,
    anchor: &mut Option<Anchor>,
    size: Size,
    history: &mut History,
    command: &mut Command,
) -> Vec<Row> {
    let (cols, height) = (usize::from(size.cols), usize::from(size.rows));
    let used = rows.iter().rposition(|row| !row.line.is_blank()).unwrap_or(0).max(cursor.row) + 1;
    let first_line = history.end_line_number();
    for (index, row) in rows[..used].iter().enumerate() {
        history.join(row);
        if index == cursor.row && anchor.is_none() {
            let cell = history.line_width() + cursor.next_col();
            *anchor = Some(Anchor { line: history.end_line_number(), cell });
        }
        history.append(row, command);
    }
    history.end_line();
    history.set_cols(cols);

    // A full screen stays full, so that shrinking and growing again brings back what was shown.
    let oldest_wanted = if used == rows.len() { 0 } else { first_line };
    let mut shown = VecDeque::new();
    let mut place = None;
    while shown.len() < height
        && history.end_line_number() + u64::from(history.is_mid_line()) > oldest_wanted
        && let Some((styled, unfinished)) = history.pop_line()
    {
        let (number, lines) = (history.end_line_number(), text::wrap(&styled, cols));
        if let Some(anchor) = anchor.filter(|anchor| anchor.line == number && place.is_none()) {
            let (row, col) = locate(anchor.cell, &lines);
            place = Some((shown.len() + lines.len() - row, col));
        }
        let fresh = command.take_back(number);
        for (from_end, line) in lines.into_iter().rev().enumerate() {
            shown.push_front(Row::new(line, from_end > 0 || unfinished, fresh));
        }
    }
    for row in shown.drain(..shown.len().saturating_sub(height)) {
        history.push(&row, command);
    }
    history.seal_if_full();

    let (rows_from_end, col) = place.unwrap_or((height, 0));
    cursor.row = shown.len().saturating_sub(rows_from_end);
    (cursor.col, cursor.past_end) = (col.min(cols - 1), col >= cols);
    shown.resize_with(height, Row::default);
    shown.into()
}

/// The row and column of a line's nth cell, which may lie past its end.
fn locate(mut cell: usize, rows: &[Line]) -> (usize, usize) {
    let mut row = 0;
    while row + 1 < rows.len() && cell >= rows[row].width() {
        cell -= rows[row].width();
        row += 1;
    }
    (row, cell)
}

/// Cuts `rows` to the new size, keeping the cursor's row.
pub fn crop(rows: &mut Vec<Row>, cursor: &mut Cursor, size: Size) {
    rows.drain(..(cursor.row + 1).saturating_sub(size.rows.into()));
    rows.resize_with(size.rows.into(), Row::default);
    for row in rows {
        row.line = text::wrap(row.line.styled(), size.cols.into()).swap_remove(0);
        row.wrapped = false;
    }
    cursor.keep_within(size);
}
