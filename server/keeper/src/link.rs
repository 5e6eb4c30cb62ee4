//! The server's end of its connection to the keeper.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use herdr_proto::{Error, Result};
use parking_lot::Mutex;
use rustix::process::{WaitOptions, waitpid};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::sync::{Notify, mpsc, oneshot, watch};

use crate::channel::{Channel, Received, SharedFd};
use crate::servers::start_peer;
use crate::supervisor::REPLACEMENT;
use crate::wire::{Exit, Message, SessionFacts, Spawn};

/// What panes must leave to connections, helpers and the state file.
const SPARE_DESCRIPTORS: u64 = 48;

/// A running pane process.
#[derive(Debug)]
pub struct KeptPane<Fd = OwnedFd> {
    pub terminal_id: String,
    pub pid: u32,
    pub master: Fd,
    /// Shared memory that outlives this server; empty for a new pane.
    pub store: Fd,
}

/// What a server starts with.
pub struct Inherited {
    /// Already non-blocking.
    pub listener: UnixListener,
    /// Close those that the saved state does not know.
    pub panes: Vec<KeptPane>,
    /// Answer each with [`Keeper::close`]; until then it is repeated to every later server.
    pub exits: mpsc::UnboundedReceiver<Exit>,
    /// An unnamed file for the whole session that outlives this server; empty for the first one.
    pub store: OwnedFd,
}

/// A session as it passes from a keeper to a new server, or from a server to a new keeper.
pub(crate) struct Inheritance {
    pub facts: SessionFacts,
    pub session_fds: [OwnedFd; 3],
    pub panes: Vec<KeptPane>,
}

impl Inheritance {
    pub fn receive(channel: &mut Channel) -> io::Result<Self> {
        let incomplete = || io::Error::other("the session's descriptors did not all arrive");
        let (Message::Session(facts), fds) = channel.wait()? else { return Err(incomplete()) };
        let session_fds = fds.try_into().map_err(|_| incomplete())?;
        let mut panes = Vec::new();
        while panes.len() < facts.panes {
            if let (Message::Pane { terminal_id, pid }, fds) = channel.wait()? {
                let [master, store] = fds.try_into().map_err(|_| incomplete())?;
                panes.push(KeptPane { terminal_id, pid, master, store });
            }
        }
        Ok(Self { facts, session_fds, panes })
    }
}

/// Takes the channel that our parent gave us as stdin, so that no child of ours inherits it.
pub(crate) fn channel_on_stdin() -> io::Result<Channel> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.local_addr().map_err(|_| io::Error::other("only `herdr server` can start this process"))?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Channel::new(socket)
}

/// The server's handle on its keeper. Clones share one connection.
#[derive(Clone)]
pub struct Keeper(Arc<Link>);

struct Link {
    state: Mutex<State>,
    session_fds: Vec<SharedFd>,
    exits: mpsc::UnboundedSender<Exit>,
    /// The keeper's pid, while it lives.
    pid: watch::Sender<Option<u32>>,
    has_unsent: Notify,
}

struct State {
    channel: Channel,
    facts: SessionFacts,
    spawns: HashMap<String, oneshot::Sender<Result<KeptPane>>>,
    stops: Vec<oneshot::Sender<()>>,
}

impl Keeper {
    /// Receives the session from the keeper that started this process. Needs a tokio runtime.
    pub fn inherit() -> Result<(Self, Inherited)> {
        Self::try_inherit().map_err(|error| Error::failed("server_start_failed", error))
    }

    fn try_inherit() -> io::Result<(Self, Inherited)> {
        let mut channel = channel_on_stdin()?;
        let Inheritance { facts, session_fds, panes } = Inheritance::receive(&mut channel)?;
        let listener = UnixListener::from(session_fds[0].try_clone()?);
        listener.set_nonblocking(true)?;
        let store = session_fds[2].try_clone()?;
        let (exit_sender, exits) = mpsc::unbounded_channel();
        let readiness = readiness_of(&channel)?;
        let link = Arc::new(Link {
            pid: watch::Sender::new(Some(facts.keeper_pid)),
            state: Mutex::new(State { channel, facts, spawns: HashMap::new(), stops: Vec::new() }),
            session_fds: session_fds.map(|fd| Arc::new(fd) as SharedFd).into(),
            exits: exit_sender,
            has_unsent: Notify::new(),
        });
        tokio::spawn(link.clone().exchange(readiness));
        Ok((Self(link), Inherited { listener, panes, exits, store }))
    }

    /// Says that this server has taken up the session. Its death is a crash from here on, not a
    /// failure to start, and in a hand-over the old server retires.
    pub fn ready(&self) -> Result<()> {
        if self.0.state.lock().facts.successor {
            // Were the keeper to die now, the old server would carry on, and so this one must not.
            return self.0.await_hand_over(&Message::Ready);
        }
        self.0.send(&Message::Ready).map_err(|error| Error::failed("server_start_failed", error))
    }

    /// The keeper's process, unless it has died and not been replaced yet.
    pub fn pid(&self) -> Option<u32> {
        *self.0.pid.borrow()
    }

    /// Whether the session was started in the background.
    pub fn is_detached(&self) -> bool {
        self.0.state.lock().facts.detached
    }

    /// The path that this server was started from, whatever lies there now.
    pub fn server_exe(&self) -> PathBuf {
        self.0.state.lock().facts.server_argv.first().map_or_default(PathBuf::from)
    }

    /// Starts a pane's process. Fails with `limit_exceeded` or `spawn_failed`.
    pub async fn spawn(&self, spawn: Spawn) -> Result<KeptPane> {
        let what = format!(
            "cannot start {} in {}",
            spawn.argv.first().map_or("", String::as_str),
            spawn.cwd.display()
        );
        let explain = |error: Error| Error { message: format!("{what}: {error}"), ..error };
        self.await_keeper().await.map_err(explain)?;
        let (sender, reply) = oneshot::channel();
        let terminal_id = spawn.terminal_id.clone();
        self.0.send(&Message::Spawn(spawn)).map_err(|error| explain(Error::failed("spawn_failed", error)))?;
        self.0.state.lock().spawns.insert(terminal_id, sender);
        reply.await.unwrap_or_else(|_| Err(keeper_gone())).map_err(explain)
    }

    /// Ends a pane's processes (HUP, then TERM, then KILL), and releases its terminal and memory.
    pub fn close(&self, terminal_id: &str) {
        let _ = self.0.send(&Message::Close { terminal_id: terminal_id.to_owned() });
    }

    /// Removes the socket and ends every pane. The keeper exits when this process does.
    pub async fn stop(&self) {
        if self.await_keeper().await.is_ok() && self.0.send(&Message::Stop).is_ok() {
            let (sender, stopped) = oneshot::channel();
            self.0.state.lock().stops.push(sender);
            let _ = stopped.await;
        }
    }

    /// Has the keeper start `exe` on this session, and blocks the thread until that server is ready, so
    /// that nothing here changes meanwhile. After success this process must touch no pane, and exit.
    pub fn hand_over(&self, exe: &Path) -> Result<()> {
        self.0.await_hand_over(&Message::HandOver { exe: exe.to_owned() })
    }

    /// Resolves once the keeper has died.
    pub async fn lost(&self) {
        let _ = self.0.pid.subscribe().wait_for(Option::is_none).await;
    }

    /// Starts a keeper in place of a dead one, and gives it the session.
    pub fn replace(&self, panes: Vec<KeptPane<SharedFd>>) -> io::Result<()> {
        let mut command = Command::new(self.server_exe());
        command.args(&self.0.state.lock().facts.keeper_args).env(REPLACEMENT, "1");
        let (pid, mut channel) = start_peer(&mut command)?;
        let readiness = readiness_of(&channel)?;
        let mut state = self.0.state.lock();
        let facts = SessionFacts { panes: panes.len(), ..state.facts.clone() };
        channel.send(&Message::Session(facts), self.0.session_fds.clone())?;
        for KeptPane { terminal_id, pid, master, store } in panes {
            channel.send(&Message::Pane { terminal_id, pid }, vec![master, store])?;
        }
        state.channel = channel;
        self.0.pid.send_replace(Some(pid.as_raw_pid() as u32));
        let exchange = self.0.clone().exchange(readiness);
        tokio::spawn(async move {
            exchange.await;
            tokio::task::spawn_blocking(move || waitpid(Some(pid), WaitOptions::empty()));
        });
        Ok(())
    }

    async fn await_keeper(&self) -> Result<()> {
        let mut pid = self.0.pid.subscribe();
        let replaced = tokio::time::timeout(std::time::Duration::from_secs(3), pid.wait_for(Option::is_some));
        replaced.await.map(drop).map_err(|_| keeper_gone())
    }
}

impl Link {
    fn send(&self, message: &Message) -> io::Result<()> {
        let channel = &mut self.state.lock().channel;
        channel.send(message, Vec::new())?;
        if channel.has_unsent() {
            self.has_unsent.notify_one();
        }
        Ok(())
    }

    /// Sends a message, and blocks until the keeper says how the hand-over went.
    fn await_hand_over(&self, message: &Message) -> Result<()> {
        let failed = |cause: &dyn std::fmt::Display| Error::failed("handoff_failed", cause);
        let mut state = self.state.lock();
        state.channel.send(message, Vec::new()).map_err(|error| failed(&error))?;
        loop {
            match state.channel.wait().map_err(|_| failed(&keeper_gone()))? {
                (Message::HandedOver { failure }, _) => {
                    return failure.map_or(Ok(()), |cause| Err(failed(&cause)));
                }
                other => self.dispatch(&mut state, other),
            }
        }
    }

    /// Moves messages both ways until the keeper is gone.
    async fn exchange(self: Arc<Self>, readiness: AsyncFd<OwnedFd>) {
        while let Ok(has_unsent) = self.exchange_now() {
            let interest =
                if has_unsent { Interest::READABLE | Interest::WRITABLE } else { Interest::READABLE };
            tokio::select! {
                ready = readiness.ready(interest) => match ready {
                    Ok(mut ready) => ready.clear_ready(),
                    Err(_) => break,
                },
                () = self.has_unsent.notified() => {}
            }
        }
        let mut state = self.state.lock();
        state.spawns.clear();
        state.stops.clear();
        self.pid.send_replace(None);
    }

    /// Returns whether anything is left to send.
    fn exchange_now(&self) -> io::Result<bool> {
        let mut state = self.state.lock();
        state.channel.flush();
        loop {
            match state.channel.receive() {
                Ok(received) => self.dispatch(&mut state, received),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(state.channel.has_unsent()),
                Err(error) => return Err(error),
            }
        }
    }

    fn dispatch(&self, state: &mut State, (message, fds): Received) {
        match message {
            Message::Pane { terminal_id, pid } => {
                let fds = <[OwnedFd; 2]>::try_from(fds).ok();
                let pane = fds
                    .filter(|[_, store]| herdr_os::descriptors_left_after(store) >= SPARE_DESCRIPTORS)
                    .map(|[master, store]| KeptPane { terminal_id: terminal_id.clone(), pid, master, store })
                    .ok_or_else(|| Error::limit("too many open files; close panes or raise `ulimit -Hn`"));
                let arrived = pane.is_ok();
                let wanted =
                    state.spawns.remove(&terminal_id).is_some_and(|caller| caller.send(pane).is_ok());
                if !(arrived && wanted) {
                    let _ = state.channel.send(&Message::Close { terminal_id }, Vec::new());
                }
            }
            Message::SpawnFailed { terminal_id, errno, reason } => {
                let error = match errno {
                    Some(libc::EMFILE | libc::ENFILE | libc::ENOSPC | libc::EAGAIN | libc::E2BIG) => {
                        Error::limit(reason)
                    }
                    _ => Error::failed("spawn_failed", reason),
                };
                state.spawns.remove(&terminal_id).map(|caller| caller.send(Err(error)));
            }
            Message::Exited(exit) => drop(self.exits.send(exit)),
            Message::Stopped => state.stops.clear(),
            _ => {}
        }
    }
}

fn readiness_of(channel: &Channel) -> io::Result<AsyncFd<OwnedFd>> {
    // SAFETY: the descriptor is owned, so it stays open and the same for as long as it is registered.
    Ok(unsafe { AsyncFd::register(channel.as_fd().try_clone_to_owned()?) }?)
}

fn keeper_gone() -> Error {
    Error::failed("keeper_lost", "the keeper process has died")
}
