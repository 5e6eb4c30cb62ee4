//! What has left the top of the main screen, kept as lines of styled text and wrapped on reading.

mod block;
mod command;
mod tap;
mod transcript;

use std::collections::VecDeque;
use std::sync::Arc;

use herdr_proto::v1 as pb;
use serde::{Deserialize, Serialize};

pub use block::Block;
use block::{Packing, Page, Summary};
pub use command::Command;
pub use tap::Tap;
pub use transcript::{Text, Transcript};

use crate::screen::Row;
use crate::store::{Extent, Store};

/// Leaves room for one more line within 64 KiB, which compresses in a quarter of a millisecond.
const BLOCK_BYTES: usize = 63 << 10;

pub struct History {
    blocks: VecDeque<Arc<Block>>,
    /// Bytes of text in `blocks`.
    sealed_bytes: usize,
    page: Page,
    origin: Origin,
    cols: usize,
    limit: usize,
    store: Store,
}

/// The numbers that the page starts at.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Origin {
    epoch: u64,
    row: u64,
    line: u64,
}

/// History as a checkpoint holds it, less the text of its page.
#[derive(Serialize, Deserialize)]
pub struct SavedHistory {
    blocks: Vec<(Extent, Summary, u64)>,
    page: Page,
    origin: Origin,
}

impl History {
    pub fn new(cols: usize, limit: usize, store: Store) -> Self {
        let (blocks, page, origin) = Default::default();
        Self { blocks, sealed_bytes: 0, page, origin, cols, limit: limit.min(store.capacity()), store }
    }

    #[inline]
    pub fn push(&mut self, row: &Row, command: &mut Command) {
        self.join(row);
        if self.page.open_row.is_some() {
            self.seal_if_full();
        }
        self.append(row, command);
        if !row.wrapped {
            self.seal_if_full();
        }
    }

    /// The first half of `push`, which neither seals nor forgets anything.
    #[inline]
    pub fn join(&mut self, row: &Row) {
        self.page.join(row, self.cols);
    }

    /// The second half.
    #[inline]
    pub fn append(&mut self, row: &Row, command: &mut Command) {
        command.note_row(row.fresh, self.end_line_number(), self.page.begins_line(row));
        self.page.append(row);
    }

    #[inline]
    pub fn seal_if_full(&mut self) {
        let full = BLOCK_BYTES.min(self.limit / 8);
        // A line is cut in two only if it is longer than a block.
        if self.page.text.len() > if self.page.open_row.is_some() { 2 * full } else { full } {
            self.seal();
        }
    }

    fn seal(&mut self) {
        self.origin.row += self.page.rows;
        self.origin.line += self.page.lines;
        self.sealed_bytes += self.page.text.len();
        self.blocks.push_back(Arc::new(self.page.seal(self.cols, &self.store)));
        while self.sealed_bytes + BLOCK_BYTES.min(self.limit / 8) > self.limit
            && let Some(oldest) = self.blocks.pop_front()
        {
            self.sealed_bytes -= oldest.summary.len;
        }
    }

    /// Ends the last line, because the row that it went on in is gone.
    pub fn end_line(&mut self) {
        self.page.end_line();
    }

    pub fn is_mid_line(&self) -> bool {
        self.page.open_row.is_some()
    }

    /// The cells so far of the line that the next row goes on.
    pub fn line_width(&self) -> usize {
        self.page.line_width
    }

    /// The number of the line that the next row belongs to. No resize changes a line's number.
    #[inline]
    pub fn end_line_number(&self) -> u64 {
        self.origin.line + self.page.lines
    }

    /// Removes the last line, and says whether it was only the start of one.
    pub fn pop_line(&mut self) -> Option<(String, bool)> {
        if self.page.text.is_empty() {
            let block = self.blocks.pop_back()?;
            self.page = Page::reopen(&block, self.cols);
            self.sealed_bytes -= block.summary.len;
            self.origin.row -= self.page.rows;
            self.origin.line -= self.page.lines;
        }
        Some(self.page.pop_line(self.cols))
    }

    pub fn clear(&mut self) {
        self.origin = Origin { epoch: self.origin.epoch + 1, row: 0, line: self.end_line_number() };
        (self.blocks, self.sealed_bytes, self.page) = Default::default();
    }

    /// Renumbers the rows for a new width. Blocks are counted later, by `count_one` or by a reader.
    pub fn set_cols(&mut self, cols: usize) {
        if cols != self.cols {
            self.cols = cols;
            self.page.rows = block::count_rows(&self.page.text, cols);
            self.origin.epoch += 1;
            self.origin.row = self.sealed_rows();
        }
    }

    fn sealed_rows(&self) -> u64 {
        self.blocks.iter().map(|block| block.rows_at_most(self.cols)).sum()
    }

    pub fn range(&self, alternate_screen: bool) -> pb::HistoryRange {
        let screen_row = self.origin.row + self.page.rows;
        let first_row =
            if alternate_screen { screen_row } else { self.origin.row.saturating_sub(self.sealed_rows()) };
        pb::HistoryRange { epoch: self.origin.epoch, first_row, screen_row }
    }

    /// Counts the rows of one block after a resize. Returns false if none was left to count.
    pub fn count_one(&mut self) -> bool {
        let uncounted = self.blocks.iter().rev().find(|block| block.known_rows(self.cols).is_none());
        uncounted.map(|block| block.rows(self.cols)).is_some()
    }

    /// Compresses one block. Returns false if none was left to compress.
    pub fn compress_one(&mut self) -> bool {
        let raw = self.blocks.iter_mut().find(|block| block.summary.packing == Packing::Raw);
        let done = raw.and_then(|raw| raw.compressed(&self.store).map(|block| *raw = Arc::new(block)));
        if done.is_none() {
            self.page.text.shrink_to_fit();
        }
        done.is_some()
    }

    /// A copy of history with `rows` after it, or of `rows` alone.
    pub fn transcript<'a>(&self, rows: impl IntoIterator<Item = &'a Row>, alone: bool) -> Transcript {
        let mut transcript =
            self.command_output(rows.into_iter().map(|row| (row, true)), alone, Command::default());
        transcript.command = None;
        transcript
    }

    /// The same, for rows that come with whether they are `command`'s output.
    pub fn command_output<'a>(
        &self,
        rows: impl Iterator<Item = (&'a Row, bool)>,
        alone: bool,
        mut command: Command,
    ) -> Transcript {
        let mut page = if alone { Page::default() } else { self.page.clone() };
        let (rows_before, lines_before) = (page.rows, page.lines);
        for (row, fresh) in rows {
            page.join(row, self.cols);
            command.note_row(
                fresh,
                self.end_line_number() + page.lines - lines_before,
                page.begins_line(row),
            );
            page.append(row);
        }
        page.end_line();
        let range = self.range(alone);
        let end_row = range.screen_row + page.rows - rows_before;
        let end_line = self.end_line_number() + page.lines - lines_before;
        let mut blocks = if alone { Vec::new() } else { Vec::from(self.blocks.clone()) };
        blocks.push(Arc::new(page.seal(self.cols, &Store::default())));
        Transcript::new(blocks, self.cols, range, end_row, end_line, command)
    }

    /// What a checkpoint needs, and the blocks that must stay where they are for as long as it stands.
    pub fn save(&self) -> (SavedHistory, &str, Vec<Arc<Block>>) {
        let stored = |block: &Arc<Block>| Some((block.blob.extent()?, block.summary, block.measured()));
        let mut blocks: Vec<_> = self.blocks.iter().rev().map_while(stored).collect();
        blocks.reverse();
        let saved = SavedHistory { blocks, page: self.page.without_text(), origin: self.origin };
        (saved, &self.page.text, self.blocks.clone().into())
    }

    pub fn restore(&mut self, saved: SavedHistory, page_text: &str) -> Option<()> {
        for (extent, summary, measured) in saved.blocks {
            self.blocks.push_back(Arc::new(Block::new(self.store.adopt(extent)?, summary, measured)));
            self.sealed_bytes += summary.len;
        }
        (self.page, self.origin) = (saved.page, saved.origin);
        self.page.text = page_text.to_owned();
        Some(())
    }
}
