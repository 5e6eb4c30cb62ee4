//! The handle that the server holds for each pane.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use herdr_proto::v1::{self as pb, NamedKey, ReadFormat, ReadSource};
use herdr_proto::{Error, Result};
use herdr_terminal::{Resumed, Signal, Size, Store, Terminal, Text};
use parking_lot::{Mutex, MutexGuard};
use rustix::termios::{Winsize, tcsetwinsize};
use tokio::io::unix::AsyncFd;
use tokio::sync::{Notify, watch};
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_stream::Stream;

use crate::input::{self, InputQueue, Typed};
use crate::reader::{Pause, Reader, guarded};
use crate::waits::{self, Waits};
use crate::{Activity, PtyOptions, frames, off_thread_unless, upkeep};

/// How long a synchronized update may keep the screen from being shown.
const MAX_UPDATE: Duration = Duration::from_secs(1);
/// How long a program sees the wrong width, when that is to make it repaint.
const REPAINT_NUDGE: Duration = Duration::from_millis(100);
/// Bounds `drain`, in case a process that was left behind keeps writing.
const MAX_DRAIN_TURNS: usize = 4096;
/// The most input from viewers that is kept back during a turn.
const MAX_DEFERRED_BYTES: usize = 8 << 20;

/// Locks are taken in this order: `reader`, `terminal`, then any other.
pub struct Pty {
    master: AsyncFd<OwnedFd>,
    memory: OwnedFd,
    history_limit: usize,
    reader: Mutex<Reader>,
    terminal: Mutex<Terminal>,
    input: InputQueue,
    /// Held by whoever may send next.
    senders: tokio::sync::Mutex<Typed>,
    /// Viewers' input and its size, while someone has an `InputTurn`.
    deferred: Mutex<Option<(Vec<pb::Input>, usize)>>,
    activity: watch::Sender<Activity>,
    on_signal: Box<dyn Fn(Signal) + Send + Sync>,
    pub(crate) waits: Waits,
    pub(crate) needs_upkeep: Notify,
    thawed: Notify,
    /// `close` has been called.
    pub(crate) ended: AtomicBool,
    tasks: Mutex<Vec<AbortHandle>>,
}

impl Pty {
    /// Starts the pane's tasks, which run until [`Self::close`].
    pub fn start(
        options: PtyOptions,
        on_signal: impl Fn(Signal) + Send + Sync + 'static,
    ) -> io::Result<Arc<Self>> {
        let PtyOptions { master, store: memory, size, history_limit } = options;
        rustix::io::ioctl_fionbio(&master, true)?;
        let (terminal, resumed) = open_terminal(memory.as_fd(), size, history_limit);
        let pty = Arc::new(Self {
            // SAFETY: an `OwnedFd` stays open, and the same, until the `AsyncFd` drops it.
            master: unsafe { AsyncFd::register(master) }?,
            memory,
            history_limit,
            reader: Mutex::default(),
            terminal: Mutex::new(terminal),
            input: InputQueue::default(),
            senders: Default::default(),
            deferred: Mutex::default(),
            activity: watch::Sender::default(),
            on_signal: Box::new(on_signal),
            waits: Waits::default(),
            needs_upkeep: Notify::new(),
            thawed: Notify::new(),
            ended: AtomicBool::new(false),
            tasks: Mutex::default(),
        });
        pty.resize(size);
        pty.input.thaw(Some(resumed.unsent));
        let [reading, writing, keeping] = [(); 3].map(|()| pty.clone());
        *pty.tasks.lock() = vec![
            tokio::spawn(async move { reading.read_output(resumed.behind).await }).abort_handle(),
            tokio::spawn(async move { writing.input.write_backlog(&writing.master).await }).abort_handle(),
            tokio::spawn(async move { upkeep::run(&keeping).await }).abort_handle(),
        ];
        Ok(pty)
    }

    /// Never hold this across an `await` or another call on the `Pty`.
    pub fn terminal(&self) -> MutexGuard<'_, Terminal> {
        self.terminal.lock()
    }

    pub fn master(&self) -> BorrowedFd<'_> {
        self.master.as_fd()
    }

    pub fn store(&self) -> BorrowedFd<'_> {
        self.memory.as_fd()
    }

    pub fn activity(&self) -> watch::Receiver<Activity> {
        self.activity.subscribe()
    }

    /// Resizes the screen and tells the program. A size with no cells is ignored.
    pub fn resize(&self, size: Size) {
        let mut terminal = self.terminal();
        let before = terminal.size();
        guarded(&mut terminal, |terminal| terminal.resize(size));
        self.tell_size(&terminal, 0);
        if terminal.size() != before {
            drop(terminal);
            self.publish();
        }
    }

    pub fn set_host(&self, host: &pb::HostTerminal) {
        let mut terminal = self.terminal();
        terminal.set_host(host);
        self.tell_size(&terminal, 0);
        self.input.push_replies(terminal.take_replies(), self.master());
    }

    /// Shows `text`, in a terminal's own bytes, as if the program had written it.
    pub fn preload(&self, text: impl AsRef<[u8]>) {
        guarded(&mut self.terminal(), |terminal| {
            terminal.feed(text.as_ref());
            _ = (terminal.take_replies(), terminal.take_signals());
        });
        self.publish();
    }

    /// Saves a little state where it outlives the server, at once and without touching the disk.
    pub fn keep_note(&self, note: &[u8]) {
        self.terminal().keep_memo(note);
    }

    /// The last note, even if an earlier server kept it.
    pub fn kept_note(&self) -> Vec<u8> {
        self.terminal().memo().to_vec()
    }

    /// Queues `inputs` whole and in order, once the program has read most of what came before.
    pub async fn send(&self, inputs: Vec<pb::Input>) -> Result<()> {
        let _claim = self.input.claim(&inputs)?;
        self.send_in_turn(&inputs, &mut *self.senders.lock().await).await
    }

    /// Pastes a command line and presses Enter.
    pub async fn run(&self, text: impl Into<String>) -> Result<()> {
        self.send(vec![pb::Input::paste(text), pb::Key::named(NamedKey::Enter).into()]).await
    }

    /// Queues a viewer's input without waiting. During an [`InputTurn`], it follows the turn.
    pub fn try_send(&self, inputs: Vec<pb::Input>) -> Result<()> {
        self.input.claim(&inputs)?;
        if let Some((deferred, size)) = &mut *self.deferred.lock() {
            let total = *size + inputs.iter().map(input::size).sum::<usize>();
            if total > MAX_DEFERRED_BYTES {
                return Err(Error::limit(
                    "the pane is taking a prompt, and too much input is waiting behind it",
                ));
            }
            deferred.extend(inputs);
            *size = total;
            return Ok(());
        }
        self.enqueue(&inputs);
        Ok(())
    }

    /// Waits for the sole right to type into the pane. Answers to queries still pass.
    pub async fn lock_input(&self) -> InputTurn<'_> {
        let typed = self.senders.lock().await;
        *self.deferred.lock() = Some(Default::default());
        InputTurn { pty: self, typed: tokio::sync::Mutex::new(typed) }
    }

    /// The screen now, and then its changes as fast as the reader takes them, until the pane is closed.
    pub fn frames(self: &Arc<Self>) -> impl Stream<Item = pb::ScreenFrame> + Send + use<> {
        frames::follow(self.clone())
    }

    /// The program's bytes from now on. A reader that falls behind misses some, and is told.
    pub fn raw_output(&self) -> impl Stream<Item = pb::WatchOutputResponse> + Send + use<> {
        self.reader.lock().listeners.watch()
    }

    /// Every byte from now on. The pane waits for a reader that falls behind.
    pub fn whole_output(&self) -> impl Stream<Item = Vec<u8>> + Send + use<> {
        self.reader.lock().listeners.collect()
    }

    pub async fn read(&self, source: ReadSource, format: ReadFormat, lines: Option<u32>) -> Text {
        let transcript = self.terminal().transcript(source);
        off_thread_unless(transcript.is_quick_to_read(lines), move || transcript.read(source, format, lines))
            .await
    }

    pub async fn rows(&self, start: u64, count: u32) -> pb::ReadRowsResponse {
        let transcript = self.terminal().transcript(ReadSource::Recent);
        off_thread_unless(false, move || transcript.rows(start, count)).await
    }

    pub async fn search(&self, request: &pb::SearchPaneRequest) -> Result<pb::SearchPaneResponse> {
        let (transcript, request) = (self.terminal().transcript(ReadSource::Recent), request.clone());
        off_thread_unless(false, move || transcript.search(&request)).await
    }

    /// The first line that matches. Fails with `timeout`, or with `pane_closed`.
    pub async fn wait_for_output(&self, request: &pb::WaitForOutputRequest) -> Result<String> {
        waits::wait(self, request).await
    }

    /// Reads what an exited program left in the PTY, and ends output there.
    pub async fn drain(&self) {
        for _ in 0..MAX_DRAIN_TURNS {
            if self.activity.borrow().closed || self.read_turn(true) != Pause::Yielding {
                break;
            }
            tokio::task::yield_now().await;
        }
        self.end_output();
    }

    /// Ends the pane's tasks, streams and waits. Its text can still be read.
    pub fn close(&self) {
        self.tasks.lock().drain(..).for_each(|task| task.abort());
        self.ended.store(true, Relaxed);
        self.end_output();
    }

    /// Stops reading and writes an exact checkpoint, so that another server can go on from here.
    pub fn freeze(&self) {
        let mut reader = self.reader.lock();
        reader.frozen = true;
        reader.flush(&mut self.terminal());
        drop(reader);
        self.publish();
        let unsent = self.input.freeze();
        self.terminal().freeze(&unsent);
    }

    /// Goes on after [`Self::freeze`], from wherever another server has got to in the meantime.
    pub fn thaw(&self) {
        let (mut reader, mut terminal) = (self.reader.lock(), self.terminal());
        let mut unsent = None;
        if !terminal.thaw() {
            let (size, host) = (terminal.size(), terminal.host().clone());
            let resumed;
            (*terminal, resumed) = open_terminal(self.store(), size, self.history_limit);
            terminal.resize(size);
            terminal.set_host(&host);
            unsent = Some(resumed.unsent);
        }
        self.input.thaw(unsent);
        reader.frozen = false;
        drop((terminal, reader));
        self.thawed.notify_one();
        self.publish();
    }

    async fn read_output(&self, behind: bool) {
        if behind && self.terminal().repaints_on_resize() {
            self.tell_size(&self.terminal(), 1);
            sleep(REPAINT_NUDGE).await;
            self.tell_size(&self.terminal(), 0);
        }
        let mut give_up = None;
        while !self.activity.borrow().closed {
            let ready = match give_up {
                None => Ok(self.master.readable().await),
                Some(deadline) => timeout_at(deadline, self.master.readable()).await,
            };
            let pause = match ready {
                Ok(Ok(mut ready)) => {
                    let pause = self.read_turn(false);
                    if pause == Pause::Drained {
                        ready.clear_ready();
                    }
                    pause
                }
                Ok(Err(_)) => return,
                Err(_) => Pause::Drained,
            };
            let mid_update = self.terminal().mid_update();
            give_up = mid_update.then(|| give_up.unwrap_or_else(|| Instant::now() + MAX_UPDATE));
            if give_up.take_if(|deadline| *deadline <= Instant::now()).is_some() {
                self.terminal().end_update();
                self.publish();
            }
            match pause {
                Pause::Drained => {}
                Pause::Yielding => tokio::task::yield_now().await,
                Pause::Frozen => self.thawed.notified().await,
                Pause::HungUp => self.end_output(),
            }
            let catching_up = self.reader.lock().listeners.catching_up();
            if let Some(catching_up) = catching_up {
                catching_up.await;
            }
        }
    }

    fn read_turn(&self, thorough: bool) -> Pause {
        let (mut reader, mut terminal) = (self.reader.lock(), self.terminal());
        let before = terminal.revision();
        let pause = reader.turn(self.master(), &mut terminal, thorough);
        let changed = terminal.revision() != before;
        drop((terminal, reader));
        if changed {
            self.publish();
        }
        pause
    }

    /// Tells everyone what the terminal has just done.
    pub(crate) fn publish(&self) {
        let mut terminal = self.terminal();
        self.input.push_replies(terminal.take_replies(), self.master());
        self.waits.check(&mut terminal);
        let (signals, mid_update) = (terminal.take_signals(), terminal.mid_update());
        drop(terminal);
        signals.into_iter().for_each(&self.on_signal);
        self.needs_upkeep.notify_one();
        if !mid_update {
            self.activity.send_modify(|activity| activity.output += 1);
        }
    }

    fn end_output(&self) {
        let (mut reader, mut terminal) = (self.reader.lock(), self.terminal());
        reader.flush(&mut terminal);
        reader.listeners.close();
        terminal.end_update();
        drop((terminal, reader));
        self.publish();
        self.input.close();
        self.activity.send_modify(|activity| activity.closed = true);
    }

    /// How much has been read since the last call, unless the pane is frozen.
    pub(crate) fn take_recent_bytes(&self) -> Option<usize> {
        let mut reader = self.reader.lock();
        (!reader.frozen).then(|| std::mem::take(&mut reader.recent_bytes))
    }

    /// Gives the PTY the screen's size, less `narrower` columns.
    fn tell_size(&self, terminal: &Terminal, narrower: u16) {
        let (Size { cols, rows }, (width, height)) = (terminal.size(), terminal.cell_pixels());
        let pixels = |cells: u16, each: usize| cells.saturating_mul(each as u16);
        let (ws_xpixel, ws_ypixel) = (pixels(cols, width), pixels(rows, height));
        // It fails only once the other end has gone.
        _ = tcsetwinsize(
            self.master(),
            Winsize { ws_row: rows, ws_col: cols - narrower, ws_xpixel, ws_ypixel },
        );
    }

    async fn send_in_turn(&self, inputs: &[pb::Input], typed: &mut Typed) -> Result<()> {
        self.input.room().await?;
        let command = typed.follow(inputs);
        command.iter().for_each(|command| self.terminal().begin_command(command));
        self.enqueue(inputs);
        if command.is_some() {
            // A wait that is repeated after a crash must know where the command's output begins.
            self.terminal().checkpoint();
        }
        Ok(())
    }

    fn enqueue(&self, inputs: &[pb::Input]) {
        let (terminal, mut bytes) = (self.terminal(), Vec::new());
        inputs.iter().for_each(|input| terminal.encode(input, &mut bytes));
        drop(terminal);
        let acted = !bytes.is_empty() && inputs.iter().any(input::is_action);
        self.input.push(bytes, self.master());
        if acted {
            self.activity.send_modify(|activity| activity.input += 1);
        }
    }
}

fn open_terminal(memory: BorrowedFd, size: Size, history_limit: usize) -> (Terminal, Resumed) {
    let store = Store::open(memory, history_limit).unwrap_or_else(|error| {
        tracing::warn!(%error, "a pane's screen will not outlive the server: no shared memory");
        Store::default()
    });
    let (mut terminal, resumed) = Terminal::open(store, size, history_limit);
    terminal.set_hostname(herdr_os::hostname());
    (terminal, resumed)
}

/// The sole right to type into a pane, until this is dropped.
pub struct InputTurn<'a> {
    pty: &'a Pty,
    typed: tokio::sync::Mutex<tokio::sync::MutexGuard<'a, Typed>>,
}

impl InputTurn<'_> {
    /// As [`Pty::send`].
    pub async fn send(&self, inputs: Vec<pb::Input>) -> Result<()> {
        let _claim = self.pty.input.claim(&inputs)?;
        self.pty.send_in_turn(&inputs, &mut **self.typed.lock().await).await
    }
}

impl Drop for InputTurn<'_> {
    fn drop(&mut self) {
        let (deferred, _) = self.pty.deferred.lock().take().unwrap_or_default();
        self.pty.enqueue(&deferred);
    }
}
