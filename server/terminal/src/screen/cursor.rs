//! The cursor, and the settings that steer it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Size;
use crate::text::Style;

/// All that DECSC saves, but for origin mode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    pub row: usize,
    pub col: usize,
    /// The cell at `col` was just written and is the last, so the next character wraps.
    pub past_end: bool,
    pub pen: Style,
    pub charsets: Charsets,
}

impl Cursor {
    /// The column after the last thing written.
    #[inline]
    pub fn next_col(&self) -> usize {
        self.col + usize::from(self.past_end)
    }

    pub fn keep_within(&mut self, size: Size) {
        self.past_end &= self.col + 1 == usize::from(size.cols);
        self.row = self.row.min(usize::from(size.rows) - 1);
        self.col = self.col.min(usize::from(size.cols) - 1);
    }
}

/// Which of the character sets G0 to G3 draw lines, and which is in use.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Charsets {
    line_drawing: u8,
    pub active: u8,
}

impl Charsets {
    pub fn designate(&mut self, set: u8, line_drawing: bool) {
        self.line_drawing = self.line_drawing & !(1 << set) | u8::from(line_drawing) << set;
    }

    #[inline]
    pub fn draws_lines(self) -> bool {
        self.line_drawing >> self.active & 1 != 0
    }

    /// `text` in DEC's special graphics set.
    pub fn line_art(text: &str) -> String {
        const FROM_UNDERSCORE: &str = " ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";
        let art = |c: char| FROM_UNDERSCORE.chars().nth((c as usize).checked_sub('_' as usize)?);
        text.chars().map(|c| art(c).unwrap_or(c)).collect()
    }
}

/// The part of the screen that scrolls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Margins {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Margins {
    pub fn whole(size: Size) -> Self {
        Self { rows: 0..size.rows.into(), cols: 0..size.cols.into() }
    }
}

/// Tab stops, as changes to one in every eight columns, so that they outlast a resize.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tabs {
    cleared: bool,
    toggled: std::collections::BTreeSet<usize>,
}

impl Tabs {
    pub fn has(&self, col: usize) -> bool {
        (!self.cleared && col.is_multiple_of(8)) != self.toggled.contains(&col)
    }

    pub fn set(&mut self, col: usize, on: bool) {
        if self.has(col) != on && !self.toggled.remove(&col) {
            self.toggled.insert(col);
        }
    }

    pub fn clear(&mut self) {
        *self = Self { cleared: true, ..Self::default() };
    }
}
