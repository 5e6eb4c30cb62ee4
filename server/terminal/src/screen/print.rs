//! Puts text at the cursor: wrapping, insert mode, and clusters that arrive in pieces.

use std::ops::Range;

use herdr_proto::width::cluster_width;

use super::Screen;
use super::cursor::{Charsets, Cursor};
use crate::modes::Mode;
use crate::text::{Style, cluster};

/// A longer cluster loses its last characters. A family of four with skin tones has 41 bytes.
const MAX_CLUSTER_BYTES: usize = 64;

#[inline]
pub fn ascii(screen: &mut Screen, text: &str) {
    let Cursor { row, col, past_end, charsets, .. } = screen.at.cursor;
    let end = col + text.len();
    let unusual = past_end || charsets.draws_lines() || screen.modes.has(Mode::Insert);
    if unusual || end >= screen.at.margins.cols.end || screen.grid.flags(row).line.complex {
        return self::text(screen, text);
    }
    screen.grid.write_simple(row, col..end, text, &screen.at.cursor.pen);
    screen.at.cursor.col = end;
    screen.at.last_printed = text.as_bytes().last().map(|&byte| byte.into());
}

pub fn text(screen: &mut Screen, text: &str) {
    let art = screen.at.cursor.charsets.draws_lines().then(|| Charsets::line_art(text));
    let mut text = art.as_deref().unwrap_or(text);
    screen.at.last_printed = text.chars().next_back();
    while let Some(first) = text.chars().next() {
        let (row, col) = (screen.at.cursor.row, screen.at.cursor.next_col());
        let simple = cluster::simple_width(first).is_some();
        if col > 0 && (!simple || screen.grid.flags(row).line.complex) && extend_cluster(screen, first) {
            text = &text[first.len_utf8()..];
            continue;
        }
        let room = screen.right_edge() - col;
        let (bytes, width) = match text.as_bytes().get(..room) {
            Some(fitting) if fitting.is_ascii() => (room, room),
            _ => cluster::fit_simple(text, room),
        };
        if bytes == 0 {
            let (cluster, rest) = text.split_at(first.len_utf8());
            print_cluster(screen, cluster, &screen.at.cursor.pen.clone());
            text = rest;
        } else {
            let cols = make_room(screen, width);
            screen.grid.write_simple(row, cols, &text[..bytes], &screen.at.cursor.pen);
            text = &text[bytes..];
        }
    }
}

/// REP, for at most one screenful.
pub fn repeat(screen: &mut Screen, count: usize) {
    if let Some(c) = screen.at.last_printed.filter(|&c| cluster::simple_width(c).is_some()) {
        text(screen, &String::from(c).repeat(count.min(screen.rows() * screen.cols())));
    }
}

/// Adds `next` to the cluster before the cursor, if it belongs there.
fn extend_cluster(screen: &mut Screen, next: char) -> bool {
    let (row, col) = (screen.at.cursor.row, screen.at.cursor.next_col());
    let Some((mut cluster, width, style)) = screen.grid.take_joined(row, col, next) else { return false };
    if cluster.len() + next.len_utf8() <= MAX_CLUSTER_BYTES {
        cluster.push(next);
    }
    (screen.at.cursor.col, screen.at.cursor.past_end) = (col - width, false);
    if screen.modes.has(Mode::Insert) {
        screen.shift_cells(width, true);
    }
    print_cluster(screen, &cluster, &style);
    true
}

fn print_cluster(screen: &mut Screen, cluster: &str, style: &Style) {
    let (width, edge) = (cluster_width(cluster), screen.right_edge());
    if width == 0 {
        return;
    }
    let Cursor { row, col, past_end, .. } = screen.at.cursor;
    if screen.at.cursor.next_col() + width > edge {
        if screen.modes.has(Mode::AutoWrap) {
            if !past_end {
                screen.grid.erase(row, col..edge, &Style::default());
            }
            let can_descend = row + 1 < screen.rows() || row + 1 == screen.at.margins.rows.end;
            screen.grid.flags(row).wrapped = can_descend && !screen.has_side_margins();
            screen.index();
            screen.move_to_col(screen.at.margins.cols.start);
        } else {
            screen.move_to_col(edge - width);
        }
    }
    let cols = make_room(screen, width);
    screen.grid.write(screen.at.cursor.row, cols, cluster, style);
}

/// Moves the cursor over the next `width` cells, which must fit, and returns them.
fn make_room(screen: &mut Screen, width: usize) -> Range<usize> {
    if screen.modes.has(Mode::Insert) {
        screen.shift_cells(width, false);
    }
    let (cols, edge) = (screen.at.cursor.col..screen.at.cursor.col + width, screen.right_edge());
    (screen.at.cursor.col, screen.at.cursor.past_end) = (cols.end.min(edge - 1), cols.end == edge);
    cols
}
