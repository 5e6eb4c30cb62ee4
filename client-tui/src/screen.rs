//! This client's copy of one terminal: its screen, and the history that is scrolled into view.

use std::collections::BTreeMap;
use std::ops::Range;

use herdr_sdk::v1::{Cursor, HistoryRange, ReadRowsResponse, Row, ScreenFrame, ScreenModes};

/// Larger than any screen that a server makes.
const MAX_SIDE: u32 = 4096;

#[derive(Default)]
pub struct Screen {
    pub cols: u16,
    pub cursor: Cursor,
    pub modes: ScreenModes,
    pub history: HistoryRange,
    rows: Vec<Row>,
    /// The top row that was asked for; `None` follows the output.
    wanted: Option<u64>,
    /// The top row to draw. It trails `wanted` until the rows have come, so that nothing flickers.
    shown: Option<u64>,
    /// Whether the view stays put even at the bottom, for a selection.
    held: bool,
    past: BTreeMap<u64, PastRow>,
    fetching: bool,
}

struct PastRow {
    row: Row,
    /// Last seen on the screen, so it may have changed before it left.
    guessed: bool,
}

/// A page of history to ask the server for.
pub struct Fetch {
    pub rows: Range<u64>,
    epoch: u64,
}

impl Screen {
    /// Returns the screen rows that changed.
    pub fn apply(&mut self, frame: ScreenFrame) -> Vec<u16> {
        let history = frame.history.unwrap_or_default();
        if history.epoch != self.history.epoch {
            self.past.clear();
            self.wanted = self.wanted.map(|_| history.screen_row.saturating_sub(self.offset()));
        } else if self.wanted.is_some() {
            for (number, row) in (self.history.screen_row..history.screen_row).zip(&self.rows) {
                self.past.insert(number, PastRow { row: row.clone(), guessed: true });
            }
            self.past.split_off(&history.screen_row);
        }
        self.history = history;
        self.cursor = frame.cursor.unwrap_or_default();
        self.modes = frame.modes.unwrap_or_default();
        if frame.full {
            self.rows.clear();
        }
        let size = frame.size.unwrap_or_default();
        self.cols = size.cols.min(MAX_SIDE) as u16;
        self.rows.resize(size.rows.min(MAX_SIDE) as usize, Row::default());
        let mut changed = Vec::with_capacity(frame.rows.len());
        for row in frame.rows {
            if let Some(slot) = self.rows.get_mut(row.index as usize) {
                changed.push(row.index as u16);
                *slot = row;
            }
        }
        if let Some(top) = self.wanted {
            self.scroll_to(top);
        }
        if frame.full { (0..self.height()).collect() } else { changed }
    }

    pub fn height(&self) -> u16 {
        self.rows.len() as u16
    }

    pub fn live_rows(&self) -> &[Row] {
        &self.rows
    }

    /// The numbers of all rows, from the oldest of history to the screen's last.
    pub fn extent(&self) -> Range<u64> {
        let HistoryRange { first_row, screen_row, .. } = self.history;
        let first = if self.modes.alternate_screen { screen_row } else { first_row.min(screen_row) };
        first..screen_row + u64::from(self.height())
    }

    pub fn row(&self, number: u64) -> Option<&Row> {
        match number.checked_sub(self.history.screen_row) {
            Some(index) => self.rows.get(index as usize),
            None => self.past.get(&number).map(|past| &past.row),
        }
    }

    pub fn is_live(&self) -> bool {
        self.wanted.is_none()
    }

    /// The number of the row at the top of the view.
    pub fn top(&self) -> u64 {
        self.shown.unwrap_or(self.history.screen_row)
    }

    /// The top row once the view has caught up.
    pub fn wanted_top(&self) -> u64 {
        self.wanted.unwrap_or(self.history.screen_row)
    }

    /// How many rows the view is above the bottom.
    pub fn offset(&self) -> u64 {
        self.history.screen_row.saturating_sub(self.wanted_top())
    }

    pub fn scroll_by(&mut self, rows: i64) {
        self.scroll_to(self.wanted_top().saturating_add_signed(rows));
    }

    pub fn scroll_to(&mut self, top: u64) {
        let bottom = self.history.screen_row;
        let top = top.clamp(self.extent().start, bottom);
        if top == bottom && !self.held {
            return self.follow();
        }
        self.wanted = Some(top);
        if self.rows_around(top, 0).all(|number| self.past.contains_key(&number)) {
            self.shown = self.wanted;
        }
    }

    pub fn shows(&self, number: u64) -> bool {
        number.checked_sub(self.wanted_top()).is_some_and(|row| row < self.height().into())
    }

    /// Scrolls as little as it takes to show a row.
    pub fn reveal(&mut self, number: u64) {
        let lowest_top = (number + 1).saturating_sub(self.height().max(1).into());
        self.scroll_to(self.wanted_top().clamp(lowest_top, number));
    }

    /// Goes back to the bottom, and moves with the output again.
    pub fn follow(&mut self) {
        (self.wanted, self.shown, self.held) = (None, None, false);
        self.past.clear();
    }

    pub fn hold(&mut self, held: bool) {
        self.held = held;
        self.scroll_by(0);
    }

    /// The page that the view lacks, unless one is on its way. [`Self::store`] must follow.
    pub fn start_fetch(&mut self) -> Option<Fetch> {
        let top = self.wanted.filter(|_| !self.fetching)?;
        let lacks = |number| self.past.get(&number).is_none_or(|past| past.guessed);
        self.fetching = self.rows_around(top, 1).any(lacks);
        self.fetching.then(|| Fetch { rows: self.rows_around(top, 2), epoch: self.history.epoch })
    }

    /// Rows that did not come are kept as blanks, so that they are not asked for again and again.
    pub fn store(&mut self, fetch: Fetch, page: Option<ReadRowsResponse>) {
        self.fetching = false;
        let Some(top) = self.wanted.filter(|_| fetch.epoch == self.history.epoch) else { return };
        let page = page.filter(|page| page.history.is_some_and(|history| history.epoch == fetch.epoch));
        let page = page.unwrap_or_default();
        let mut came: BTreeMap<_, _> = (page.start_row..).zip(page.rows).collect();
        for number in fetch.rows {
            self.past
                .insert(number, PastRow { row: came.remove(&number).unwrap_or_default(), guessed: false });
        }
        let (near_wanted, in_view) = (self.rows_around(top, 8), self.rows_around(self.top(), 0));
        self.past.retain(|number, _| near_wanted.contains(number) || in_view.contains(number));
        self.scroll_to(top);
    }

    /// The rows of history in a view from `top`, and so many screenfuls on each side.
    fn rows_around(&self, top: u64, margin: u64) -> Range<u64> {
        let height = u64::from(self.height());
        let start = top.saturating_sub(margin * height).max(self.extent().start);
        start..(top + (margin + 1) * height).min(self.history.screen_row)
    }
}

#[cfg(test)]
pub mod tests {
    use herdr_sdk::v1::{Run, Size};

    use super::*;

    /// A row that ends in `\` goes on in the next.
    pub fn row(index: usize, text: &str) -> Row {
        let run = Run { text: text.trim_end_matches('\\').into(), style: None };
        Row { index: index as u32, runs: vec![run], wrapped: text.ends_with('\\') }
    }

    pub fn frame(cols: u32, screen_row: u64, rows: &[&str]) -> ScreenFrame {
        ScreenFrame {
            size: Some(Size { cols, rows: rows.len() as u32 }),
            rows: rows.iter().enumerate().map(|(index, text)| row(index, text)).collect(),
            history: Some(HistoryRange { epoch: 0, first_row: 0, screen_row }),
            ..ScreenFrame::default()
        }
    }

    #[test]
    fn a_scrolled_view_waits_for_its_rows_and_then_stays_put() {
        let mut screen = Screen::default();
        screen.apply(frame(5, 10, &["10", "11"]));
        screen.scroll_by(-1);
        assert_eq!(screen.top(), 10);
        let fetch = screen.start_fetch().unwrap();
        assert!(screen.start_fetch().is_none());
        let rows = fetch.rows.clone().map(|number| row(0, &number.to_string())).collect();
        let page = ReadRowsResponse { history: Some(screen.history), start_row: fetch.rows.start, rows };
        screen.store(fetch, Some(page));
        screen.apply(frame(5, 50, &["50", "51"]));
        assert_eq!((screen.top(), screen.offset()), (9, 41));
        assert_eq!([9, 10].map(|number| screen.row(number).unwrap().runs[0].text.as_str()), ["9", "10"]);
    }
}
