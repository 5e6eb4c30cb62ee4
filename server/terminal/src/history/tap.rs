//! Collects each new line for output waits before it can scroll away or be erased.

use std::ops::Range;

use crate::screen::{Grid, Row};
use crate::text;

/// A longer line is passed on in parts.
const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Tap {
    /// Plain lines, each ended by a newline.
    lines: String,
    /// The start of a line whose other rows are still on the screen.
    start: String,
    start_unseen: bool,
}

impl Tap {
    /// Takes a row that leaves the top of the screen.
    pub fn scrolled(&mut self, row: &Row) {
        self.start_unseen |= row.unseen;
        self.start.extend(text::spans(row.line.styled()));
        if !row.wrapped || self.start.len() > MAX_LINE_BYTES {
            if self.start_unseen {
                self.lines.extend([self.start.trim_ascii_end(), "\n"]);
            }
            self.forget_line();
        }
    }

    /// Takes the lines in `rows` that have changed since they were last taken.
    pub fn look_at(&mut self, grid: &mut Grid, rows: Range<usize>) {
        let mut first = rows.start;
        for last in rows.clone() {
            if grid.flags(last).wrapped && last + 1 < rows.end {
                continue;
            }
            let take_unseen = |any, row| std::mem::take(&mut grid.flags(row).unseen) | any;
            if (first..=last).fold(false, take_unseen) {
                if first == 0 {
                    self.lines.push_str(&self.start);
                    self.start_unseen = false;
                }
                (first..=last).for_each(|row| self.lines.extend(text::spans(grid.row(row).line.styled())));
                self.lines.truncate(self.lines.trim_end_matches(' ').len());
                self.lines.push('\n');
            }
            first = last + 1;
        }
    }

    /// Drops the start of the line at the top of the screen.
    pub fn forget_line(&mut self) {
        self.start.clear();
        self.start_unseen = false;
    }

    pub fn take_lines(&mut self) -> String {
        std::mem::take(&mut self.lines)
    }
}
