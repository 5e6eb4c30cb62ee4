//! The Herdr server: workspaces, panes, agents and the gRPC services.
//!
//! It runs on one thread, as a child of the keeper, which owns the pane processes. It knows nothing
//! of menus or themes: how a session looks is left to clients.

mod agents;
mod events;
mod helper;
mod hub;
mod listen;
mod mux;
mod pane_history;
mod panes;
mod restore;
mod resume;
mod services;
mod store;
mod viewers;
mod worktrees;

use std::time::Duration;

use herdr_keeper::Keeper;
use herdr_proto::{Error, Result};
use herdr_sdk::paths::{self, Session};
use tokio::signal::unix::{SignalKind, signal};

use crate::events::EventLog;
use crate::hub::Hub;
use crate::mux::{Mux, Tree};
use crate::panes::Launcher;
use crate::services::Services;
use crate::store::Store;

/// How long clients get, at a stop, to take their last messages.
const FAREWELL: Duration = Duration::from_millis(500);

/// Serves the session that the keeper passes to this process, until it is stopped.
pub fn run(session: &Session) -> Result<()> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime =
        runtime.enable_all().thread_keep_alive(Duration::from_secs(1)).build().map_err(start_failed)?;
    let served = runtime.block_on(serve(session.clone()));
    // Dropping the tasks would run their clean-ups, and end panes that the next server should get.
    std::mem::forget(runtime);
    served
}

async fn serve(session: Session) -> Result<()> {
    let mut terminated = signal(SignalKind::terminate()).map_err(start_failed)?;
    let (keeper, inherited) = Keeper::inherit()?;
    let config = herdr_sdk::config::load(&paths::config_file());
    let (store, loaded) = Store::open(&session.dir);
    let state = loaded.state;
    let mux = Mux::new(Tree::new(state.workspaces_made), EventLog::starting_after(state.events_reserved));
    let launcher = Launcher::new(keeper, &session.socket);
    let hub = Hub::new(session, config.config, mux, store, launcher);
    loaded.warnings.into_iter().for_each(|warning| hub.warn(warning));

    restore::restore(&hub, state, inherited.panes).await;
    hub.launcher.keeper.ready();
    tokio::spawn(pane_history::keep_saved(hub.clone()));
    let stopping = hub.stopping.clone().cancelled_owned();
    let listening = tokio::spawn(listen::serve(inherited.listener, Services { hub: hub.clone() }, stopping));
    tokio::select! {
        () = hub.stopping.cancelled() => {}
        _ = terminated.recv() => hub.stopping.cancel(),
        () = store::keep_saved(&hub) => {}
        () = hub.launcher.deliver_exits(inherited.exits) => {}
    }
    pane_history::save(&hub).await;
    _ = tokio::join!(hub.launcher.keeper.stop(), tokio::time::timeout(FAREWELL, listening));
    _ = std::fs::remove_dir_all(viewers::commands::uploads_dir(&hub));
    Ok(())
}

fn start_failed(cause: std::io::Error) -> Error {
    Error::failed("server_start_failed", cause)
}
