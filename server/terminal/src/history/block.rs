//! Stretches of history: the page that is being written, and the blocks that pages become.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use zstd::bulk::Decompressor;

use crate::screen::Row;
use crate::store::{Blob, Store};
use crate::text;

/// Lines of styled text, joined from rows in such a way that wrapping gives the same rows back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page {
    #[serde(skip)]
    pub text: String,
    pub rows: u64,
    /// How many lines have ended.
    pub lines: u64,
    widest: usize,
    /// The cells so far of a line that has not ended.
    pub line_width: usize,
    /// The width of the last row, if its line goes on.
    pub open_row: Option<usize>,
    /// Whether that row could join a cluster with the next.
    open_complex: bool,
}

impl Page {
    /// The text of a block, to be written on again.
    pub fn reopen(block: &Block, cols: usize) -> Self {
        let Summary { lines, widest, .. } = block.summary;
        Self { text: block.text().into_owned(), rows: block.rows(cols), lines, widest, ..Self::default() }
    }

    pub fn without_text(&self) -> Self {
        Self { text: String::new(), ..*self }
    }

    /// Prepares for `row`, which may go on from the last.
    #[inline]
    pub fn join(&mut self, row: &Row, cols: usize) {
        let Some(width) = self.open_row else { return };
        // Only a wide character leaves a cell free at the end of a wrapped row.
        let missing = (cols - usize::from(row.line.starts_wide())).saturating_sub(width);
        if std::mem::take(&mut self.open_complex) {
            self.text.push_str("\x1b[0m");
        }
        self.text.extend(std::iter::repeat_n(' ', missing));
        if row.line.complex {
            self.text.push_str("\x1b[0m");
        }
        self.line_width += missing;
        self.open_row = Some(width + missing);
    }

    /// Whether `row` would be the first of a line with something in it.
    #[inline]
    pub fn begins_line(&self, row: &Row) -> bool {
        self.open_row.is_none() && row.line.width() > 0
    }

    #[inline]
    pub fn append(&mut self, row: &Row) {
        row.line.write(row.wrapped, &mut self.text);
        self.rows += 1;
        self.line_width += row.line.width();
        if row.wrapped {
            (self.open_row, self.open_complex) = (Some(row.line.width()), row.line.complex);
        } else {
            self.finish_line(self.open_row.is_some() && row.line.is_blank());
        }
    }

    pub fn end_line(&mut self) {
        if let Some(width) = self.open_row {
            self.finish_line(width == 0);
        }
    }

    #[inline]
    fn finish_line(&mut self, last_row_is_empty: bool) {
        if last_row_is_empty {
            // Without a blank in it, the row would be lost.
            self.text.push(' ');
            self.line_width += 1;
        }
        self.text.push('\n');
        self.lines += 1;
        self.widest = self.widest.max(std::mem::take(&mut self.line_width));
        self.open_row = None;
    }

    /// Removes the last line, and says whether it had not ended.
    pub fn pop_line(&mut self, cols: usize) -> (String, bool) {
        let unfinished = !self.text.ends_with('\n');
        self.text.truncate(self.text.len() - usize::from(!unfinished));
        let start = memchr::memrchr(b'\n', self.text.as_bytes()).map_or(0, |at| at + 1);
        let line = self.text.split_off(start);
        self.rows -= text::row_count(&line, cols) as u64;
        self.lines -= u64::from(!unfinished);
        (line, unfinished)
    }

    /// Turns the text into a block, and starts afresh.
    pub fn seal(&mut self, cols: usize, store: &Store) -> Block {
        let widest = if self.open_row.is_some() { usize::MAX } else { self.widest };
        let summary = Summary { len: self.text.len(), lines: self.lines, widest, packing: Packing::Raw };
        let block = Block::new(store.keep(self.text.as_bytes()), summary, measure(cols, self.rows));
        self.text.clear();
        (self.rows, self.lines, self.widest, self.line_width) = (0, 0, 0, 0);
        block
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Packing {
    Raw,
    Zstd,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// Bytes of text.
    pub len: usize,
    pub lines: u64,
    /// No line has more cells. The maximum, if the last line goes on in the next block.
    widest: usize,
    pub packing: Packing,
}

pub struct Block {
    pub blob: Blob,
    pub summary: Summary,
    /// The last count of its rows, together with the width that it holds for.
    measured: AtomicU64,
}

thread_local! {
    /// Making one asks the processor for its features, which is slow in a virtual machine.
    static UNPACKER: RefCell<Decompressor<'static>> = RefCell::default();
}

fn measure(cols: usize, rows: u64) -> u64 {
    (cols as u64) << 32 | rows
}

impl Block {
    pub fn new(blob: Blob, summary: Summary, measured: u64) -> Self {
        Self { blob, summary, measured: measured.into() }
    }

    pub fn measured(&self) -> u64 {
        self.measured.load(Relaxed)
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self.summary.packing {
            Packing::Raw => simdutf8::basic::from_utf8(&self.blob).unwrap_or_default().into(),
            Packing::Zstd => {
                let bytes = UNPACKER.with_borrow_mut(|zstd| zstd.decompress(&self.blob, self.summary.len));
                String::from_utf8(bytes.unwrap_or_default()).unwrap_or_default().into()
            }
        }
    }

    pub fn compressed(&self, store: &Store) -> Option<Self> {
        let bytes = zstd::bulk::compress(&self.blob, 1).ok()?;
        Some(Self::new(
            store.keep(&bytes),
            Summary { packing: Packing::Zstd, ..self.summary },
            self.measured(),
        ))
    }

    /// Its number of rows, if that can be told without reading it.
    pub fn known_rows(&self, cols: usize) -> Option<u64> {
        let measured = self.measured();
        if measured >> 32 == cols as u64 {
            return Some(measured & 0xffff_ffff);
        }
        (self.summary.widest <= cols).then_some(self.summary.lines)
    }

    /// Its number of rows, or more if it has not been read at this width.
    pub fn rows_at_most(&self, cols: usize) -> u64 {
        self.known_rows(cols).unwrap_or(self.summary.lines + 1 + (self.summary.len / (cols - 1)) as u64)
    }

    pub fn rows(&self, cols: usize) -> u64 {
        self.known_rows(cols).unwrap_or_else(|| {
            let rows = count_rows(&self.text(), cols);
            self.measured.store(measure(cols, rows), Relaxed);
            rows
        })
    }
}

/// The lines of a page or block, each with whether it goes on in the next block.
pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = (&str, bool)> {
    text.split_inclusive('\n').map(|line| line.strip_suffix('\n').map_or((line, true), |line| (line, false)))
}

pub fn count_rows(text: &str, cols: usize) -> u64 {
    lines(text).map(|(line, _)| text::row_count(line, cols) as u64).sum()
}
