//! Places in a terminal's text: selections, words, lines and links.

use herdr_sdk::v1::Row;

use crate::screen::Screen;
use crate::text::{self, row_cells};

/// What ends a word under a double click. Paths and addresses stay whole.
const WORD_BREAKS: &str = " ()[]{}<>'\"`,;|│";

/// A cell, by its row's number in history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub row: u64,
    pub col: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Cell,
    Word,
    Line,
}

#[derive(Clone)]
pub struct Selection {
    pub terminal_id: String,
    /// Row numbers mean nothing in another epoch.
    pub epoch: u64,
    pub anchor: Point,
    pub head: Point,
    pub unit: Unit,
}

impl Selection {
    /// Its first and last cells.
    pub fn ends(&self, screen: &Screen) -> Option<(Point, Point)> {
        let (start, end) = (self.anchor.min(self.head), self.anchor.max(self.head));
        let text = Text(screen);
        (self.epoch == screen.history.epoch).then(|| match self.unit {
            Unit::Cell => (start, end),
            Unit::Word => (text.word(start).0, text.word(end).1),
            Unit::Line => (text.line(start).0, text.line(end).1),
        })
    }
}

/// The text between two cells, given the rows from the first one's. Wrapped rows join into one line.
pub fn extract<'a>(rows: impl IntoIterator<Item = &'a Row>, start: Point, end: Point) -> String {
    let mut copied = String::new();
    for (number, row) in (start.row..=end.row).zip(rows) {
        let first = if number == start.row { start.col } else { 0 };
        let last = if number == end.row { end.col } else { u16::MAX };
        let cells = row_cells(row).filter(|cell| cell.col + cell.width > first && cell.col <= last);
        copied.extend(cells.map(|cell| cell.text));
        if !row.wrapped || number == end.row {
            copied.truncate(copied.trim_end_matches(' ').len());
            copied.extend((number != end.row).then_some('\n'));
        }
    }
    copied
}

/// Steps through the rows that a screen has at hand.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub &'a Screen);

impl Text<'_> {
    /// A space past the end of a row.
    pub fn char_at(self, at: Point) -> char {
        let cell =
            self.0.row(at.row).and_then(|row| row_cells(row).find(|cell| cell.col + cell.width > at.col));
        cell.and_then(|cell| cell.text.chars().next()).unwrap_or(' ')
    }

    /// The start of the next or previous cluster. A line's end counts as one more blank cell.
    pub fn step(self, from: Point, forward: bool) -> Option<Point> {
        let stops = |number| {
            let row = self.0.row(number)?;
            let end = row_cells(row).last().map_or(0, |cell| cell.col + cell.width);
            Some(row_cells(row).map(|cell| cell.col).chain((!row.wrapped || end == 0).then_some(end)))
        };
        let at = |row, col| Some(Point { row, col });
        if forward {
            match stops(from.row)?.find(|&col| col > from.col) {
                Some(col) => at(from.row, col),
                None => self.0.row(from.row + 1).and(at(from.row + 1, 0)),
            }
        } else {
            match stops(from.row)?.take_while(|&col| col < from.col).last() {
                Some(col) => at(from.row, col),
                None => at(from.row.checked_sub(1)?, stops(from.row - 1)?.last()?),
            }
        }
    }

    /// The furthest cell that can be reached over characters that pass the test.
    pub fn run_end(self, from: Point, forward: bool, test: impl Fn(char) -> bool) -> Point {
        let steps = std::iter::successors(self.step(from, forward), |&at| self.step(at, forward));
        steps.take_while(|&at| test(self.char_at(at))).last().unwrap_or(from)
    }

    /// The column of a row's last character.
    pub fn last_col(self, row: u64) -> u16 {
        let last = self.0.row(row).and_then(|row| row_cells(row).filter(|cell| cell.text != " ").last());
        last.map_or(0, |cell| cell.col)
    }

    pub fn is_blank(self, row: u64) -> bool {
        self.0.row(row).is_none_or(text::is_blank)
    }

    fn word(self, at: Point) -> (Point, Point) {
        self.run(at, |c| !WORD_BREAKS.contains(c))
    }

    fn run(self, at: Point, test: impl Fn(char) -> bool + Copy) -> (Point, Point) {
        if test(self.char_at(at)) {
            (self.run_end(at, false, test), self.run_end(at, true, test))
        } else {
            (at, at)
        }
    }

    fn line(self, at: Point) -> (Point, Point) {
        let wraps = |number: &u64| self.0.row(*number).is_some_and(|row| row.wrapped);
        let first = (0..at.row).rev().take_while(wraps).last().unwrap_or(at.row);
        let last = (at.row..).find(|number| !wraps(number)).unwrap_or(at.row);
        (Point { row: first, col: 0 }, Point { row: last, col: self.0.cols.saturating_sub(1) })
    }

    /// The text between two cells, if all its rows are at hand.
    pub fn between(self, start: Point, end: Point) -> Option<String> {
        let rows: Option<Vec<_>> = (start.row..=end.row).map(|number| self.0.row(number)).collect();
        Some(extract(rows?, start, end))
    }

    /// The target of the link at a cell: one that the program marked, or a web address in the text.
    pub fn link_at(self, at: Point) -> Option<String> {
        let cell = row_cells(self.0.row(at.row)?).find(|cell| cell.col + cell.width > at.col)?;
        if !cell.link.is_empty() {
            return Some(cell.link.to_owned());
        }
        let (start, end) = self.run(at, |c| !" <>\"'`│".contains(c));
        let word = self.between(start, end)?;
        let begin = ["https://", "http://"].iter().filter_map(|scheme| word.find(scheme)).min()?;
        let mut address = word[begin..].trim_end_matches(['.', ',', ';', ':', '!', '?', ']']);
        while address.ends_with(')') && address.matches(')').count() > address.matches('(').count() {
            address = &address[..address.len() - 1];
        }
        Some(address.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::tests::frame;

    fn screen() -> Screen {
        let mut screen = Screen::default();
        screen.apply(frame(12, 0, &["see (https:/\\", "/a.b/c_(d)).", "日本 x  "]));
        screen
    }

    fn selected(anchor: (u64, u16), head: (u64, u16), unit: Unit) -> String {
        let [anchor, head] = [anchor, head].map(|(row, col)| Point { row, col });
        let selection = Selection { terminal_id: String::new(), epoch: 0, anchor, head, unit };
        let (start, end) = selection.ends(&screen()).unwrap();
        Text(&screen()).between(start, end).unwrap()
    }

    #[test]
    fn selections_join_wrapped_rows_and_keep_wide_characters_whole() {
        assert_eq!(selected((2, 2), (0, 5), Unit::Cell), "https://a.b/c_(d)).\n日本");
        assert_eq!(selected((1, 1), (1, 1), Unit::Word), "https://a.b/c_");
        assert_eq!(selected((1, 1), (1, 1), Unit::Line), "see (https://a.b/c_(d)).");
        assert_eq!(selected((2, 1), (2, 11), Unit::Cell), "日本 x");
    }

    #[test]
    fn an_address_is_found_across_a_wrap_without_its_punctuation() {
        assert_eq!(Text(&screen()).link_at(Point { row: 1, col: 2 }).unwrap(), "https://a.b/c_(d)");
        assert_eq!(Text(&screen()).link_at(Point { row: 0, col: 1 }), None);
    }
}
