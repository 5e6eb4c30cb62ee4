//! The live screen: what the cursor does to the rows, and where rows go when they leave.

mod cells;
mod cursor;
mod grid;
pub mod news;
pub mod print;
mod reflow;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use cursor::{Cursor, Margins, Tabs};
pub use grid::{Grid, Row};

use crate::Size;
use crate::history::{Command, History, Tap};
use crate::modes::{Mode, Modes};
use crate::text::Style;

/// All of a screen but its text and modes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub size: Size,
    pub cursor: Cursor,
    pub margins: Margins,
    pub tabs: Tabs,
    /// What DECSC saved, with origin mode, on the main and on the alternate screen.
    saved: [(Cursor, bool); 2],
    /// The main screen's cursor while the alternate screen is up.
    parked_cursor: Cursor,
    /// What REP repeats.
    last_printed: Option<char>,
}

impl Layout {
    fn new(size: Size) -> Self {
        Self {
            size,
            cursor: Cursor::default(),
            margins: Margins::whole(size),
            tabs: Tabs::default(),
            saved: Default::default(),
            parked_cursor: Cursor::default(),
            last_printed: None,
        }
    }
}

pub struct Screen {
    pub at: Layout,
    pub modes: Modes,
    pub grid: Grid,
    /// The main screen's rows while the alternate screen is up.
    pub parked: Vec<Row>,
    pub history: History,
    pub command: Command,
    pub tap: Option<Tap>,
    /// The cursor's place in the text, kept over a run of resizes that may push it off the screen.
    pub anchor: Option<reflow::Anchor>,
}

impl Screen {
    pub fn new(size: Size, history: History) -> Self {
        Self {
            at: Layout::new(size),
            modes: Modes::default(),
            grid: blank_grid(size),
            parked: Vec::new(),
            history,
            command: Command::default(),
            tap: None,
            anchor: None,
        }
    }

    #[inline]
    pub fn cols(&self) -> usize {
        self.at.size.cols.into()
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.at.size.rows.into()
    }

    /// Blanks the screen without reading it, and resets all but the modes and the history.
    pub fn wipe(&mut self) {
        self.at = Layout::new(self.at.size);
        self.grid = blank_grid(self.at.size);
        self.parked = if self.modes.alternate_screen { vec![Row::default(); self.rows()] } else { vec![] };
        self.history.end_line();
    }

    #[inline]
    fn has_side_margins(&self) -> bool {
        self.at.margins.cols.len() != self.cols()
    }

    /// The column after the last that the cursor can reach from where it is.
    fn right_edge(&self) -> usize {
        if self.at.cursor.col < self.at.margins.cols.end { self.at.margins.cols.end } else { self.cols() }
    }

    #[inline]
    fn left_edge(&self) -> usize {
        if self.at.cursor.col >= self.at.margins.cols.start { self.at.margins.cols.start } else { 0 }
    }

    /// The part of the screen that positions count from and keep within.
    pub fn addressable(&self) -> Margins {
        if self.modes.has(Mode::Origin) { self.at.margins.clone() } else { Margins::whole(self.at.size) }
    }

    /// Moves to a position counted from 0, leaving the row or the column as it is if not given.
    pub fn go_to(&mut self, row: Option<usize>, col: Option<usize>) {
        let (area, cursor) = (self.addressable(), &mut self.at.cursor);
        let within = |range: Range<usize>, at: usize| (range.start + at).min(range.end - 1);
        cursor.row = row.map_or(cursor.row, |row| within(area.rows, row));
        cursor.col = col.map_or(cursor.col, |col| within(area.cols, col));
        cursor.past_end = false;
    }

    #[inline]
    fn move_to_col(&mut self, col: usize) {
        (self.at.cursor.col, self.at.cursor.past_end) = (col, false);
    }

    pub fn move_up(&mut self, count: usize) {
        let (cursor, top) = (&mut self.at.cursor, self.at.margins.rows.start);
        cursor.row = cursor.row.saturating_sub(count).max(if cursor.row >= top { top } else { 0 });
        cursor.past_end = false;
    }

    pub fn move_down(&mut self, count: usize) {
        let (rows, end) = (self.rows(), self.at.margins.rows.end);
        let cursor = &mut self.at.cursor;
        cursor.row = (cursor.row + count).min(if cursor.row < end { end } else { rows } - 1);
        cursor.past_end = false;
    }

    pub fn move_left(&mut self, count: usize) {
        self.move_to_col(self.at.cursor.col.saturating_sub(count).max(self.left_edge()));
    }

    pub fn move_right(&mut self, count: usize) {
        self.move_to_col((self.at.cursor.col + count).min(self.right_edge() - 1));
    }

    #[inline]
    pub fn carriage_return(&mut self) {
        self.move_to_col(self.left_edge());
    }

    pub fn tab_forward(&mut self, count: usize) {
        let (col, last) = (self.at.cursor.col, self.right_edge() - 1);
        let stop = (col + 1..last).filter(|&col| self.at.tabs.has(col)).nth(count - 1);
        self.at.cursor.col = stop.unwrap_or(last);
    }

    pub fn tab_backward(&mut self, count: usize) {
        let stop = (0..self.at.cursor.col).rev().filter(|&col| self.at.tabs.has(col)).nth(count - 1);
        self.move_to_col(stop.unwrap_or(0));
    }

    #[inline]
    pub fn line_feed(&mut self) {
        if self.command.awaits_echo(self.modes.has(Mode::BracketedPaste)) {
            news::discount_echo(self);
        }
        self.index();
        if self.modes.has(Mode::Newline) {
            self.carriage_return();
        }
    }

    #[inline]
    pub fn index(&mut self) {
        if self.at.cursor.row + 1 == self.at.margins.rows.end {
            self.scroll_up(1);
        } else if self.at.cursor.row + 1 < self.rows() {
            self.at.cursor.row += 1;
        }
    }

    pub fn reverse_index(&mut self) {
        if self.at.cursor.row == self.at.margins.rows.start {
            self.scroll(self.at.margins.rows.clone(), 1, false);
        } else {
            self.at.cursor.row = self.at.cursor.row.saturating_sub(1);
        }
    }

    /// Scrolls the region up. Rows that leave the top of the main screen go to history.
    #[inline]
    pub fn scroll_up(&mut self, count: usize) {
        let rows = self.at.margins.rows.clone();
        if rows.start > 0 || self.modes.alternate_screen || self.has_side_margins() {
            return self.scroll(rows, count, true);
        }
        let count = count.min(rows.len());
        for index in 0..count {
            let row = self.grid.row(index);
            self.history.push(row, &mut self.command);
            if let Some(tap) = &mut self.tap {
                tap.scrolled(row);
            }
        }
        self.grid.scroll(rows, count, true, &self.at.cursor.pen.blank());
    }

    /// Scrolls `rows`, keeping nothing that leaves.
    pub fn scroll(&mut self, rows: Range<usize>, count: usize, up: bool) {
        let (count, blank) = (count.min(rows.len()), self.at.cursor.pen.blank());
        if self.has_side_margins() {
            return self.grid.scroll_part(rows, self.at.margins.cols.clone(), count, up, &blank);
        }
        self.show_tap(if up { rows.start..rows.start + count } else { rows.end - count..rows.end });
        self.end_line_before(rows.start);
        self.grid.scroll(rows.clone(), count, up, &blank);
        self.grid.flags(rows.end - 1).wrapped = false;
    }

    /// IL and DL.
    pub fn shift_rows(&mut self, count: usize, up: bool) {
        let (Cursor { row, col, .. }, Margins { rows, cols }) = (&self.at.cursor, &self.at.margins);
        if rows.contains(row) && cols.contains(col) {
            self.scroll(*row..rows.end, count, up);
        }
    }

    /// ICH and DCH.
    pub fn shift_cells(&mut self, count: usize, left: bool) {
        let (edge, Cursor { row, col, pen, .. }) = (self.right_edge(), &self.at.cursor);
        self.grid.shift(*row, *col..edge, count, left, &pen.blank());
    }

    /// Erases part of the cursor's row.
    pub fn erase_cells(&mut self, cols: Range<usize>) {
        let (row, cols) = (self.at.cursor.row, cols.start..cols.end.min(self.cols()));
        if cols.len() == self.cols() {
            self.erase_rows(row..row + 1);
        } else if !cols.is_empty() {
            self.grid.erase(row, cols, &self.at.cursor.pen.blank());
        }
    }

    pub fn erase_rows(&mut self, rows: Range<usize>) {
        self.show_tap(rows.clone());
        if rows.start == 0 && !rows.is_empty() {
            self.end_line_before(0);
        }
        let blank = self.at.cursor.pen.blank();
        rows.for_each(|row| self.grid.clear(row, &blank));
    }

    /// DECALN.
    pub fn fill_with_e(&mut self) {
        self.at.margins = Margins::whole(self.at.size);
        let (cols, text) = (self.cols(), "E".repeat(self.cols()));
        for row in 0..self.rows() {
            self.grid.clear(row, &Style::default());
            self.grid.write(row, 0..cols, &text, &Style::default());
        }
        self.go_to(Some(0), Some(0));
    }

    fn end_line_before(&mut self, row: usize) {
        if row > 0 {
            self.grid.flags(row - 1).wrapped = false;
        } else if !self.modes.alternate_screen {
            self.history.end_line();
        }
    }

    pub fn save_cursor(&mut self) {
        let saved = (self.at.cursor.clone(), self.modes.has(Mode::Origin));
        self.at.saved[usize::from(self.modes.alternate_screen)] = saved;
    }

    pub fn restore_cursor(&mut self) {
        let (cursor, origin) = self.at.saved[usize::from(self.modes.alternate_screen)].clone();
        self.at.cursor = cursor;
        self.at.cursor.keep_within(self.at.size);
        self.modes.set(Mode::Origin, origin);
    }

    /// DECSTR.
    pub fn soft_reset(&mut self) {
        let Cursor { row, col, past_end, .. } = self.at.cursor;
        self.at.cursor = Cursor { row, col, past_end, ..Cursor::default() };
        self.at.saved[usize::from(self.modes.alternate_screen)] = Default::default();
        self.set_margins(Margins::whole(self.at.size));
        use Mode::*;
        for mode in
            [Insert, Origin, ApplicationCursor, ApplicationKeypad, SideMargins, AutoWrap, CursorVisible]
        {
            self.modes.set(mode, Modes::default().has(mode));
        }
    }

    pub fn set_margins(&mut self, margins: Margins) {
        self.at.cursor.past_end &= margins.cols == self.at.margins.cols;
        self.at.margins = margins;
    }

    /// Switches between the main screen and a blank alternate one. The cursor stays where it is.
    pub fn use_alternate(&mut self, alternate: bool) {
        if alternate == self.modes.alternate_screen {
            return;
        }
        self.show_tap(0..self.rows());
        self.modes.alternate_screen = alternate;
        if alternate {
            self.parked = self.grid.rows().iter().cloned().collect();
            self.at.parked_cursor = self.at.cursor.clone();
            let blank = self.at.cursor.pen.blank();
            (0..self.rows()).for_each(|row| self.grid.clear(row, &blank));
        } else {
            self.grid = Grid::new(std::mem::take(&mut self.parked), self.cols());
        }
    }

    /// Reflows the main screen. The alternate one is only cropped, since its program redraws it.
    pub fn resize(&mut self, size: Size) {
        let mut shown: Vec<Row> = self.grid.rows().iter().cloned().collect();
        let (history, command, anchor) = (&mut self.history, &mut self.command, &mut self.anchor);
        if self.modes.alternate_screen {
            let cursor = &mut self.at.parked_cursor;
            self.parked = reflow::reflow(&self.parked, cursor, anchor, size, history, command);
            let saved = &mut self.at.saved[0].0;
            (saved.row, saved.col, saved.past_end) = (cursor.row, cursor.col, cursor.past_end);
            reflow::crop(&mut shown, &mut self.at.cursor, size);
        } else {
            shown = reflow::reflow(&shown, &mut self.at.cursor, anchor, size, history, command);
        }
        self.grid = Grid::new(shown, size.cols.into());
        (self.at.size, self.at.margins) = (size, Margins::whole(size));
    }

    /// Lets output waits see rows that are about to be lost.
    #[inline]
    pub fn show_tap(&mut self, rows: Range<usize>) {
        if let Some(tap) = &mut self.tap {
            tap.look_at(&mut self.grid, rows);
        }
    }
}

fn blank_grid(size: Size) -> Grid {
    Grid::new(vec![Row::default(); size.rows.into()], size.cols.into())
}
