//! The agents in panes: watching them, and starting, prompting, awaiting and reading them.
//!
//! What evidence means is decided in `herdr-agents`, and what a screen shows in `herdr-detection`.

pub mod answer;
mod ledger;
mod monitor;
pub mod prompt;
pub mod read;
pub mod reply;
pub mod report;
mod senses;
mod shell;
mod slot;
pub mod start;
mod target;
pub mod wait;

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use herdr_agents::Millis;
use herdr_detection::Catalog;
pub use monitor::Monitor;
use parking_lot::Mutex;
pub use slot::{Saved, Slot, WorkspaceSlot};
pub use target::{Target, rename};
use tokio::sync::broadcast;
use tokio::time::Instant;

use crate::hub::Hub;

/// A wait that falls further behind than this reads the present state instead.
const STEPS_KEPT: usize = 1024;

/// What all panes' agents share.
pub struct Shared {
    catalog: Mutex<Option<Arc<Catalog>>>,
    steps: broadcast::Sender<Arc<wait::Step>>,
    state_changes: AtomicU64,
    turnstile: tokio::sync::Mutex<()>,
}

impl Shared {
    /// Lets one caller through for each turn of the event loop, in order, so that keys and output are
    /// served between the calls of a burst.
    pub async fn admit(&self) {
        let _turn = self.turnstile.lock().await;
        tokio::task::yield_now().await;
    }
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            catalog: Mutex::default(),
            steps: broadcast::Sender::new(STEPS_KEPT),
            state_changes: 0.into(),
            turnstile: Default::default(),
        }
    }
}

/// The known kinds, read when they are first needed.
pub fn catalog(hub: &Hub) -> Arc<Catalog> {
    hub.agents.catalog.lock().get_or_insert_with(load_catalog).clone()
}

/// Reads the user's rule files again, and every pane by them.
pub fn reload_catalog(hub: &Hub) -> Arc<Catalog> {
    *hub.agents.catalog.lock() = None;
    let monitors: Vec<_> = hub.read(|mux| mux.tree.panes().filter_map(|pane| pane.agent.monitor()).collect());
    monitors.iter().for_each(|monitor| monitor.refresh(hub));
    catalog(hub)
}

fn load_catalog() -> Arc<Catalog> {
    let catalog = Catalog::load(&herdr_sdk::paths::config_dir().join("agent-detection"));
    catalog.warnings().for_each(|warning| tracing::warn!("{warning}"));
    Arc::new(catalog)
}

/// The clock starts at the wall time, so that the next server can take over the times that we keep.
static CLOCK: LazyLock<(Instant, Millis)> = LazyLock::new(|| (Instant::now(), unix_ms()));

pub fn now() -> Millis {
    CLOCK.1 + CLOCK.0.elapsed().as_millis() as u64
}

fn unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

pub fn instant(time: Millis) -> Instant {
    CLOCK.0 + Duration::from_millis(time.saturating_sub(CLOCK.1))
}

/// Sleeps until `time`, or for ever.
pub async fn sleep_until(time: Option<Millis>) {
    match time {
        Some(time) => tokio::time::sleep_until(instant(time)).await,
        None => std::future::pending().await,
    }
}
