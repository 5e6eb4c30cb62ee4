//! The real TUI in a pseudo-terminal, with Herdr's own emulator as the screen that a user would see.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use herdr_sdk::proto::width::text_width;
use herdr_sdk::v1 as pb;
use herdr_terminal::{Size, Terminal};
use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process};
use tokio::sync::Notify;

use crate::{OnPty, PATIENCE, Session, binary};

/// A column and a row, from 0.
pub type Cell = (u16, u16);

/// A client and its terminal. Its methods panic on failure, showing the screen. Dropping it kills the client.
pub struct Tui {
    client: OnPty,
    keyboard: File,
    outer: Arc<Mutex<Outer>>,
    has_written: Arc<Notify>,
}

struct Outer {
    terminal: Terminal,
    /// Everything that the client has written.
    written: Vec<u8>,
}

impl Tui {
    /// Runs bare `herdr` on 120 columns and 30 rows, and waits until it shows a tab.
    pub async fn attach(session: &Session) -> Self {
        let tui = Self::spawn(session, &[], (120, 30));
        tui.until("a tab", |screen| screen.lines().any(|line| line.contains("│ 1 "))).await;
        tui
    }

    pub fn spawn(session: &Session, args: &[&str], (cols, rows): Cell) -> Self {
        let argv = [binary()].into_iter().chain(args.iter().map(Into::into));
        let client = OnPty::spawn(session, argv, (cols, rows));
        let (keyboard, mut display) = (client.terminal(), client.terminal());
        let terminal = Terminal::new(Size { cols, rows }, 0);
        let outer = Arc::new(Mutex::new(Outer { terminal, written: Vec::new() }));
        let has_written = Arc::new(Notify::new());
        let (shared, wrote) = (outer.clone(), has_written.clone());
        std::thread::spawn(move || {
            let mut chunk = [0; 16 << 10];
            while let Ok(length @ 1..) = display.read(&mut chunk) {
                let mut outer = shared.lock();
                outer.written.extend_from_slice(&chunk[..length]);
                outer.terminal.feed(&chunk[..length]);
                let _ = display.write_all(&outer.terminal.take_replies());
                drop(outer);
                wrote.notify_waiters();
            }
        });
        Self { client, keyboard, outer, has_written }
    }

    pub fn send(&self, bytes: impl AsRef<[u8]>) {
        (&self.keyboard).write_all(bytes.as_ref()).unwrap();
    }

    /// Presses ctrl+b, and then types.
    pub fn prefix(&self, keys: &str) {
        self.send(format!("\x02{keys}"));
    }

    /// Presses Esc in the encoding that needs no timeout.
    pub fn escape(&self) {
        self.send("\x1b[27u");
    }

    /// Sends one SGR mouse report.
    pub fn mouse(&self, button: u8, (col, row): Cell, down: bool) {
        self.send(format!("\x1b[<{button};{};{}{}", col + 1, row + 1, if down { 'M' } else { 'm' }));
    }

    pub fn click_at(&self, button: u8, cell: Cell) {
        self.mouse(button, cell, true);
        self.mouse(button, cell, false);
    }

    pub async fn click(&self, text: &str) {
        self.click_at(0, self.sees(text).await);
    }

    pub async fn right_click(&self, text: &str) {
        self.click_at(2, self.sees(text).await);
    }

    pub fn drag(&self, from: Cell, to: Cell) {
        self.mouse(0, from, true);
        self.mouse(32, to, true);
        self.mouse(0, to, false);
    }

    pub fn resize(&self, (cols, rows): Cell) {
        let mut outer = self.outer.lock();
        outer.terminal.resize(Size { cols, rows });
        self.client.resize((cols, rows));
    }

    pub fn rows(&self) -> Vec<pb::Row> {
        self.outer.lock().terminal.screen_rows()
    }

    /// The last whole frame, or as much of the next as has come.
    pub fn screen(&self) -> String {
        let line = |row: &pb::Row| row.runs.iter().map(|run| run.text.as_str()).collect::<String>() + "\n";
        self.rows().iter().map(line).collect()
    }

    /// The style of the first run that holds the text.
    pub fn style_of(&self, text: &str) -> Option<pb::Style> {
        let run = self.rows().into_iter().flat_map(|row| row.runs).find(|run| run.text.contains(text))?;
        Some(run.style.unwrap_or_default())
    }

    pub fn terminal<T>(&self, look: impl FnOnce(&mut Terminal) -> T) -> T {
        look(&mut self.outer.lock().terminal)
    }

    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.outer.lock().written).into_owned()
    }

    /// Waits until the screen passes a test, between frames, and returns it.
    pub async fn until(&self, what: &str, mut test: impl FnMut(&str) -> bool) -> String {
        let deadline = Instant::now() + PATIENCE / 2;
        loop {
            let written = self.has_written.notified();
            let is_whole = || !self.terminal(|terminal| terminal.mid_update());
            let (before, screen, after) = (is_whole(), self.screen(), is_whole());
            if before && after && test(&screen) {
                return screen;
            }
            assert!(Instant::now() < deadline, "waited in vain for {what}:\n{screen}");
            // A test may also look at things other than the screen.
            _ = tokio::time::timeout(Duration::from_millis(100), written).await;
        }
    }

    /// Waits for some text, and returns where it first is.
    pub async fn sees(&self, text: &str) -> Cell {
        let screen = self.until(&format!("{text:?}"), |screen| screen.contains(text)).await;
        let mut found =
            screen.lines().zip(0..).filter_map(|(line, row)| Some((&line[..line.find(text)?], row)));
        found.next().map(|(before, row)| (text_width(before) as u16, row)).unwrap()
    }

    pub async fn loses(&self, text: &str) {
        self.until(&format!("{text:?} to go"), |screen| !screen.contains(text)).await;
    }

    /// Waits until the client has written these bytes.
    pub async fn writes(&self, bytes: &str) {
        self.until(&format!("the bytes {bytes:?}"), |_| self.written().contains(bytes)).await;
    }

    pub fn pid(&self) -> u32 {
        self.client.child.process_id().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
    }

    /// Whether the terminal echoes and edits lines, as a shell expects to find it.
    pub fn is_cooked(&self) -> bool {
        use rustix::termios::{LocalModes, tcgetattr};
        tcgetattr(&self.keyboard).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
    }

    pub async fn exit_code(&mut self) -> u32 {
        crate::eventually("the client to exit", async || self.client.child.try_wait().unwrap())
            .await
            .exit_code()
    }
}

impl Drop for Tui {
    fn drop(&mut self) {
        if let Ok(None) = self.client.child.try_wait() {
            self.signal(Signal::KILL);
            let _ = self.client.child.wait();
        }
    }
}
