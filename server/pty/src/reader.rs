//! Carries output from the PTY to the terminal, in turns short enough to leave typing quick.

use std::cell::{Cell, RefCell};
use std::os::fd::BorrowedFd;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use herdr_terminal::Terminal;
use rustix::io::Errno;

use crate::listeners::Listeners;

/// How long a flooding pane keeps the runtime's thread.
const TURN: Duration = Duration::from_micros(250);
/// The same while someone types, since a key and its echo wait out several turns. It costs more in all.
const TURN_WHILE_TYPING: Duration = Duration::from_micros(40);
const TYPING_LASTS: Duration = Duration::from_secs(5);
/// A PTY holds at least this much, so a shorter read has emptied it.
const SHORT_READ: usize = 1000;
const UPDATE_MODE: &[u8] = b"\x1b[?2026";

thread_local! {
    /// One buffer for all panes. Linux gives 4 KiB a read.
    static BUFFER: RefCell<[u8; 4096]> = const { RefCell::new([0; 4096]) };
    static LAST_KEY: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Says that a person has just typed, so that every pane of this thread gives way sooner.
pub fn note_typing() {
    LAST_KEY.set(Some(Instant::now()));
}

/// Why a turn ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    /// The PTY is empty.
    Drained,
    /// There is more, but others come first.
    Yielding,
    /// No process has the terminal open any more.
    HungUp,
    Frozen,
}

#[derive(Default)]
pub struct Reader {
    pub listeners: Listeners,
    pub frozen: bool,
    /// Bytes read since upkeep last looked.
    pub recent_bytes: usize,
    /// The start of an update, kept back so that the frame before it can be seen.
    next_update: Vec<u8>,
}

impl Reader {
    /// Reads for one turn. With `thorough`, only the PTY itself is believed when it is empty.
    pub fn turn(&mut self, master: BorrowedFd, terminal: &mut Terminal, thorough: bool) -> Pause {
        if self.frozen {
            return Pause::Frozen;
        }
        self.flush(terminal);
        let began = Instant::now();
        let is_typing = LAST_KEY.get().is_some_and(|at| began - at < TYPING_LASTS);
        let turn = if is_typing { TURN_WHILE_TYPING } else { TURN };
        BUFFER.with_borrow_mut(|buffer| {
            loop {
                let bytes = match rustix::io::read(master, &mut buffer[..]) {
                    Err(Errno::INTR) => continue,
                    Err(Errno::AGAIN) => return Pause::Drained,
                    Ok(0) | Err(_) => return Pause::HungUp,
                    Ok(count) => &buffer[..count],
                };
                self.recent_bytes += bytes.len();
                self.listeners.publish(bytes);
                let (now, later) = bytes.split_at(open_update(bytes).unwrap_or(bytes.len()));
                let was_mid_update = terminal.mid_update();
                guarded(terminal, |terminal| terminal.feed(now));
                self.next_update.extend_from_slice(later);
                if !later.is_empty() {
                    return Pause::Yielding;
                }
                if bytes.len() < SHORT_READ && !thorough {
                    return Pause::Drained;
                }
                if (was_mid_update && !terminal.mid_update()) || began.elapsed() >= turn {
                    return Pause::Yielding;
                }
            }
        })
    }

    /// Gives the terminal all that has been read.
    pub fn flush(&mut self, terminal: &mut Terminal) {
        if !self.next_update.is_empty() {
            let bytes = std::mem::take(&mut self.next_update);
            guarded(terminal, |terminal| terminal.feed(&bytes));
        }
    }
}

/// Where `bytes` begin a synchronized update that they do not end, if they end one before it.
fn open_update(bytes: &[u8]) -> Option<usize> {
    let marks = memchr::memmem::find_iter(bytes, UPDATE_MODE);
    let (before, last) = marks.fold((None, None), |(_, last), at| (last, Some(at)));
    let action = |at: usize| bytes.get(at + UPDATE_MODE.len());
    last.filter(|&last| action(last) == Some(&b'h') && before.and_then(action) == Some(&b'l'))
}

/// A panic in the emulator resets that screen and nothing else.
pub fn guarded(terminal: &mut Terminal, change: impl FnOnce(&mut Terminal)) {
    if catch_unwind(AssertUnwindSafe(|| change(terminal))).is_err() {
        tracing::error!("a pane's emulator panicked, and its screen was reset");
        terminal.recover();
    }
}
