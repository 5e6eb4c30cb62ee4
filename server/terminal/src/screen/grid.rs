//! The rows of the live screen, and the shortcut by which floods skip its cells.
//!
//! Text that fills a blank row from left to right is *held* as a [`Line`]. It goes into the cells when
//! someone looks at the screen or edits the row. A row that scrolls away or is erased before that
//! never costs a cell.

use std::collections::VecDeque;
use std::ops::Range;

use super::cells::Cells;
use crate::text::{self, Line, Style};

/// Where a row's present contents are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    #[default]
    Held,
    Cells,
    Both,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: Line,
    /// Whether the line goes on in the next row.
    pub wrapped: bool,
    /// Written since the last command, and not as its echo.
    pub fresh: bool,
    /// Written since output waits last saw it.
    pub unseen: bool,
    place: Place,
    /// While the row is held: what its cells still show, if that is known and not nothing.
    stale: String,
}

impl Row {
    pub fn new(line: Line, wrapped: bool, fresh: bool) -> Self {
        Self { line, wrapped, fresh, ..Self::default() }
    }

    #[inline]
    fn has_cells(&self) -> bool {
        self.place != Place::Held || !self.stale.is_empty()
    }
}

pub struct Grid {
    rows: VecDeque<Row>,
    cols: usize,
    cells: Cells,
    /// How many rows have cells that matter. While there are none, scrolling leaves the cells alone.
    in_cells: usize,
}

impl Grid {
    /// A grid of `rows`, which must be up to date.
    pub fn new(rows: impl IntoIterator<Item = Row>, cols: usize) -> Self {
        let rows =
            rows.into_iter().map(|row| Row { place: Place::Held, stale: String::new(), ..row }).collect();
        Self { rows, cols, cells: Cells::new(cols), in_cells: 0 }
    }

    /// A row with its text up to date.
    #[inline]
    pub fn row(&mut self, index: usize) -> &mut Row {
        let row = &mut self.rows[index];
        if row.place == Place::Cells {
            row.line.clear();
            self.cells.read(index, 0..self.cols, &mut row.line);
            row.place = Place::Both;
        }
        row
    }

    /// A row whose flags are up to date, though its text may not be.
    #[inline]
    pub fn flags(&mut self, index: usize) -> &mut Row {
        &mut self.rows[index]
    }

    /// All rows with their text up to date. Held ones stay held.
    pub fn rows(&mut self) -> &VecDeque<Row> {
        (0..self.rows.len()).for_each(|index| _ = self.row(index));
        &self.rows
    }

    /// All rows as the cells show them, for someone who is looking.
    pub fn look(&mut self) -> &VecDeque<Row> {
        for index in 0..self.rows.len() {
            if self.rows[index].line.width() > 0 {
                self.release(index);
            }
        }
        self.rows()
    }

    /// Writes simple characters that fit in the row and join nothing.
    #[inline]
    pub fn write_simple(&mut self, index: usize, cols: Range<usize>, text: &str, style: &Style) {
        let row = &mut self.rows[index];
        if row.place == Place::Held && cols.start == row.line.width() && !row.line.complex {
            (row.fresh, row.unseen) = (true, true);
            row.line.push_simple(text, cols.len(), style);
        } else {
            self.write(index, cols, text, style);
        }
    }

    /// Writes whole clusters that fit in the row.
    pub fn write(&mut self, index: usize, cols: Range<usize>, text: &str, style: &Style) {
        let row = &mut self.rows[index];
        (row.fresh, row.unseen) = (true, true);
        if row.place == Place::Held && cols.start >= row.line.width() {
            row.line.fill_to(cols.start, &Style::default());
            row.line.push(text, cols.len(), style);
        } else {
            self.edit(index).write(index, cols, text, style);
            self.rows[index].line.complex |= !text::cluster::is_simple(text);
        }
    }

    /// If `next` continues the cluster before `col`, takes that away and returns it with its width.
    pub fn take_joined(&mut self, index: usize, col: usize, next: char) -> Option<(String, usize, Style)> {
        let row = &mut self.rows[index];
        if row.place == Place::Held && col == row.line.width() {
            let (cluster, width, style) = row.line.last_cluster();
            let joined =
                text::cluster::joins(cluster, next).then(|| (cluster.into(), width, style.clone()))?;
            row.line.pop_cluster();
            return Some(joined);
        }
        let (cluster, width, style) = self.edit(index).before(index, col)?;
        text::cluster::joins(cluster, next).then(|| (cluster.into(), width, style))
    }

    #[inline(always)]
    pub fn clear(&mut self, index: usize, blank: &Style) {
        let row = &mut self.rows[index];
        if row.place != Place::Held {
            // Programs erase a row and write the same again, and then the cells need no change.
            row.stale.push_str(if row.place == Place::Both { row.line.styled() } else { "" });
            self.in_cells -= usize::from(row.stale.is_empty());
        }
        (row.place, row.wrapped, row.fresh, row.unseen) = (Place::Held, false, false, false);
        row.line.clear();
        if !blank.is_plain() {
            row.line.fill_to(self.cols, blank);
        }
    }

    pub fn erase(&mut self, index: usize, cols: Range<usize>, blank: &Style) {
        let row = &mut self.rows[index];
        row.wrapped &= cols.end < self.cols;
        if row.place != Place::Held || cols.start < row.line.width() {
            self.edit(index).erase(index, cols, blank);
        } else if !blank.is_plain() {
            row.line.fill_to(cols.start, &Style::default());
            row.line.fill_to(cols.end, blank);
        }
    }

    /// Moves the cells `cols` of a row by `count` within that range, leaving `blank` behind.
    pub fn shift(&mut self, index: usize, cols: Range<usize>, count: usize, left: bool, blank: &Style) {
        let count = count.min(cols.len());
        let (head, tail) = (cols.start..cols.start + count, cols.end - count..cols.end);
        let (lost, gap) = if left { (head, tail) } else { (tail, head) };
        let cells = self.edit(index);
        cells.delete(index, lost);
        cells.insert(index, gap.clone());
        cells.erase(index, gap, blank);
        self.rows[index].wrapped = false;
    }

    /// Scrolls whole rows by `count`, which must not exceed their number.
    #[inline(always)]
    pub fn scroll(&mut self, rows: Range<usize>, count: usize, up: bool, blank: &Style) {
        let lost = if up { rows.start..rows.start + count } else { rows.end - count..rows.end };
        for index in lost {
            let row = &mut self.rows[index];
            self.in_cells -= usize::from(row.has_cells());
            row.place = Place::Held;
            row.stale.clear();
            self.clear(index, blank);
        }
        if self.in_cells > 0 && self.rows.range(rows.clone()).any(Row::has_cells) {
            self.cells.scroll(rows.clone(), count, up);
        }
        match (rows.len() == self.rows.len(), up) {
            (true, true) => self.rows.rotate_left(count),
            (true, false) => self.rows.rotate_right(count),
            (false, true) => self.rows.make_contiguous()[rows].rotate_left(count),
            (false, false) => self.rows.make_contiguous()[rows].rotate_right(count),
        }
    }

    /// Scrolls the rectangle between side margins.
    pub fn scroll_part(
        &mut self,
        rows: Range<usize>,
        cols: Range<usize>,
        count: usize,
        up: bool,
        blank: &Style,
    ) {
        for step in 0..rows.len() {
            let nth = |step| if up { rows.start + step } else { rows.end - 1 - step };
            if step + count >= rows.len() {
                self.erase(nth(step), cols.clone(), blank);
                continue;
            }
            let (from, to, mut line) = (nth(step + count), nth(step), Line::default());
            self.edit(from).read(from, cols.clone(), &mut line);
            self.erase(to, cols.clone(), &Style::default());
            let mut col = cols.start;
            text::runs(line.styled(), |text, style| {
                let start = col;
                col += text::width(text);
                self.write(to, start..col, text, style);
            });
        }
    }

    /// The cells, for a change to one row of them.
    fn edit(&mut self, index: usize) -> &mut Cells {
        self.release(index);
        self.rows[index].place = Place::Cells;
        &mut self.cells
    }

    /// Lets a held row into the cells.
    fn release(&mut self, index: usize) {
        // Styles that no cell uses any more are dropped by starting afresh.
        if self.cells.entries() > 4 * self.rows.len() * self.cols + 256 {
            self.rows();
            *self = Self::new(std::mem::take(&mut self.rows), self.cols);
        }
        let row = &mut self.rows[index];
        if row.place == Place::Held {
            if row.stale.is_empty() || row.stale != row.line.styled() {
                self.cells.load(index, &row.line);
            }
            self.in_cells += usize::from(!row.has_cells());
            row.stale.clear();
            row.place = Place::Both;
        }
    }
}
