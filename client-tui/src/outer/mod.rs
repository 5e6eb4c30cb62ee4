//! The terminal that Herdr itself runs in: its modes, its input and its screen.

mod cutter;
mod decode;
mod input;
mod painter;

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use base64::Engine;
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use herdr_sdk::proto::text::one_line;
use ratatui::layout::Rect;
use rustix::termios::{OptionalActions, SpecialCodeIndex};

pub use self::cutter::MAX_PASTE_BYTES;
pub use self::decode::{Event, Report};
pub use self::input::Input;
use self::painter::Painter;
use crate::canvas::Canvas;

/// Saves the title; alternate screen, no wrapping; pastes, focus and colour-scheme changes are
/// reported; modified keys are told apart, in xterm's way and in kitty's.
const ENTER: &str = "\x1b[22;0t\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1004h\x1b[?2031h\x1b[>4;2m\x1b[>5u";
const LEAVE: &str = "\x1b[?2026l\x1b]8;;\x1b\\\x1b[m\x1b[<u\x1b[>4m\x1b[?2031l\x1b[?1004l\x1b[?2004l\
                     \x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l\x1b[?7h\x1b[0 q\x1b[?25h\x1b[?1049l\x1b[23;0t";
/// Disambiguated and alternate keys, which bindings need whatever a pane asks for.
const OWN_KEYBOARD_FLAGS: u32 = 5;
/// The largest screen that is drawn; the rest of a larger one stays blank.
const MAX_SIDE: u16 = 1000;

static ENTERED: AtomicBool = AtomicBool::new(false);

/// Which mouse events the terminal reports.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tracking {
    #[default]
    Off,
    Drags,
    AllMotion,
}

/// Holds the terminal in our modes, until it is dropped or a panic begins.
pub struct Outer {
    painter: Painter,
    /// Bytes for the next [`Self::flush`].
    out: Vec<u8>,
    tracking: Tracking,
    keyboard_flags: u32,
    title: String,
}

impl Outer {
    pub fn is_available() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub fn enter() -> io::Result<Self> {
        enable_raw_mode()?;
        ENTERED.store(true, Ordering::Relaxed);
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            restore();
            previous_hook(info);
            // A task's panic would otherwise leave the client running on a terminal that it has given back.
            std::process::exit(101);
        }));
        let mut outer = Self {
            painter: Painter::default(),
            out: ENTER.into(),
            tracking: Tracking::Off,
            keyboard_flags: OWN_KEYBOARD_FLAGS,
            title: String::new(),
        };
        // Reads return at once. O_NONBLOCK would do the same, but to our writes and the shell's too.
        let mut modes = rustix::termios::tcgetattr(io::stdin())?;
        modes.special_codes[SpecialCodeIndex::VMIN] = 0;
        rustix::termios::tcsetattr(io::stdin(), OptionalActions::Now, &modes)?;
        outer.ask_about_colours();
        outer.write("\x1b[?996n\x1b[16t");
        outer.flush()?;
        Ok(outer)
    }

    /// The screen, or `None` while the terminal claims to have no size.
    pub fn area() -> Option<Rect> {
        let size = rustix::termios::tcgetwinsize(io::stdout()).ok()?;
        Some(Rect::new(0, 0, size.ws_col.min(MAX_SIDE), size.ws_row.min(MAX_SIDE)))
            .filter(|area| !area.is_empty())
    }

    pub fn ask_about_colours(&mut self) {
        self.write("\x1b]10;?\x1b\\\x1b]11;?\x1b\\");
        for index in 0..16 {
            self.write(&format!("\x1b]4;{index};?\x1b\\"));
        }
    }

    pub fn track_mouse(&mut self, tracking: Tracking) {
        if std::mem::replace(&mut self.tracking, tracking) != tracking {
            self.write(match tracking {
                Tracking::Off => "\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l",
                Tracking::Drags => "\x1b[?1003l\x1b[?1000h\x1b[?1002h\x1b[?1006h",
                Tracking::AllMotion => "\x1b[?1000h\x1b[?1003h\x1b[?1006h",
            });
        }
    }

    /// Asks for the kitty key reports that a pane wants, on top of our own.
    pub fn report_keys(&mut self, flags: u32) {
        let flags = flags | OWN_KEYBOARD_FLAGS;
        if std::mem::replace(&mut self.keyboard_flags, flags) != flags {
            self.write(&format!("\x1b[={flags}u"));
        }
    }

    pub fn set_title(&mut self, title: &str) {
        let title = one_line(title, 200);
        if self.title != title {
            self.write(&format!("\x1b]0;{title}\x07"));
            self.title = title;
        }
    }

    pub fn has_title(&self) -> bool {
        !self.title.is_empty()
    }

    pub fn ring(&mut self) {
        self.write("\x07");
    }

    /// Sets the clipboard of the machine that the terminal is on.
    pub fn copy(&mut self, text: &str) {
        self.write(&format!("\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text)));
    }

    /// Asks the terminal for a desktop notification, in the dialect that it knows.
    pub fn notify(&mut self, title: &str, body: &str) {
        let (title, body) = (one_line(title, 80), one_line(body, 240));
        let term = std::env::var("TERM").unwrap_or_default();
        let sequence = if term.contains("kitty") {
            format!("\x1b]99;i=herdr:d=0;{title}\x1b\\\x1b]99;i=herdr:p=body;{body}\x1b\\")
        } else if term.starts_with("foot") || term.starts_with("rxvt") {
            format!("\x1b]777;notify;{};{body}\x07", title.replace(';', ","))
        } else {
            // The leading word keeps a title such as `4;1` from being read as a progress report.
            format!("\x1b]9;Herdr: {title}{}{body}\x07", if body.is_empty() { "" } else { ": " })
        };
        if std::env::var_os("TMUX").is_some() {
            self.write(&format!("\x1bPtmux;{}\x1b\\", sequence.replace('\x1b', "\x1b\x1b")));
        } else {
            self.write(&sequence);
        }
    }

    /// Brings those parts of the screen, and the cursor, up to date with the canvas.
    pub fn paint(&mut self, canvas: &Canvas, damage: &[Rect]) {
        self.painter.paint(canvas, damage, &mut self.out);
    }

    /// Makes the next paint assume nothing about what the screen shows.
    pub fn forget_screen(&mut self) {
        self.painter = Painter::default();
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let written = Unbuffered.write_all(&self.out);
        self.out.clear();
        written
    }

    fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }
}

impl Drop for Outer {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if ENTERED.swap(false, Ordering::Relaxed) {
        // Both fail only if the terminal is gone.
        let _ = Unbuffered.write_all(LEAVE.as_bytes());
        let _ = disable_raw_mode();
    }
}

/// Standard output without the line buffer, which would cut a frame into several writes.
struct Unbuffered;

impl Write for Unbuffered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, poll};
        loop {
            match rustix::io::write(io::stdout(), bytes) {
                // An earlier program left the terminal non-blocking.
                Err(rustix::io::Errno::AGAIN) => {
                    poll(&mut [PollFd::new(&io::stdout(), PollFlags::OUT)], None)?
                }
                written => return Ok(written?),
            };
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const IN_TERMINAL: &str = "HERDR_TEST_IN_TERMINAL";

    /// Runs itself in a terminal. The panic is on another thread, so no `Drop` can do the hook's work.
    #[test]
    fn a_panic_gives_the_terminal_back_before_it_is_reported() {
        if std::env::var_os(IN_TERMINAL).is_some() {
            let _outer = Outer::enter().unwrap();
            let _ = std::thread::spawn(|| panic!("on purpose")).join();
            return;
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args([std::thread::current().name().unwrap(), "--exact", "--nocapture"]);
        command.env(IN_TERMINAL, "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut written = String::new();
        pair.master.try_clone_reader().unwrap().read_to_string(&mut written).unwrap();

        let (before, after) = written.split_once(LEAVE).expect(&written);
        // Only a terminal that has left raw mode adds the carriage return.
        assert!(before.contains(ENTER) && after.contains("on purpose\r\n"), "{written:?}");
        assert_eq!(child.wait().unwrap().exit_code(), 101);
    }
}
