//! History: what reaches it, its limit, reflow, and the ways of reading it.

use herdr_proto::v1::{self as pb, ReadFormat, ReadSource};
use herdr_terminal::{Size, Terminal};

use crate::{all_rows, all_text, numbered_lines, row_text, terminal};

fn plain(lines: &str) -> String {
    lines.trim_end().replace('\r', "")
}

#[test]
fn lines_that_leave_a_region_at_the_top_reach_history() {
    let mut terminal =
        terminal(20, 24, &format!("\x1b[24Hstatus\x1b[1;10r\x1b[10;1H{}\x1b[3S", numbered_lines(0..50)));
    let text = all_text(&mut terminal);
    assert_eq!(
        text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"),
        plain(&numbered_lines(0..50)) + "\nstatus"
    );
}

#[test]
fn clearing_and_printing_again_leaves_one_copy() {
    let lines = numbered_lines(0..100);
    assert_eq!(all_text(&mut terminal(20, 5, &format!("{lines}\x1b[2J\x1b[3J\x1b[H{lines}"))), plain(&lines));
}

#[test]
fn the_alternate_screen_leaves_no_trace() {
    let mut terminal = terminal(20, 5, &format!("shell\x1b[?1049h\x1b[H{}", numbered_lines(0..20)));
    assert_eq!(all_text(&mut terminal), plain(&numbered_lines(16..20)));
    terminal.feed(b"\x1b[?1049l!");
    assert_eq!(all_text(&mut terminal), "shell!");
}

#[test]
fn narrowing_to_one_column_and_back_loses_nothing() {
    let lines: String =
        (0..200).map(|number| format!("{number} 日本語 {}\r\n", "ab".repeat(number % 70))).collect();
    for (enter, leave) in [("", ""), ("\x1b[?1049h", "\x1b[?1049l")] {
        let mut terminal = terminal(120, 40, &format!("{lines}$\x1b[9A\x1b[3G"));
        let before = (terminal.screen_rows(), terminal.cursor(), all_text(&mut terminal));
        terminal.feed(enter.as_bytes());
        [30, 1, 120].into_iter().for_each(|cols| terminal.resize(Size { cols, rows: 40 }));
        terminal.feed(leave.as_bytes());
        assert_eq!((terminal.screen_rows(), terminal.cursor(), all_text(&mut terminal)), before);
    }
}

#[test]
fn shrinking_keeps_every_line_and_a_size_of_nothing_is_ignored() {
    let mut terminal = terminal(20, 50, &format!("{}$ ", numbered_lines(0..49)));
    [(20, 5), (0, 0), (0, 9)].into_iter().for_each(|(cols, rows)| terminal.resize(Size { cols, rows }));
    terminal.feed(b"ls");
    assert_eq!(terminal.size(), Size { cols: 20, rows: 5 });
    assert_eq!(all_text(&mut terminal), plain(&numbered_lines(0..49)) + "\n$ ls");
}

#[test]
fn history_keeps_the_newest_text_within_its_limit() {
    for limit in [0, 1000, 100_000] {
        for output in [numbered_lines(0..20_000), "0123456789".repeat(30_000)] {
            let mut terminal = Terminal::new(Size { cols: 20, rows: 2 }, limit);
            terminal.feed(output.as_bytes());
            let text = all_text(&mut terminal);
            assert!(plain(&output).ends_with(&text));
            assert!((limit / 2..=limit + limit / 4 + 80).contains(&text.len()), "{} of {limit}", text.len());
        }
    }
}

#[test]
fn compressed_history_reads_the_same_at_any_width() {
    let lines = numbered_lines(0..20_000);
    let mut terminal = terminal(20, 5, &lines);
    assert!(terminal.compress_history());
    while terminal.compress_history() {}
    terminal.resize(Size { cols: 5, rows: 5 });
    let estimate = terminal.history_range();
    while terminal.count_history() {}
    let range = terminal.history_range();
    assert!(estimate.first_row <= range.first_row && estimate.screen_row == range.screen_row);
    assert_eq!(range.screen_row - range.first_row + 5, 40_001);
    let page = terminal.transcript(ReadSource::Recent).rows(range.first_row + 2 * 12_345, 2);
    assert_eq!(
        page.rows.iter().map(|row| (row_text(row), row.wrapped)).collect::<Vec<_>>(),
        [("line ".into(), true), ("12345".into(), false)]
    );
    assert_eq!(all_text(&mut terminal), plain(&lines));
}

#[test]
fn each_source_counts_lines_of_content_from_the_end() {
    use ReadSource::*;
    let mut terminal = terminal(5, 6, "old\r\n1\r\n2\r\n3\r\n\x1b[31mred\x1b[m and\r\n$ \r\n\r\n");
    for (source, format, lines, text, truncated) in [
        (Visible, ReadFormat::Text, None, "3\nred a\nnd\n$\n", false),
        (Detection, ReadFormat::Ansi, Some(3), "red a\nnd\n$\n", true),
        (Recent, ReadFormat::Text, None, "old\n1\n2\n3\nred a\nnd\n$\n", false),
        (Recent, ReadFormat::Text, Some(2), "nd\n$\n", true),
        (Recent, ReadFormat::Text, Some(0), "", true),
        (RecentUnwrapped, ReadFormat::Text, Some(2), "red and\n$", true),
        (RecentUnwrapped, ReadFormat::Ansi, Some(2), "\x1b[0;38;5;1mred\x1b[0m and\n$", true),
    ] {
        let read = terminal.read(source, format, lines);
        assert_eq!((read.text.as_str(), read.truncated), (text, truncated), "{source:?} {lines:?}");
    }
}

#[test]
fn search_finds_the_nearest_match_across_wraps_and_blocks() {
    let mut terminal = terminal(10, 3, &format!("日本 a NEEDLE\r\n{}needle", numbered_lines(0..9000)));
    let last_row = all_rows(&mut terminal).len() as u64 - 1;
    let transcript = terminal.transcript(ReadSource::Recent);
    let find = |text: &str, from: Option<(u64, u32)>, backward| {
        let from = from.map(|(row, col)| pb::TextPosition { row, col });
        let found = transcript.search(&pb::SearchPaneRequest {
            text: text.into(),
            from,
            backward,
            ..Default::default()
        });
        found.map(|found| Some([found.start?, found.end?].map(|at| (at.row, at.col)))).unwrap()
    };
    let (first, last) = (Some([(0, 7), (1, 3)]), Some([(last_row, 0), (last_row, 6)]));
    assert_eq!(find("needle", None, false), first);
    assert_eq!(find("needle", None, true), last);
    assert_eq!(find("needle", Some((0, 7)), false), last);
    assert_eq!(find("needle", Some((last_row, 0)), true), first);
    assert_eq!(find("NEEDLE", None, true), first);
    assert_eq!(find("NEEDLE", Some((0, 7)), false), None);
}
