//! Any output, with resizes, looks, reads and hand-overs in between.
//!
//! The byte 0xff, which is never UTF-8, starts a step: one byte says which, two are its arguments,
//! and the rest is output.

#![no_main]

use std::os::fd::AsFd;

use herdr_proto::v1::{self as pb, ReadFormat, ReadSource};
use herdr_proto::width::text_width;
use herdr_terminal::{Baseline, Size, Store, Terminal};

/// Small enough for short inputs to seal and evict blocks.
const HISTORY_LIMIT: usize = 2000;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut memory = None;
    let mut terminal = Terminal::new(Size { cols: 10, rows: 4 }, HISTORY_LIMIT);
    let mut baseline = Baseline::default();
    for step in data.split(|&byte| byte == 0xff) {
        let &[kind, first, second, ref output @ ..] = step else { continue };
        match kind % 8 {
            0 | 1 => terminal.resize(Size { cols: (first % 40).into(), rows: (second % 12).into() }),
            2 => check_rows(&terminal.frame(&mut baseline).unwrap_or_default().rows, terminal.size()),
            3 => {
                let transcript = terminal.transcript(ReadSource::Recent);
                transcript.read(ReadSource::Recent, ReadFormat::Ansi, Some(first.into()));
                check_rows(&transcript.rows(first.into(), second.into()).rows, terminal.size());
            }
            4 => {
                terminal.begin_command(&String::from_utf8_lossy(&[first, second]));
                terminal.collect_lines(true);
            }
            5 => {
                _ = (
                    terminal.take_new_lines(),
                    terminal.command_output(ReadSource::Recent),
                    terminal.count_history(),
                )
            }
            6 if first == b'!' => {
                let before = memory.is_some().then(|| all_text(&mut terminal));
                terminal.freeze(b"");
                let memory = memory.get_or_insert_with(|| herdr_os::shared_memory().unwrap());
                let store = Store::open(memory.as_fd(), HISTORY_LIMIT).unwrap();
                terminal = Terminal::open(store, terminal.size(), HISTORY_LIMIT).0;
                assert!(before.is_none_or(|before| before == all_text(&mut terminal)));
            }
            _ => {}
        }
        terminal.feed(output);
        _ = (terminal.take_replies(), terminal.take_signals());
    }
    let (size, cursor, rows) = (terminal.size(), terminal.cursor(), terminal.screen_rows());
    assert!(cursor.col < size.cols.into() && cursor.row < size.rows.into());
    assert_eq!(rows.len(), usize::from(size.rows));
    check_rows(&rows, size);
});

fn all_text(terminal: &mut Terminal) -> String {
    terminal.read(ReadSource::RecentUnwrapped, ReadFormat::Text, Some(u32::MAX)).text
}

/// What viewers rely on.
fn check_rows(rows: &[pb::Row], size: Size) {
    for row in rows {
        assert!(row.runs.iter().all(|run| !run.text.contains(char::is_control)), "{row:?}");
        assert!(
            row.runs.iter().map(|run| text_width(&run.text)).sum::<usize>() <= size.cols.into(),
            "{row:?}"
        );
    }
}
