//! A copy of history and screen, which another thread can read while the pane goes on.

use std::sync::Arc;

use herdr_proto::v1::{self as pb, ReadFormat, ReadSource};
use herdr_proto::width::text_width;
use herdr_proto::{Error, Result};

use super::Command;
use super::block::{Block, lines};
use crate::emulator::Palette;
use crate::text::{self, Line};

/// How many lines the recent sources give unless told otherwise.
const RECENT_LINES: u32 = 80;
/// About half a millisecond of reading.
const QUICK_BYTES: usize = 256 << 10;
const MAX_PAGE_ROWS: u32 = 10_000;
const MAX_SEARCH_BYTES: usize = 4096;

/// Text read from a pane.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    pub text: String,
    /// Whether earlier lines were left out.
    pub truncated: bool,
    pub revision: u64,
}

/// Taking one is cheap, since sealed history is shared rather than copied.
pub struct Transcript {
    blocks: Vec<Arc<Block>>,
    cols: usize,
    range: pb::HistoryRange,
    /// The numbers of the row and of the line after the last.
    end_row: u64,
    end_line: u64,
    pub(crate) revision: u64,
    pub(crate) palette: Palette,
    /// If set, `find_line` sees only this command's output.
    pub(super) command: Option<Command>,
}

impl Transcript {
    pub(super) fn new(
        blocks: Vec<Arc<Block>>,
        cols: usize,
        range: pb::HistoryRange,
        end_row: u64,
        end_line: u64,
        command: Command,
    ) -> Self {
        Self {
            blocks,
            cols,
            range,
            end_row,
            end_line,
            revision: 0,
            palette: Palette::default(),
            command: Some(command),
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether `read` takes too little time to be worth another thread.
    pub fn is_quick_to_read(&self, lines: Option<u32>) -> bool {
        self.is_quick_from(self.end_line.saturating_sub(lines.unwrap_or(RECENT_LINES).into()))
    }

    /// The same for `find_line`.
    pub fn is_quick_to_search(&self, lines: Option<u32>) -> bool {
        self.is_quick_from(self.first_searched_line(lines))
    }

    fn is_quick_from(&self, line: u64) -> bool {
        self.blocks_from(line).0.iter().map(|block| block.summary.len).sum::<usize>() <= QUICK_BYTES
    }

    /// The blocks that hold `line` and all after it, and the number of their first line.
    fn blocks_from(&self, line: u64) -> (&[Arc<Block>], u64) {
        let (mut index, mut first) = (self.blocks.len(), self.end_line);
        while index > 0 && first >= line {
            index -= 1;
            first -= self.blocks[index].summary.lines;
        }
        (&self.blocks[index..], first)
    }

    /// The last `count` lines, not counting blank ones at the bottom.
    pub fn read(&self, source: ReadSource, format: ReadFormat, count: Option<u32>) -> Text {
        let whole_screen = matches!(source, ReadSource::Visible | ReadSource::Detection);
        let mut wanted = count.unwrap_or(if whole_screen { u32::MAX } else { RECENT_LINES });
        let unwrapped = source == ReadSource::RecentUnwrapped;
        let ansi = format == ReadFormat::Ansi && source != ReadSource::Detection;

        // The lines from the last to the first, and where each starts.
        let (mut backwards, mut starts) = (String::new(), Vec::new());
        // Returns false once there is a line too many.
        let mut add = |styled: &str, goes_on: bool| {
            if !goes_on {
                if starts.is_empty() && text::spans(styled).all(|text| text.trim_ascii().is_empty()) {
                    return true;
                }
                let Some(left) = wanted.checked_sub(1) else { return false };
                wanted = left;
            }
            let start = backwards.len();
            starts.push(start);
            match ansi {
                true => backwards.push_str(styled),
                false => backwards.extend(text::spans(styled)),
            }
            if !goes_on {
                backwards.truncate(start + backwards[start..].trim_ascii_end().len());
                backwards.push('\n');
            }
            true
        };
        let complete = self.blocks.iter().rev().all(|block| {
            lines(&block.text()).rev().all(|(line, goes_on)| {
                if unwrapped || text::row_count(line, self.cols) == 1 {
                    return add(line, unwrapped && goes_on);
                }
                text::wrap(line, self.cols).iter().rev().all(|row| {
                    let mut styled = String::new();
                    row.write(false, &mut styled);
                    add(&styled, false)
                })
            })
        });
        let mut text = String::with_capacity(backwards.len());
        for &start in starts.iter().rev() {
            text.push_str(&backwards[start..]);
            backwards.truncate(start);
        }
        if unwrapped || ansi {
            text.pop();
        }
        Text { text, truncated: !complete, revision: self.revision }
    }

    fn first_searched_line(&self, count: Option<u32>) -> u64 {
        let since = self.command.as_ref().map_or(0, |command| command.first_line().unwrap_or(self.end_line));
        since.max(count.map_or(0, |count| self.end_line.saturating_sub(count.into())))
    }

    /// The first line that passes `test`, among the last `count` if that is given.
    pub fn find_line(&self, count: Option<u32>, test: impl Fn(&str) -> bool) -> Option<String> {
        let first = self.first_searched_line(count);
        let (blocks, mut number) = self.blocks_from(first);
        let mut plain = String::new();
        for block in blocks {
            for (line, goes_on) in lines(&block.text()) {
                let wanted = number >= first && self.command.as_ref().is_none_or(|it| it.covers(number));
                if wanted {
                    plain.extend(text::spans(line));
                }
                if goes_on {
                    continue;
                }
                if wanted && test(plain.trim_ascii_end()) {
                    return Some(plain.trim_ascii_end().to_owned());
                }
                plain.clear();
                number += 1;
            }
        }
        None
    }

    /// The blocks from the newest back, each with the number of its first row.
    fn numbered_blocks(&self) -> impl Iterator<Item = (&Block, u64)> {
        self.blocks.iter().rev().scan(self.end_row, |row, block| {
            *row = row.saturating_sub(block.rows(self.cols));
            Some((&**block, *row))
        })
    }

    /// The range as far as it is known now, since reading a block counts its rows.
    fn range(&self) -> pb::HistoryRange {
        let rows: u64 = self.blocks.iter().map(|block| block.rows_at_most(self.cols)).sum();
        pb::HistoryRange { first_row: self.end_row.saturating_sub(rows), ..self.range }
    }

    /// Up to `count` styled rows from the one numbered `start`, or from the oldest that is kept.
    pub fn rows(&self, start: u64, count: u32) -> pb::ReadRowsResponse {
        let mut blocks = Vec::new();
        for (block, first) in self.numbered_blocks() {
            blocks.push((block, first));
            if first <= start {
                break;
            }
        }
        let start_row = blocks.last().map_or(start, |&(_, first)| start.max(first));
        let wanted = start_row..start_row.saturating_add(count.min(MAX_PAGE_ROWS).into());
        let mut rows = Vec::new();
        for (block, mut number) in blocks.into_iter().rev().take_while(|&(_, first)| first < wanted.end) {
            for (line, goes_on) in lines(&block.text()) {
                let end = number + text::row_count(line, self.cols) as u64;
                if end > wanted.start {
                    for (row, number) in text::wrap(line, self.cols).iter().zip(number..) {
                        if wanted.contains(&number) {
                            let mut row = text::wire_row(rows.len(), row, goes_on || number + 1 < end);
                            self.palette.paint(&mut row, self.cols);
                            rows.push(row);
                        }
                    }
                }
                number = end;
                if number >= wanted.end {
                    break;
                }
            }
        }
        pb::ReadRowsResponse { history: Some(self.range()), start_row, rows }
    }

    pub fn search(&self, request: &pb::SearchPaneRequest) -> Result<pb::SearchPaneResponse> {
        if request.text.len() > MAX_SEARCH_BYTES {
            return Err(Error::limit(format!("a search is limited to {MAX_SEARCH_BYTES} bytes")));
        }
        let pattern = regex::RegexBuilder::new(&regex::escape(&request.text))
            .case_insensitive(!request.text.chars().any(char::is_uppercase))
            .build()
            .map_err(Error::limit)?;
        let from = request.from.map(|from| (from.row, from.col));
        let mut found = None;
        for (block, first) in self.numbered_blocks().filter(|_| !request.text.is_empty()) {
            if request.backward {
                if from.is_none_or(|from| first <= from.0) {
                    let before = |hit: &Hit| from.is_none_or(|from| hit.0 < from);
                    found = self.hits(block, first, &pattern).into_iter().rfind(before);
                }
                if found.is_some() {
                    break;
                }
            } else {
                let after = |hit: &Hit| from.is_none_or(|from| hit.0 > from);
                found = self.hits(block, first, &pattern).into_iter().find(after).or(found);
                if from.is_some_and(|from| first <= from.0) {
                    break;
                }
            }
        }
        let position = |(row, col)| pb::TextPosition { row, col };
        Ok(pb::SearchPaneResponse {
            history: Some(self.range()),
            start: found.map(|hit| position(hit.0)),
            end: found.map(|hit| position(hit.1)),
        })
    }

    /// Every match in a block whose first row has the number `row`.
    fn hits(&self, block: &Block, mut row: u64, pattern: &regex::Regex) -> Vec<Hit> {
        let (styled, mut hits) = (block.text(), Vec::new());
        let all_plain = text::plain(&styled);
        if !pattern.is_match(&all_plain) {
            return hits;
        }
        for ((line, _), (plain, _)) in lines(&styled).zip(lines(&all_plain)) {
            if pattern.is_match(plain) {
                let starts = row_starts(&text::wrap(line, self.cols));
                let cell = |index: usize, at: usize| {
                    (row + index as u64, text_width(&plain[starts[index]..at]) as u32)
                };
                hits.extend(pattern.find_iter(plain).map(|hit| {
                    let first = starts.partition_point(|&start| start <= hit.start()) - 1;
                    let last = starts.partition_point(|&start| start < hit.end()) - 1;
                    (cell(first, hit.start()), cell(last, hit.end()))
                }));
            }
            row += text::row_count(line, self.cols) as u64;
        }
        hits
    }
}

/// The row and column where a match starts, and where it ends.
type Hit = ((u64, u32), (u64, u32));

/// Where each row begins in the plain text of their line.
fn row_starts(rows: &[Line]) -> Vec<usize> {
    let lengths = rows.iter().map(|row| text::spans(row.styled()).map(str::len).sum::<usize>());
    lengths.scan(0, |start, length| Some(std::mem::replace(start, *start + length))).collect()
}
