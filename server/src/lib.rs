//! The Herdr server: workspaces, panes, agents and the gRPC services.
//!
//! It runs on one thread, as a child of the keeper, which owns the pane processes. It knows nothing
//! of menus or themes: how a session looks is left to clients.

mod agents;
mod events;
mod helper;
mod hub;
mod json_lines;
mod listen;
mod logging;
mod mux;
mod pane_history;
mod panes;
mod recovery;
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

pub use crate::restore::rehearse_restore;

use crate::hub::Hub;
use crate::panes::Launcher;
use crate::services::Services;
use crate::store::{Loaded, Store};

/// How long clients get, at a stop, to take their last messages.
const FAREWELL: Duration = Duration::from_millis(500);

/// Serves the session that the keeper passes to this process, until it is stopped.
pub fn run(session: &Session) -> Result<()> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime =
        runtime.enable_all().thread_keep_alive(Duration::from_secs(1)).build().map_err(start_failed)?;
    logging::start(&session.dir);
    let served = runtime.block_on(serve(session.clone())).inspect_err(|error| tracing::error!("{error}"));
    // Dropping the tasks would run their clean-ups, and end panes that the next server should get.
    std::mem::forget(runtime);
    served
}

async fn serve(session: Session) -> Result<()> {
    let mut terminated = signal(SignalKind::terminate()).map_err(start_failed)?;
    let (keeper, inherited) = Keeper::inherit()?;
    let config = herdr_sdk::config::load(&paths::config_file());
    let (store, Loaded { state, is_current, warnings }) = Store::open(&session.dir, inherited.store)?;
    tracing::info!("version {} starts with {} running panes", herdr_proto::VERSION, inherited.panes.len());
    let launcher = Launcher::new(keeper, &session);
    let hub = Hub::new(session, config.config, state.empty_mux(), store, launcher);
    warnings.into_iter().for_each(|warning| hub.warn(warning));

    tokio::spawn(recovery::replace_lost_keepers(hub.clone()));
    restore::restore(&hub, state, is_current, inherited.panes).await?;
    tokio::spawn(pane_history::keep_saved(hub.clone()));
    let watched = hub.clone();
    let stopping = async move { _ = watched.unless_stopping(std::future::pending::<()>()).await };
    let listening = tokio::spawn(listen::serve(inherited.listener, Services { hub: hub.clone() }, stopping));
    tokio::select! {
        () = hub.stopping.cancelled() => {}
        () = hub.gate.retired() => {}
        _ = terminated.recv() => hub.stopping.cancel(),
        () = hub.store.keep_saved() => {}
        () = hub.launcher.deliver_exits(inherited.exits) => {}
    }
    hub.store.close();
    let farewell = tokio::time::timeout(FAREWELL, listening);
    if hub.gate.is_retired() {
        _ = farewell.await;
        return Ok(());
    }
    pane_history::save(&hub).await;
    _ = tokio::join!(hub.launcher.keeper.stop(), hub.store.sync(), farewell);
    _ = std::fs::remove_dir_all(viewers::commands::uploads_dir(&hub));
    Ok(())
}

fn start_failed(cause: std::io::Error) -> Error {
    Error::failed("server_start_failed", cause)
}
