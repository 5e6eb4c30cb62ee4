//! Moving through a terminal's history with vi's keys, to search and copy.

use herdr_sdk::v1::{CursorShape, SearchPaneRequest, SearchPaneResponse, TextPosition};
use ratatui::style::{Style, Stylize};

use super::{Flow, Input, Layer, Mode};
use crate::calls::Pending;
use crate::canvas::{Canvas, Cursor, after};
use crate::chrome::{self, panes};
use crate::context::Context;
use crate::press::Press;
use crate::screen::Screen;
use crate::selection::{Point, Selection, Text, Unit};
use crate::target::Target;
use crate::widgets::{Editor, Hint};

pub struct CopyMode {
    server: usize,
    terminal_id: String,
    epoch: u64,
    cursor: Point,
    /// The search being typed.
    query: Option<Editor>,
    sought: String,
    backward: bool,
    search: Pending<SearchPaneResponse>,
    /// The first and last cells of the last match.
    found: Option<(Point, Point)>,
}

impl CopyMode {
    pub fn open(cx: &mut Context) {
        let server = cx.fleet.active;
        let Some(terminal_id) = cx.fleet.shown().focused_terminal().cloned() else { return };
        let Some(screen) = cx.fleet.shown_mut().screens.get_mut(&terminal_id) else { return };
        screen.hold(true);
        let cursor =
            Point { row: screen.top() + u64::from(screen.cursor.row), col: screen.cursor.col as u16 };
        let (epoch, (query, sought, search, found)) = (screen.history.epoch, Default::default());
        cx.selection = None;
        cx.open(Self { server, terminal_id, epoch, cursor, query, sought, backward: true, search, found });
    }

    fn screen<'a>(&self, cx: &'a mut Context) -> Option<&'a mut Screen> {
        cx.fleet.servers[self.server].screens.get_mut(&self.terminal_id)
    }

    fn leave(&self, cx: &mut Context) -> Flow {
        cx.selection = None;
        self.screen(cx).map(Screen::follow);
        Flow::Close
    }

    fn move_to(&mut self, to: Point, cx: &mut Context) {
        let Some(screen) = self.screen(cx) else { return };
        let extent = screen.extent();
        self.cursor.row = to.row.min(extent.end.saturating_sub(1)).max(extent.start);
        self.cursor.col = to.col.min(screen.cols.saturating_sub(1));
        screen.reveal(self.cursor.row);
        if let Some(selection) = &mut cx.selection {
            selection.head = self.cursor;
        }
    }

    fn select(&self, unit: Unit, cx: &mut Context) {
        let (terminal_id, anchor) = (self.terminal_id.clone(), self.cursor);
        cx.selection = match cx.selection.take() {
            Some(selection) if selection.unit == unit => None,
            Some(selection) => Some(Selection { unit, ..selection }),
            None => Some(Selection { terminal_id, epoch: self.epoch, anchor, head: anchor, unit }),
        };
    }

    fn seek(&mut self, backward: bool, cx: &mut Context) {
        if self.sought.is_empty() {
            return;
        }
        let from = Some(TextPosition { row: self.cursor.row, col: self.cursor.col.into() });
        let request = SearchPaneRequest {
            pane_id: self.terminal_id.clone(),
            text: self.sought.clone(),
            from,
            backward,
        };
        // The next key moves on from the match.
        cx.calls.hold_for_call();
        self.search = cx.fetch(self.server, |client| async move {
            let near = client.panes().search_pane(request.clone()).await?.into_inner();
            if near.start.is_some() {
                return Ok(near);
            }
            Ok(client.panes().search_pane(SearchPaneRequest { from: None, ..request }).await?.into_inner())
        });
    }

    fn press(&mut self, press: Press, cx: &mut Context) -> Flow {
        match press {
            Press::Escape if cx.selection.is_some() => cx.selection = None,
            Press::Escape | Press::Char('q') | Press::Ctrl('c') => return self.leave(cx),
            Press::Char('v' | ' ') => self.select(Unit::Cell, cx),
            Press::Char('V') => self.select(Unit::Line, cx),
            Press::Char('y') | Press::Enter => {
                if cx.selection.is_none() {
                    self.select(Unit::Line, cx);
                }
                crate::clipboard::copy_selection(cx);
                return self.leave(cx);
            }
            Press::Char(direction @ ('/' | '?')) => {
                (self.query, self.backward) = (Some(Editor::default()), direction == '?');
            }
            Press::Char(letter @ ('n' | 'N')) => self.seek(self.backward == (letter == 'n'), cx),
            _ => {
                if let Some(to) = self.screen(cx).and_then(|screen| motion(press, self.cursor, screen)) {
                    self.move_to(to, cx);
                }
            }
        }
        Flow::Keep
    }
}

impl Layer for CopyMode {
    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        match (input, &mut self.query) {
            (Input::Key(Press::Enter, _), Some(query)) => {
                if !query.text().is_empty() {
                    self.sought = query.text().into();
                }
                self.query = None;
                self.seek(self.backward, cx);
            }
            (Input::Key(press, _), Some(_)) if press.cancels() => self.query = None,
            (Input::Key(press, _), Some(query)) => _ = query.press(press),
            (Input::Paste(text), Some(query)) => cx.paste_into(query, text),
            (Input::Key(press, _), None) => return self.press(press, cx),
            (Input::Wheel(press), _) => {
                let rows = i64::from(cx.prefs.config.ui.mouse_scroll_lines)
                    * if press == Press::Up { -1 } else { 1 };
                if let Some(to) = self.screen(cx).map(|screen| scroll(rows, self.cursor, screen)) {
                    self.move_to(to, cx);
                }
            }
            (Input::Click(Target::Terminal(id) | Target::Scrollbar(id)), _) if *id == self.terminal_id => {
                self.screen(cx).into_iter().for_each(|screen| screen.hold(false));
                return Flow::CloseAndPass;
            }
            (Input::Click(_), _) => {
                self.leave(cx);
                return Flow::CloseAndPass;
            }
            _ => {}
        }
        Flow::Keep
    }

    fn refresh(&mut self, cx: &mut Context) -> Flow {
        let focused =
            cx.fleet.active == self.server && cx.fleet.shown().focused_terminal() == Some(&self.terminal_id);
        let Some(screen) = self.screen(cx).filter(|_| focused) else { return self.leave(cx) };
        if self.epoch != screen.history.epoch {
            (self.epoch, self.found) = (screen.history.epoch, None);
            self.cursor = Point { row: screen.wanted_top(), col: 0 };
            cx.selection = None;
        }
        let point = |at: TextPosition| Point { row: at.row, col: at.col as u16 };
        let outcome = self.search.take();
        if outcome.is_some() {
            cx.calls.release();
        }
        match outcome {
            Some(Ok(SearchPaneResponse { start: Some(start), end: Some(end), .. })) => {
                self.found = Some((point(start), point(end)));
                if let Some(screen) = self.screen(cx).filter(|screen| !screen.shows(start.row)) {
                    screen.scroll_to(start.row.saturating_sub((screen.height() / 2).into()));
                }
                self.move_to(point(start), cx);
            }
            Some(Ok(_)) => cx.toasts.note(format!("No match for {}", self.sought)),
            Some(Err(error)) => cx.toasts.error(&error),
            None => {}
        }
        Flow::Keep
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let theme = &cx.prefs.theme;
        let Some((area, screen)) = panes::find(cx, &self.terminal_id) else { return };
        if let Some((start, end)) = self.found.filter(|_| cx.selection.is_none()) {
            let last = Point { col: end.col.saturating_sub(1), ..end };
            panes::tint_text(canvas, area, screen, (start, last), theme.badge(theme.yellow));
        }
        let at = panes::position(area, screen, self.cursor);
        canvas.cursor = at.map(|at| Cursor { at, shape: CursorShape::Block, visible: true });
        if let Some(query) = &self.query {
            let row = chrome::Regions::of(cx).prompt();
            canvas.cover(row, Style::new().bg(theme.panel));
            canvas.line(row, if self.backward { " ?" } else { " /" }.fg(theme.accent));
            query.draw(canvas, after(row, 2), theme, "", true);
        }
    }

    fn mode(&self, cx: &Context) -> Option<Mode> {
        let hints = vec![
            Hint::key(Press::Char('v'), "select"),
            Hint::key(Press::Char('y'), if cx.selection.is_some() { "copy" } else { "copy line" }),
            Hint::key(Press::Char('?'), "search up"),
            Hint::key(Press::Char('/'), "down"),
            Hint::key(Press::Char('n'), "next"),
            Hint::key(Press::Char('q'), "leave"),
        ];
        Some(Mode { name: "COPY", hints })
    }
}

/// Moves the view and the cursor together.
fn scroll(rows: i64, from: Point, screen: &mut Screen) -> Point {
    screen.scroll_by(rows);
    Point { row: from.row.saturating_add_signed(rows), ..from }
}

fn motion(press: Press, from: Point, screen: &mut Screen) -> Option<Point> {
    let page = i64::from(screen.height());
    let text = Text(screen);
    let row = |row| Point { row, ..from };
    let start_of = |row| Point { row, col: 0 };
    Some(match press {
        Press::Char('h') | Press::Left => match text.step(from, false) {
            Some(to) if to.row == from.row && to.col + 2 >= from.col => to,
            _ => Point { col: from.col.saturating_sub(1), ..from },
        },
        Press::Char('l') | Press::Right => text
            .step(from, true)
            .filter(|to| to.row == from.row)
            .unwrap_or(Point { col: from.col + 1, ..from }),
        Press::Char('k') | Press::Up => row(from.row.saturating_sub(1)),
        Press::Char('j') | Press::Down => row(from.row + 1),
        Press::Char('0') | Press::Home => start_of(from.row),
        Press::Char('^') if text.char_at(start_of(from.row)) != ' ' => start_of(from.row),
        Press::Char('^') => word(text, start_of(from.row), 'W').filter(|to| to.row == from.row)?,
        Press::Char('$') | Press::End => Point { col: text.last_col(from.row), ..from },
        Press::Char('g') => start_of(0),
        Press::Char('G') => start_of(u64::MAX),
        Press::Char(letter @ ('w' | 'b' | 'e' | 'W' | 'B' | 'E')) => word(text, from, letter)?,
        Press::Char('{') => start_of(paragraph_end(text, (screen.extent().start..=from.row).rev())?),
        Press::Char('}') => start_of(paragraph_end(text, from.row..screen.extent().end)?),
        Press::PageUp | Press::Ctrl('b') => scroll(-page, from, screen),
        Press::PageDown | Press::Ctrl('f') => scroll(page, from, screen),
        Press::Ctrl('u') => scroll(-page / 2, from, screen),
        Press::Ctrl('d') => scroll(page / 2, from, screen),
        _ => return None,
    })
}

/// The first blank row after some text, or else the last row.
fn paragraph_end(text: Text, rows: impl Iterator<Item = u64> + Clone) -> Option<u64> {
    let blank = rows.clone().skip_while(|&row| text.is_blank(row)).find(|&row| text.is_blank(row));
    blank.or_else(|| rows.last())
}

/// vi's `w`, `b` and `e`. With a capital, only white space ends a word.
fn word(text: Text, from: Point, letter: char) -> Option<Point> {
    let class = |c: char| (c != ' ').then_some(letter.is_uppercase() || c.is_alphanumeric() || c == '_');
    let forward = !matches!(letter, 'b' | 'B');
    let end_of = |at: Point| text.run_end(at, forward, |c| class(c) == class(text.char_at(at)));
    let next_word = |at: Point| text.step(text.run_end(at, forward, |c| c == ' '), forward);
    match letter {
        'w' | 'W' => next_word(end_of(from)),
        _ => next_word(from).map(end_of),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::tests::frame;

    #[test]
    fn motions_follow_vi() {
        let mut screen = Screen::default();
        screen.apply(frame(20, 0, &["foo.bar  日本", "", "last line"]));
        for (keys, row, col) in [
            ("w", 0, 3),
            ("W", 0, 9),
            ("WW", 2, 0),
            ("e", 0, 2),
            ("E", 0, 6),
            ("Wb", 0, 4),
            ("WWB", 0, 9),
            ("Wl", 0, 11),
            ("$h", 0, 9),
            ("}", 1, 0),
            ("}}", 2, 0),
        ] {
            let end = keys
                .chars()
                .fold(Point::default(), |at, key| motion(Press::Char(key), at, &mut screen).unwrap());
            assert_eq!(end, Point { row, col }, "{keys}");
        }
    }
}
