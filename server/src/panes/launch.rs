//! Starts processes through the keeper and puts a terminal on each.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use herdr_keeper::{Exit, Keeper, KeptPane, Spawn};
use herdr_proto::{Error, Result};
use herdr_pty::{Pty, PtyOptions};
use herdr_sdk::config::{Config, ShellMode};
use herdr_sdk::paths::Session;
use herdr_terminal::{Signal, Size};
use parking_lot::Mutex;
use tokio::sync::{Notify, RwLock, mpsc, watch};

use super::environment::SessionEnv;
use crate::hub::Hub;
use crate::mux::{Pane, TerminalId};

/// How a process ended: its exit code, unless that was lost with the keeper.
pub type ExitCode = Option<i32>;

#[derive(Clone)]
pub struct Launch {
    /// What the keeper knows the process by.
    pub key: String,
    /// Empty for the user's shell.
    pub argv: Vec<String>,
    pub cwd: PathBuf,
    /// Later entries win.
    pub env: Vec<(String, String)>,
    pub size: Size,
    /// Shown before the process's own output.
    pub notice: Option<String>,
}

impl Launch {
    pub fn shell_for(pane: &Pane, size: Size) -> Self {
        let env = [
            ("HERDR_WORKSPACE_ID", pane.tab.workspace.to_string()),
            ("HERDR_TAB_ID", pane.tab.to_string()),
            ("HERDR_PANE_ID", pane.id.to_string()),
        ];
        let env = env.map(|(name, value)| (name.to_owned(), value)).into();
        Self {
            key: pane.terminal.to_string(),
            argv: Vec::new(),
            cwd: pane.cwd.clone(),
            env,
            size,
            notice: None,
        }
    }
}

#[derive(Clone)]
pub struct Process {
    pub key: Arc<str>,
    pub pid: u32,
    pub pty: Arc<Pty>,
    pub size: Size,
    exit: watch::Receiver<Option<ExitCode>>,
}

impl Process {
    pub fn resize(&mut self, size: Size) {
        if std::mem::replace(&mut self.size, size) != size {
            self.pty.resize(size);
        }
    }

    pub fn has_exited(&self) -> bool {
        self.exit.borrow().is_some()
    }

    /// Resolves when the process has ended, or has been told to.
    pub async fn exited(&self) -> ExitCode {
        self.exit.clone().wait_for(Option::is_some).await.ok().and_then(|exit| exit.flatten())
    }
}

/// A process that belongs to nothing yet. Dropping it, as a cancelled call does, ends it.
pub struct Started {
    process: Process,
    signals: mpsc::UnboundedReceiver<Signal>,
    unclaimed: Unclaimed,
}

impl Started {
    pub fn keep(mut self) -> (Process, mpsc::UnboundedReceiver<Signal>) {
        self.unclaimed.0 = None;
        (self.process, self.signals)
    }
}

struct Unclaimed(Option<(Arc<Hub>, String)>);

impl Drop for Unclaimed {
    fn drop(&mut self) {
        if let Some((hub, key)) = self.0.take() {
            hub.launcher.end(&key);
        }
    }
}

pub struct Launcher {
    pub keeper: Keeper,
    pub session_env: SessionEnv,
    /// Some pane whose process ended has closed, or has got its shell.
    pub exit_finished: Notify,
    running: Mutex<HashMap<String, Running>>,
    /// Shared by every start that is under way.
    starting: RwLock<()>,
    last_terminal: Mutex<u64>,
}

#[derive(Default)]
struct Running {
    exit: watch::Sender<Option<ExitCode>>,
    /// Its pid and terminal, once it has started.
    started: Option<(u32, Arc<Pty>)>,
}

impl Launcher {
    pub fn new(keeper: Keeper, session: &Session) -> Self {
        Self {
            session_env: SessionEnv::new(session, &keeper.server_exe()),
            keeper,
            exit_finished: Notify::new(),
            running: Mutex::default(),
            starting: RwLock::default(),
            last_terminal: Mutex::new(0),
        }
    }

    /// Made from the time, so that ids differ between sessions and hosts too.
    pub fn next_terminal_id(&self) -> TerminalId {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let mut last = self.last_terminal.lock();
        *last = now.max(*last + 1);
        TerminalId(*last)
    }

    pub async fn start(&self, hub: &Arc<Hub>, launch: Launch) -> Result<Started> {
        let Launch { key, argv, cwd, env: own_env, size, notice } = launch;
        let (argv, login) = if argv.is_empty() { shell(&hub.config()) } else { (argv, false) };
        let env = self.session_env.around(own_env);

        let _starting = self.starting.read().await;
        self.running.lock().insert(key.clone(), Running::default());
        let unclaimed = Unclaimed(Some((hub.clone(), key.clone())));
        let spawn = Spawn { terminal_id: key, argv, login, cwd, env, cols: size.cols, rows: size.rows };
        let kept = self.keeper.spawn(spawn).await?;
        let started = self.adopt(hub, kept, size).map_err(|error| Error::failed("spawn_failed", error))?;
        let started = Started { unclaimed, ..started };
        notice.iter().for_each(|notice| started.process.pty.preload(notice));
        Ok(started)
    }

    /// Puts a terminal on a process that is running already.
    pub fn adopt(&self, hub: &Hub, kept: KeptPane, size: Size) -> io::Result<Started> {
        let KeptPane { terminal_id, pid, master, store } = kept;
        let (sender, signals) = mpsc::unbounded_channel();
        let history_limit = hub.config().advanced.scrollback_limit_bytes as usize;
        let pty = Pty::start(PtyOptions { master, store, size, history_limit }, move |signal| {
            _ = sender.send(signal)
        })?;
        hub.read(|mux| mux.viewers.host().map(|host| pty.set_host(host)));

        let key = terminal_id.as_str().into();
        let mut running = self.running.lock();
        let running = running.entry(terminal_id).or_default();
        running.started = Some((pid, pty.clone()));
        let process = Process { key, pid, pty, size, exit: running.exit.subscribe() };
        Ok(Started { process, signals, unclaimed: Unclaimed(None) })
    }

    /// Ends a process, if it still runs, and frees its terminal.
    pub fn end(&self, key: &str) {
        self.running.lock().remove(key).and_then(|running| running.started).inspect(|(_, pty)| pty.close());
        self.keeper.close(key);
    }

    /// Every process with its key, pid and terminal, popups included.
    pub fn running(&self) -> Vec<(String, u32, Arc<Pty>)> {
        let describe = |(key, running): (&String, &Running)| {
            running.started.clone().map(|(pid, pty)| (key.clone(), pid, pty))
        };
        self.running.lock().iter().filter_map(describe).collect()
    }

    /// Resolves when the starts that are under way have finished.
    pub async fn settled(&self) {
        drop(self.starting.write().await);
    }

    pub async fn deliver_exits(&self, mut exits: mpsc::UnboundedReceiver<Exit>) {
        while let Some(Exit { terminal_id, code, signal }) = exits.recv().await {
            let code = code.or(signal.map(|signal| 128 + signal));
            self.running.lock().get(&terminal_id).map(|running| running.exit.send_replace(Some(code)));
        }
    }
}

/// The user's shell, and whether to start it as a login shell.
fn shell(config: &Config) -> (Vec<String>, bool) {
    let choices = [Some(config.terminal.default_shell.clone()), std::env::var("SHELL").ok()];
    let shell = choices.into_iter().flatten().find(|shell| !shell.is_empty());
    let login = match config.terminal.shell_mode {
        ShellMode::Auto => cfg!(target_os = "macos"),
        ShellMode::Login => true,
        ShellMode::NonLogin => false,
    };
    (vec![shell.unwrap_or_else(|| "/bin/sh".to_owned())], login)
}
