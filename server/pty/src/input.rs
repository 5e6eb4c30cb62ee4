//! The one ordered, bounded queue of bytes on their way to the program.

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use herdr_proto::v1::input::Kind;
use herdr_proto::v1::{self as pb, NamedKey, key::Code};
use herdr_proto::{Error, Result, keys};
use parking_lot::Mutex;
use rustix::io::Errno;
use tokio::io::unix::AsyncFd;
use tokio::sync::Notify;

/// A sender waits while more than this is queued.
const ROOM_BYTES: usize = 64 << 10;
/// The most that may be queued or waiting, for one pane.
const MAX_BYTES: usize = 32 << 20;
/// A sender gives up once the program has read nothing for this long.
const PATIENCE: Duration = Duration::from_secs(30);
/// Answers are dropped past this, since a program that asks and never reads needs none.
const MAX_REPLY_BYTES: usize = 1 << 20;
/// How much of a command is remembered, to know its echo by.
const MAX_TYPED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct InputQueue {
    state: Mutex<State>,
    /// Bytes that senders hold while they wait.
    waiting: AtomicUsize,
    /// The PTY was full.
    backed_up: Notify,
    /// The program read something, or the queue's state changed.
    moved: Notify,
}

#[derive(Default)]
struct State {
    bytes: VecDeque<u8>,
    /// Answers queued since the queue was last empty.
    reply_bytes: usize,
    frozen: bool,
    /// A checkpoint has these bytes, so writing them too would double them.
    handed_over: bool,
    closed: bool,
}

/// A share of the pane's limit on input.
pub struct Claim<'a>(&'a AtomicUsize, usize);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Relaxed);
    }
}

impl InputQueue {
    pub fn claim(&self, inputs: &[pb::Input]) -> Result<Claim<'_>> {
        let state = self.state.lock();
        if state.closed {
            return Err(Error::failed("pane_send_failed", "the pane's program has exited"));
        }
        let size = inputs.iter().map(size).sum();
        if size + state.bytes.len() + self.waiting.load(Relaxed) > MAX_BYTES {
            return Err(Error::limit(format!(
                "a pane holds at most {} MiB of unread input",
                MAX_BYTES >> 20
            )));
        }
        self.waiting.fetch_add(size, Relaxed);
        Ok(Claim(&self.waiting, size))
    }

    /// Waits until the program has read most of what is queued.
    pub async fn room(&self) -> Result<()> {
        loop {
            let moved = self.moved.notified();
            match &*self.state.lock() {
                State { closed: true, .. } => {
                    return Err(Error::failed("pane_send_failed", "the pane closed"));
                }
                State { frozen: false, bytes, .. } if bytes.len() <= ROOM_BYTES => return Ok(()),
                _ => {}
            }
            tokio::time::timeout(PATIENCE, moved).await.map_err(|_| {
                Error::failed(
                    "pane_send_failed",
                    "the pane's program is not reading its input; nothing was sent",
                )
            })?;
        }
    }

    /// Writes what the PTY takes at once, and queues the rest.
    pub fn push(&self, bytes: Vec<u8>, master: BorrowedFd) {
        let mut state = self.state.lock();
        if !state.bytes.is_empty() {
            return state.bytes.extend(&bytes);
        }
        state.bytes = bytes.into();
        state.write(master);
        if !state.bytes.is_empty() {
            self.backed_up.notify_one();
        }
    }

    pub fn push_replies(&self, replies: Vec<u8>, master: BorrowedFd) {
        if replies.is_empty() {
            return;
        }
        let mut state = self.state.lock();
        state.reply_bytes += replies.len();
        if state.reply_bytes <= MAX_REPLY_BYTES {
            drop(state);
            self.push(replies, master);
        }
    }

    /// Feeds a slow reader for as long as the pane lives.
    pub async fn write_backlog(&self, master: &AsyncFd<OwnedFd>) {
        loop {
            self.backed_up.notified().await;
            while self.state.lock().wants_writing() {
                let Ok(mut ready) = master.writable().await else { return };
                if ready.ready().is_write_closed() {
                    return self.close();
                }
                if self.state.lock().write(master.as_fd()) {
                    self.moved.notify_waiters();
                } else {
                    ready.clear_ready();
                }
                tokio::task::yield_now().await;
            }
        }
    }

    /// Makes senders wait, and returns what is still queued.
    pub fn freeze(&self) -> Vec<u8> {
        let mut state = self.state.lock();
        (state.frozen, state.handed_over) = (true, !state.bytes.is_empty());
        state.bytes.clone().into()
    }

    /// Goes on after `freeze`, with `unsent` in place of the queue if another process has had it.
    pub fn thaw(&self, unsent: Option<Vec<u8>>) {
        let mut state = self.state.lock();
        (state.frozen, state.handed_over) = (false, false);
        if let Some(unsent) = unsent {
            state.bytes = unsent.into();
        }
        self.backed_up.notify_one();
        self.moved.notify_waiters();
    }

    pub fn close(&self) {
        *self.state.lock() = State { closed: true, ..State::default() };
        self.moved.notify_waiters();
    }
}

impl State {
    fn wants_writing(&self) -> bool {
        !self.bytes.is_empty() && !self.handed_over
    }

    /// Returns false if the PTY is full.
    fn write(&mut self, master: BorrowedFd) -> bool {
        if !self.wants_writing() {
            return true;
        }
        match rustix::io::write(master, self.bytes.as_slices().0) {
            Ok(0) | Err(Errno::AGAIN) => return false,
            Ok(written) => _ = self.bytes.drain(..written),
            Err(Errno::INTR) => {}
            // Nobody is left to read it.
            Err(_) => self.bytes.clear(),
        }
        if self.bytes.is_empty() {
            (self.bytes, self.reply_bytes) = Default::default();
        }
        true
    }
}

/// About how many bytes an event takes.
pub fn size(input: &pb::Input) -> usize {
    match &input.kind {
        Some(Kind::Paste(text)) => text.len(),
        Some(Kind::Raw(bytes)) => bytes.len(),
        Some(Kind::Key(key)) => 16 + key.text.len() + key.original.len(),
        _ => 16,
    }
}

/// Whether the event is someone acting on the program, rather than pointing or looking at it.
pub fn is_action(input: &pb::Input) -> bool {
    match &input.kind {
        Some(Kind::Key(key)) => key.action() != pb::KeyAction::Release,
        Some(Kind::Mouse(mouse)) => mouse.action() != pb::MouseAction::Move,
        Some(Kind::Paste(_) | Kind::Raw(_)) => true,
        Some(Kind::Focus(_)) | None => false,
    }
}

/// The line that scripts have typed so far.
#[derive(Default)]
pub struct Typed(String);

impl Typed {
    /// Follows `inputs`, and returns the command if they end one.
    pub fn follow(&mut self, inputs: &[pb::Input]) -> Option<String> {
        for kind in inputs.iter().flat_map(|input| &input.kind) {
            match kind {
                Kind::Paste(text) => self.add(text),
                Kind::Raw(bytes) => self.add(&String::from_utf8_lossy(bytes)),
                Kind::Key(key) => match key.code {
                    Some(Code::Named(named)) if named == NamedKey::Enter as i32 => self.0.push('\n'),
                    Some(Code::Named(named)) if named == NamedKey::Backspace as i32 => _ = self.0.pop(),
                    Some(Code::Character(c)) if key.modifiers & !keys::SHIFT == 0 => {
                        self.0.extend(char::from_u32(if key.shifted == 0 { c } else { key.shifted }));
                    }
                    // Any other key may have changed the line in a way that we cannot follow.
                    _ => self.0.truncate(self.0.rfind(['\r', '\n']).map_or(0, |end| end + 1)),
                },
                Kind::Mouse(_) | Kind::Focus(_) => {}
            }
        }
        let rest = self.0.split_off(self.0.rfind(['\r', '\n'])? + 1);
        Some(std::mem::replace(&mut self.0, rest)).filter(|command| !command.trim().is_empty())
    }

    fn add(&mut self, text: &str) {
        self.0.push_str(&text[text.ceil_char_boundary(text.len().saturating_sub(MAX_TYPED_BYTES))..]);
        self.0.drain(..self.0.ceil_char_boundary(self.0.len().saturating_sub(MAX_TYPED_BYTES)));
    }
}
