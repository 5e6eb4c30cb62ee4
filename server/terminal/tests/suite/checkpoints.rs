//! A terminal that goes on from its store. Dropping one writes nothing, so it stands for a kill.

use std::os::fd::{AsFd, OwnedFd};

use herdr_terminal::{Resumed, Size, Store, Terminal};

use crate::random::{self, for_seeds};
use crate::{HISTORY_LIMIT, all_text, appearance, numbered_lines, terminal};

const SIZE: Size = Size { cols: 20, rows: 5 };

fn open(memory: &OwnedFd, limit: usize) -> (Terminal, Resumed) {
    Terminal::open(Store::open(memory.as_fd(), limit).unwrap(), SIZE, limit)
}

#[test]
fn a_hand_over_at_any_byte_changes_nothing() {
    for_seeds(60, |rng| {
        let (memory, output) = (herdr_os::shared_memory().unwrap(), random::output(rng, random::step, 200));
        for piece in random::pieces(rng, output.as_bytes(), 40) {
            let (mut terminal, resumed) = open(&memory, HISTORY_LIMIT);
            assert!(!resumed.behind);
            terminal.feed(piece);
            terminal.freeze(b"");
        }
        let mut unbroken = terminal(SIZE.cols, SIZE.rows, &output);
        assert_eq!(appearance(&mut open(&memory, HISTORY_LIMIT).0), appearance(&mut unbroken), "{output:?}");
    });
}

#[test]
fn a_crash_keeps_the_checkpoint_whole_and_the_modes_exact() {
    let memory = herdr_os::shared_memory().unwrap();
    let (mut terminal, _) = open(&memory, 50_000);
    terminal.feed(numbered_lines(0..10_000).as_bytes());
    terminal.checkpoint();
    let saved = all_text(&mut terminal);
    // Enough to push every block of the checkpoint out of history.
    terminal.feed(numbered_lines(10_000..30_000).as_bytes());
    while terminal.compress_history() {}
    terminal.shrink();
    terminal.feed(b"\x1b[?1049h\x1b[?1002;2004h\x1b[>5u");
    terminal.keep_memo(b"memo");
    let (modes, revision) = (terminal.modes(), terminal.revision());
    drop(terminal);

    let (mut terminal, resumed) = open(&memory, 50_000);
    assert!(resumed.behind && terminal.bracketed_paste() && terminal.revision() > revision);
    assert_eq!((terminal.modes(), terminal.memo()), (modes, &b"memo"[..]));
    terminal.feed(b"\x1b[?1049l");
    assert_eq!(all_text(&mut terminal), saved);
}

#[test]
fn unsent_input_is_handed_over_once() {
    let memory = herdr_os::shared_memory().unwrap();
    let (mut old, _) = open(&memory, HISTORY_LIMIT);
    old.freeze(b"typed");
    assert!(old.thaw());
    old.freeze(b"typed");
    assert_eq!(open(&memory, HISTORY_LIMIT).1.unsent, b"typed");
    assert!(!old.thaw());
    assert_eq!(open(&memory, HISTORY_LIMIT).1.unsent, b"");
}

#[test]
#[cfg(target_os = "linux")]
fn a_quiet_terminal_gives_back_what_it_does_not_need() {
    let memory = herdr_os::shared_memory().unwrap();
    let used = || rustix::fs::fstat(&memory).unwrap().st_blocks * 512;
    let (mut terminal, _) = open(&memory, 500_000);
    terminal.feed(numbered_lines(0..150_000).as_bytes());
    assert!(used() < 800_000, "{}", used());
    while terminal.compress_history() {}
    terminal.checkpoint();
    terminal.shrink();
    assert!(used() < 150_000, "{}", used());
    assert!(all_text(&mut terminal).contains("line 120000\n"));
}
