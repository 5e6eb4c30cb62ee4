//! The terminal through its public face: against a second emulator, by properties, and case by case.

mod checkpoints;
mod differential;
mod history;
mod input;
mod properties;
mod queries;
mod random;
mod screen;
mod waits;

use herdr_proto::v1::{self as pb, ReadFormat, ReadSource};
use herdr_terminal::{Size, Terminal};

const HISTORY_LIMIT: usize = 10_000_000;

fn terminal(cols: u16, rows: u16, output: &str) -> Terminal {
    let mut terminal = Terminal::new(Size { cols, rows }, HISTORY_LIMIT);
    terminal.feed(output.as_bytes());
    terminal
}

/// History and screen, with wrapped rows joined.
fn all_text(terminal: &mut Terminal) -> String {
    terminal.read(ReadSource::RecentUnwrapped, ReadFormat::Text, Some(u32::MAX)).text
}

fn all_rows(terminal: &mut Terminal) -> Vec<pb::Row> {
    terminal.transcript(ReadSource::Recent).rows(0, u32::MAX).rows
}

fn row_text(row: &pb::Row) -> String {
    row.runs.iter().map(|run| run.text.as_str()).collect()
}

fn numbered_lines(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("line {number}\r\n")).collect()
}

/// All that a viewer or a script could see.
fn appearance(terminal: &mut Terminal) -> impl PartialEq + std::fmt::Debug + use<> {
    let cells = |rows: Vec<pb::Row>| rows.iter().map(|row| (cells(row), row.wrapped)).collect::<Vec<_>>();
    let shown = (terminal.cursor(), terminal.modes(), terminal.history_range(), terminal.title().to_owned());
    (cells(terminal.screen_rows()), cells(all_rows(terminal)), shown)
}

/// A row's clusters with their styles, less plain blanks at its end.
fn cells(row: &pb::Row) -> Vec<(String, Option<pb::Style>)> {
    let clusters = row.runs.iter().flat_map(|run| {
        herdr_proto::width::clusters(&run.text).map(|(cluster, _)| (cluster.to_owned(), run.style.clone()))
    });
    let mut cells: Vec<_> = clusters.collect();
    while cells.pop_if(|(text, style)| text == " " && style.is_none()).is_some() {}
    cells
}
