//! What every part of the server shares, and the only way to change the session.

use std::sync::Arc;

use herdr_proto::{Error, Result};
use herdr_sdk::config::Config;
use herdr_sdk::paths::Session;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::agents;
use crate::listen::TcpPort;
use crate::mux::{Mux, Room};
use crate::pane_history::PaneHistory;
use crate::panes::Launcher;
use crate::recovery::Gate;
use crate::store::Store;
use crate::worktrees::Worktrees;

pub struct Hub {
    mux: Mutex<Mux>,
    config: Mutex<Arc<Config>>,
    warnings: Mutex<Vec<String>>,
    pub session: Session,
    pub store: Store,
    pub launcher: Launcher,
    pub gate: Gate,
    pub agents: agents::Shared,
    pub worktrees: Worktrees,
    pub tcp_port: TcpPort,
    pub pane_history: PaneHistory,
    /// Cancelled when the session is being ended on purpose.
    pub stopping: CancellationToken,
}

impl Hub {
    pub fn new(session: Session, config: Config, mux: Mux, store: Store, launcher: Launcher) -> Arc<Self> {
        let hub = Arc::new(Self {
            mux: Mutex::new(mux),
            config: Mutex::new(Arc::new(config)),
            warnings: Mutex::default(),
            session,
            store,
            launcher,
            gate: Gate::default(),
            agents: agents::Shared::default(),
            worktrees: Worktrees::default(),
            tcp_port: TcpPort::default(),
            pane_history: PaneHistory::default(),
            stopping: CancellationToken::new(),
        });
        hub.mux.lock().tree.set_headless(hub.headless_room());
        hub
    }

    pub fn read<T>(&self, look: impl FnOnce(&Mux) -> T) -> T {
        look(&self.mux.lock())
    }

    /// Makes a change that someone asked for. It is published and saved before this returns.
    pub fn change<T>(&self, edit: impl FnOnce(&mut Mux) -> T) -> T {
        let (result, needs_saving) = self.commit(edit);
        if needs_saving {
            self.save();
        }
        result
    }

    /// Records something that happened by itself. It is published at once but saved a little
    /// later: at a shutdown, panes die just before we do, and must come back all the same.
    pub fn observe<T>(&self, edit: impl FnOnce(&mut Mux) -> T) -> T {
        let (result, needs_saving) = self.commit(edit);
        if needs_saving {
            self.store.save_later();
        }
        result
    }

    fn commit<T>(&self, edit: impl FnOnce(&mut Mux) -> T) -> (T, bool) {
        let mut mux = self.mux.lock();
        let result = edit(&mut mux);
        let changes = mux.commit();
        let needs_saving = self.store.note(&mux, &changes);
        drop(mux);
        changes
            .closed
            .into_iter()
            .filter_map(|pane| pane.process)
            .for_each(|process| self.launcher.end(&process.key));
        (result, needs_saving)
    }

    pub fn save(&self) {
        self.store.save();
    }

    pub fn config(&self) -> Arc<Config> {
        self.config.lock().clone()
    }

    pub fn set_config(&self, config: Config) {
        *self.config.lock() = Arc::new(config);
        let headless = self.headless_room();
        self.change(|mux| mux.tree.set_headless(headless));
    }

    fn headless_room(&self) -> Room {
        let server = &self.config().server;
        Room::bare(server.headless_cols.into(), server.headless_rows.into())
    }

    /// Logs something that the user should know, and keeps it for `herdr status` and clients.
    pub fn warn(&self, message: String) {
        let mut warnings = self.warnings.lock();
        if !warnings.contains(&message) && warnings.len() < 32 {
            tracing::warn!("{message}");
            warnings.push(message);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().iter().cloned().chain(self.store.trouble()).collect()
    }

    /// Ends a wait when the session stops, with a code that tells clients not to reconnect, or when
    /// it moves to another server, with one that tells them to.
    pub async fn unless_stopping<T>(&self, wait: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.stopping.cancelled() => {
                Err(Error::new(tonic::Code::Unavailable, "server_stopped", "the server was stopped"))
            }
            () = self.gate.retired() => Err(Gate::moved()),
            result = wait => Ok(result),
        }
    }
}
