//! The keeper's one loop: it sleeps until a server speaks, a signal comes or a deadline passes.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use herdr_proto::{Error, Result};
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, WaitOptions, getpid, getppid, wait};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use crate::channel::{SharedFd, sleep};
use crate::claim::claim;
use crate::link::{Inheritance, channel_on_stdin};
use crate::panes::Panes;
use crate::servers::{Backoff, Death, Server};
use crate::wire::{Exit, Message, SessionFacts, VERSION};

/// Set for a keeper that a server starts in place of a dead one.
pub const REPLACEMENT: &str = "HERDR_REPLACEMENT_KEEPER";

const SUCCESSOR_PATIENCE: Duration = Duration::from_secs(10);
const STOP_PATIENCE: Duration = Duration::from_secs(4);

pub struct KeeperOptions {
    /// The session's directory.
    pub dir: PathBuf,
    pub socket: PathBuf,
    /// Starts a server, which calls [`crate::Keeper::inherit`].
    pub server_argv: Vec<String>,
}

/// Keeps a session until it is stopped. Call it before any thread or runtime is started.
///
/// Fails with `server_already_running` or `server_start_failed`.
pub fn run(options: KeeperOptions) -> Result<()> {
    let failed = |error: io::Error| Error::failed("server_start_failed", error);
    let supervisor = if std::env::var_os(REPLACEMENT).is_some() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::remove_var(REPLACEMENT) };
        Supervisor::replace()
    } else {
        let (lock, listener) = claim(&options.dir, &options.socket)?;
        Supervisor::begin(options, Arc::new(listener), Arc::new(lock))
    };
    supervisor.and_then(Supervisor::run).map_err(failed)
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Serving,
    /// Starting up for a hand-over, while the serving one waits.
    Successor,
}

struct Supervisor {
    facts: SessionFacts,
    /// The listening socket, the lock and the session's shared memory.
    session_fds: Vec<SharedFd>,
    panes: Panes,
    serving: Option<Server>,
    successor: Option<Server>,
    backoff: Backoff,
    restart_at: Option<Instant>,
    /// Whether any server has come up. Until then a death is a failure to start, not a crash.
    has_served: bool,
    stop_by: Option<Instant>,
    owes_stopped: bool,
}

impl Supervisor {
    fn new(facts: SessionFacts, session_fds: Vec<SharedFd>) -> Self {
        Self {
            facts: SessionFacts { version: VERSION, keeper_pid: std::process::id(), ..facts },
            session_fds,
            panes: Panes::default(),
            serving: None,
            successor: None,
            backoff: Backoff::default(),
            restart_at: None,
            has_served: false,
            stop_by: None,
            owes_stopped: false,
        }
    }

    fn begin(options: KeeperOptions, listener: SharedFd, lock: SharedFd) -> io::Result<Self> {
        // Once, instead of at every spawn.
        herdr_os::seal_inherited_descriptors();
        let KeeperOptions { socket, server_argv, .. } = options;
        let facts = SessionFacts {
            socket,
            server_argv,
            keeper_args: std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect(),
            pane_open_files: herdr_os::raise_open_files(),
            // SAFETY: the call takes no pointer. It gives 0, which rustix takes to be impossible, if the
            // session's leader is outside our pid namespace.
            detached: unsafe { libc::getsid(0) } == getpid().as_raw_nonzero().get(),
            ..SessionFacts::default()
        };
        // A path that is not UTF-8 fails here, once, rather than in every later message.
        serde_json::to_vec(&facts)?;
        let mut this = Self::new(facts, vec![listener, lock, Arc::new(herdr_os::unnamed_file()?)]);
        this.restart_at = Some(Instant::now());
        Ok(this)
    }

    /// Inherits the session from the server that started this process.
    fn replace() -> io::Result<Self> {
        let server_pid = getppid().ok_or(ErrorKind::NotFound)?;
        let mut channel = channel_on_stdin()?;
        let Inheritance { facts, session_fds, panes } = Inheritance::receive(&mut channel)?;
        let mut server = Server::new(server_pid, channel, facts.server_argv.clone());
        let mut this = Self::new(facts, session_fds.map(|fd| Arc::new(fd) as SharedFd).into());
        for pane in panes {
            let pid = Pid::from_raw(pane.pid as i32).ok_or(ErrorKind::InvalidData)?;
            this.panes.adopt(pane.terminal_id, pid, pane.master, pane.store);
        }
        this.panes.exits().for_each(|exit| server.send(&Message::Exited(exit), Vec::new()));
        server.ready = true;
        this.serving = Some(server);
        this.has_served = true;
        Ok(this)
    }

    fn run(mut self) -> io::Result<()> {
        let outcome = self.keep();
        self.stop();
        self.panes.escalate(Instant::now());
        outcome
    }

    fn keep(&mut self) -> io::Result<()> {
        let (mut signals, asked_to_stop) = catch_signals()?;
        // Without this, orphans merely go to init.
        let _ = herdr_os::adopt_orphans();
        loop {
            let _ = signals.read(&mut [0; 256]);
            if asked_to_stop.swap(false, Ordering::Relaxed) && self.stop_by.is_none() {
                // The server saves its state and then asks for the stop itself.
                self.serving.iter().for_each(|server| server.signal(Signal::TERM));
                self.stop_by = Some(Instant::now() + STOP_PATIENCE);
            }
            self.reap();
            self.listen_to(Role::Serving)?;
            self.listen_to(Role::Successor)?;
            self.meet_deadlines()?;
            if self.stop_by.is_some() && self.serving.is_none() && self.panes.deadline().is_none() {
                return Ok(());
            }
            let mut fds = vec![PollFd::new(&signals, PollFlags::IN)];
            fds.extend(self.serving.iter().chain(&self.successor).map(|server| server.channel.poll_fd()));
            fds.extend(self.panes.watches());
            sleep(&mut fds, self.deadline())?;
        }
    }

    fn server(&mut self, role: Role) -> &mut Option<Server> {
        match role {
            Role::Serving => &mut self.serving,
            Role::Successor => &mut self.successor,
        }
    }

    fn tell(&mut self, role: Role, message: &Message, fds: Vec<SharedFd>) {
        if let Some(server) = self.server(role) {
            server.send(message, fds);
        }
    }

    fn start(&mut self, role: Role, argv: Vec<String>) -> io::Result<()> {
        let mut server = Server::start(argv)?;
        let facts = SessionFacts {
            panes: self.panes.len(),
            server_argv: server.argv.clone(),
            successor: role == Role::Successor,
            ..self.facts.clone()
        };
        server.send(&Message::Session(facts), self.session_fds.clone());
        self.panes.inheritance().for_each(|(message, fds)| server.send(&message, fds));
        self.panes.exits().for_each(|exit| server.send(&Message::Exited(exit), Vec::new()));
        *self.server(role) = Some(server);
        Ok(())
    }

    fn reap(&mut self) {
        let mut exits: Vec<Exit> = self.panes.watched_exits();
        while let Ok(Some((pid, status))) = wait(WaitOptions::NOHANG) {
            match self.serving.iter_mut().chain(&mut self.successor).find(|server| server.pid == pid) {
                Some(server) => server.status = Some(status),
                None => exits.extend(self.panes.reaped(pid, status)),
            }
        }
        for message in exits.into_iter().map(Message::Exited) {
            self.tell(Role::Serving, &message, Vec::new());
            self.tell(Role::Successor, &message, Vec::new());
        }
    }

    fn listen_to(&mut self, role: Role) -> io::Result<()> {
        while let Some(server) = self.server(role) {
            server.channel.flush();
            match server.channel.receive() {
                Ok((message, _)) => self.obey(role, message),
                Err(error) if error.kind() == ErrorKind::WouldBlock && server.status.is_none() => break,
                Err(_) => self.lose(role)?,
            }
        }
        Ok(())
    }

    fn obey(&mut self, role: Role, message: Message) {
        match message {
            Message::Spawn(spawn) => {
                let (reply, fds) =
                    self.panes.spawn(&spawn, self.facts.pane_open_files).unwrap_or_else(|error| {
                        let (terminal_id, errno) = (spawn.terminal_id, error.raw_os_error());
                        (Message::SpawnFailed { terminal_id, errno, reason: error.to_string() }, Vec::new())
                    });
                self.tell(role, &reply, fds);
            }
            Message::Close { terminal_id } => self.panes.close(&terminal_id),
            Message::Ready => {
                if role == Role::Successor {
                    // The old server exits by itself, once it has answered its caller.
                    self.tell(Role::Serving, &Message::HandedOver { failure: None }, Vec::new());
                    self.serving = self.successor.take();
                    self.tell(Role::Serving, &Message::HandedOver { failure: None }, Vec::new());
                }
                if let Some(server) = &mut self.serving {
                    server.ready = true;
                    self.facts.server_argv = server.argv.clone();
                }
                self.has_served = true;
            }
            Message::HandOver { exe } => {
                let mut argv = self.facts.server_argv.clone();
                argv[0] = exe.to_string_lossy().into_owned();
                if let Err(error) = self.start(Role::Successor, argv) {
                    self.fail_hand_over(&format!("could not be started: {error}"));
                }
            }
            Message::Stop => {
                self.stop();
                self.owes_stopped = true;
            }
            _ => {}
        }
    }

    fn lose(&mut self, role: Role) -> io::Result<()> {
        let Some(death) = self.server(role).take().map(Server::finish) else { return Ok(()) };
        match role {
            Role::Successor if self.serving.is_some() => self.fail_hand_over(&death.cause),
            _ if self.stop_by.is_some() => self.stop(),
            _ if self.successor.is_some() => {}
            _ => self.plan_restart(&death)?,
        }
        Ok(())
    }

    fn plan_restart(&mut self, death: &Death) -> io::Result<()> {
        if !self.has_served && self.panes.len() == 0 {
            return Err(io::Error::other(format!("the server {} while starting", death.cause)));
        }
        let delay = self.backoff.delay_after(death);
        let _ = writeln!(io::stderr(), "herdr: the server {}; restarting it in {delay:?}", death.cause);
        self.restart_at = Some(Instant::now() + delay);
        Ok(())
    }

    fn fail_hand_over(&mut self, cause: &str) {
        let failure = Some(format!("the new server {cause}"));
        self.tell(Role::Serving, &Message::HandedOver { failure }, Vec::new());
    }

    /// Gives up the socket and ends every pane.
    fn stop(&mut self) {
        if !self.facts.socket.is_empty() {
            let _ = std::fs::remove_file(std::mem::take(&mut self.facts.socket));
        }
        self.successor.take().map(Server::finish);
        self.panes.close_all();
        self.stop_by.get_or_insert_with(|| Instant::now() + STOP_PATIENCE);
    }

    fn meet_deadlines(&mut self) -> io::Result<()> {
        let now = Instant::now();
        if let Some(stop_by) = self.stop_by {
            self.restart_at = None;
            if now >= stop_by || self.serving.is_none() {
                self.serving.take().map(Server::finish);
                self.stop();
            }
        }
        self.panes.escalate(now);
        if self.owes_stopped && self.panes.deadline().is_none() {
            self.owes_stopped = false;
            self.tell(Role::Serving, &Message::Stopped, Vec::new());
        }
        if let Some(late) = self.successor.take_if(|server| now >= server.started + SUCCESSOR_PATIENCE) {
            let death = late.finish();
            self.fail_hand_over(&format!("was not ready within {SUCCESSOR_PATIENCE:?}"));
            if self.serving.is_none() {
                self.plan_restart(&death)?;
            }
        }
        if self.restart_at.take_if(|at| now >= *at).is_some()
            && let Err(error) = self.start(Role::Serving, self.facts.server_argv.clone())
        {
            self.plan_restart(&Death { cause: format!("could not be run ({error})"), is_loop: true })?;
        }
        Ok(())
    }

    fn deadline(&self) -> Option<Instant> {
        let successor = self.successor.as_ref().map(|server| server.started + SUCCESSOR_PATIENCE);
        let stop = self.stop_by.filter(|_| self.serving.is_some());
        [self.panes.deadline(), self.restart_at, successor, stop].into_iter().flatten().min()
    }
}

/// A socket that becomes readable on any signal we care about, and a flag for those that mean stop.
fn catch_signals() -> io::Result<(UnixStream, Arc<AtomicBool>)> {
    let (signals, waker) = UnixStream::pair()?;
    signals.set_nonblocking(true)?;
    let asked_to_stop = Arc::new(AtomicBool::new(false));
    // SAFETY: no handler is installed. Servers inherit this, so past `ulimit -f` a write merely fails.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    for signal in [SIGTERM, SIGINT, SIGHUP, SIGCHLD] {
        // Under nohup, a hang-up is not meant for us.
        if signal == SIGHUP && is_ignored(signal) {
            continue;
        }
        if signal != SIGCHLD {
            signal_hook::flag::register(signal, asked_to_stop.clone())?;
        }
        signal_hook::low_level::pipe::register(signal, waker.try_clone()?)?;
    }
    Ok((signals, asked_to_stop))
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, the call only fills in `current`, for which zeroes are valid.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
