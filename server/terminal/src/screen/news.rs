//! Which of the screen's lines are new to an output wait, and which only echo a command.

use std::ops::Range;

use super::Screen;
use crate::history::{Tap, Transcript};
use crate::modes::Mode;
use crate::text;

/// The rows of the line that the cursor is on.
fn cursor_line(screen: &mut Screen) -> Range<usize> {
    let (row, rows) = (screen.at.cursor.row, screen.rows());
    let start = (0..row).rev().find(|&row| !screen.grid.flags(row).wrapped).map_or(0, |row| row + 1);
    start..(row..rows).find(|&row| !screen.grid.flags(row).wrapped).map_or(rows, |row| row + 1)
}

fn plain_text(screen: &mut Screen, rows: Range<usize>) -> String {
    rows.map(|row| text::plain(screen.grid.row(row).line.styled())).collect()
}

pub fn begin_command(screen: &mut Screen, typed: &str) {
    screen.command.begin(typed);
    (0..screen.rows()).for_each(|row| screen.grid.flags(row).fresh = false);
    screen.parked.iter_mut().for_each(|row| row.fresh = false);
}

/// Whether the unfinished line in `rows` may turn out to echo a command.
fn may_be_echo(screen: &mut Screen, rows: Range<usize>) -> bool {
    let line = plain_text(screen, rows);
    screen.command.may_be_echo(&line, screen.modes.has(Mode::BracketedPaste))
}

/// History and both screens, or the shown one `alone`, marked with the last command's output.
pub fn command_output(screen: &mut Screen, alone: bool) -> Transcript {
    let unfinished = cursor_line(screen);
    let echo = if may_be_echo(screen, unfinished.clone()) { unfinished } else { 0..0 };
    let hidden = screen.parked.iter().filter(|_| !alone).map(|row| (row, row.fresh));
    let shown =
        screen.grid.rows().iter().enumerate().map(|(at, row)| (row, row.fresh && !echo.contains(&at)));
    screen.history.command_output(hidden.chain(shown), alone, screen.command.clone())
}

/// Keeps the line that a line feed is ending from output waits, if it echoes a command.
pub fn discount_echo(screen: &mut Screen) {
    let rows = cursor_line(screen);
    let line = plain_text(screen, rows.clone());
    if !screen.command.take_echo(&line, screen.modes.has(Mode::BracketedPaste)) {
        return;
    }
    if rows.start == 0 && screen.history.is_mid_line() {
        screen.command.discount(screen.history.end_line_number());
        screen.tap.iter_mut().for_each(Tap::forget_line);
    }
    for row in rows {
        let row = screen.grid.flags(row);
        (row.fresh, row.unseen) = (false, false);
    }
}

pub fn collect_lines(screen: &mut Screen, on: bool) {
    if on && screen.tap.is_none() {
        (0..screen.rows()).for_each(|row| screen.grid.flags(row).unseen = false);
        screen.parked.iter_mut().for_each(|row| row.unseen = false);
    }
    screen.tap = on.then(|| screen.tap.take().unwrap_or_default());
}

pub fn take_new_lines(screen: &mut Screen) -> String {
    let unfinished = cursor_line(screen);
    screen.show_tap(0..unfinished.start);
    screen.show_tap(unfinished.end..screen.rows());
    screen.tap.as_mut().map_or_default(Tap::take_lines)
}

pub fn unfinished_line(screen: &mut Screen) -> Option<String> {
    let rows = cursor_line(screen);
    let is_new = rows.clone().any(|row| screen.grid.flags(row).unseen);
    (is_new && !may_be_echo(screen, rows.clone())).then(|| plain_text(screen, rows).trim_end().to_owned())
}
