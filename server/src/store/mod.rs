//! Keeps the stored state in step with the tree: at once in the keeper's memory, and then on disk.

mod file;
pub mod format;
mod memory;

use std::collections::{BTreeMap, HashMap};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use herdr_proto::{Error, Result};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

pub use file::Loaded;
use file::StateFile;
use format::{FORMAT, SavedPane, SavedWorkspace, State, Unusable};
use memory::MemoryCopy;

use crate::mux::{Changes, Mux, TerminalId, WorkspaceId};

/// Longer than the gap between the death of panes and our own SIGTERM at a shutdown.
const QUIET: Duration = Duration::from_secs(2);
/// The longest that a save is put off while things keep happening.
const MAX_PUT_OFF: Duration = Duration::from_secs(30);
/// Lets a burst of changes share one sync, which would otherwise stall the next write.
const SYNC_DELAY: Duration = Duration::from_millis(250);

pub struct Store {
    file: Arc<StateFile>,
    memory: MemoryCopy,
    text: Mutex<Text>,
    put_off: Notify,
    written: Notify,
}

/// The file's parts, each serialized when it last changed.
#[derive(Default)]
struct Text {
    header: Header,
    workspaces: HashMap<WorkspaceId, Box<RawValue>>,
    panes: BTreeMap<TerminalId, Box<RawValue>>,
    /// The whole, until it is in the file.
    unsaved: Option<Vec<u8>>,
    /// The whole, as the file has it.
    saved: Option<Vec<u8>>,
    /// Why the last save failed, if it did.
    trouble: Option<String>,
    /// The session is over or has another server, so nothing more is written.
    closed: bool,
}

#[derive(Default, PartialEq)]
struct Header {
    workspaces_made: u64,
    events_reserved: u64,
    focused: Option<WorkspaceId>,
    order: Vec<WorkspaceId>,
}

impl Store {
    /// Fails only if a newer server has had the running session, whose panes this one would misplace.
    pub fn open(session_dir: &Path, memory: OwnedFd) -> Result<(Self, Loaded)> {
        let memory = MemoryCopy::new(memory);
        let running = memory.read().map(|bytes| State::parse(&bytes));
        if let Some(Err(newer @ Unusable::Newer(_))) = running {
            return Err(Error::refused(
                "server_start_failed",
                format!("cannot take over the session: {newer}"),
            ));
        }
        let (file, mut loaded) = StateFile::open(session_dir);
        if let Some(Ok(state)) = running {
            loaded.state = state;
            loaded.is_current = true;
        }
        let (put_off, written) = Default::default();
        Ok((Self { file: Arc::new(file), memory, text: Mutex::default(), put_off, written }, loaded))
    }

    /// Takes in a commit, and says whether it changed anything that is stored.
    pub fn note(&self, mux: &Mux, changes: &Changes) -> bool {
        let (tree, mut text) = (&mux.tree, self.text.lock());
        let mut changed = false;
        for &id in &changes.workspaces {
            let now = tree.workspace(id).map(SavedWorkspace::from).and_then(serialized);
            changed |= differs(text.workspaces.remove(&id), &now);
            text.workspaces.extend(now.map(|now| (id, now)));
        }
        for &id in &changes.panes {
            let now = tree.pane(id).map(SavedPane::from).and_then(serialized);
            changed |= differs(text.panes.remove(&id), &now);
            text.panes.extend(now.map(|now| (id, now)));
        }
        if !changes.workspaces.is_empty() || mux.events.reserved() != text.header.events_reserved {
            let header = Header {
                workspaces_made: tree.workspaces_made(),
                events_reserved: mux.events.reserved(),
                focused: tree.focused_tab().map(|tab| tab.workspace),
                order: tree.order().to_vec(),
            };
            changed |= text.header != header;
            text.header = header;
        }
        if changed {
            self.remember(&mut text);
        }
        changed
    }

    fn remember(&self, text: &mut Text) {
        let state = State {
            format: FORMAT,
            workspaces_made: text.header.workspaces_made,
            events_reserved: text.header.events_reserved,
            focused_workspace: text.header.focused,
            workspaces: text.header.order.iter().filter_map(|id| text.workspaces.get(id)).collect(),
            panes: text.panes.values().collect(),
        };
        text.unsaved = serde_json::to_vec(&state).ok().filter(|_| !text.closed);
        if let Some(Err(error)) = text.unsaved.as_ref().map(|bytes| self.memory.write(bytes)) {
            tracing::warn!("could not keep the state in memory: {error}");
        }
    }

    /// Writes the file if it is behind. A failure shows in [`Self::trouble`], and is tried again.
    pub fn save(&self) {
        let mut text = self.text.lock();
        let Some(bytes) = text.unsaved.take() else { return };
        match self.file.write(&bytes) {
            Ok(()) => {
                (text.saved, text.trouble) = (Some(bytes), None);
                self.written.notify_one();
            }
            Err(error) => {
                let trouble = format!("changes are kept in memory only, until they can be saved: {error}");
                if text.trouble.as_ref() != Some(&trouble) {
                    tracing::error!("{trouble}");
                }
                (text.unsaved, text.trouble) = (Some(bytes), Some(trouble));
                self.save_later();
            }
        }
    }

    pub fn save_later(&self) {
        self.put_off.notify_one();
    }

    pub fn trouble(&self) -> Option<String> {
        self.text.lock().trouble.clone()
    }

    /// Makes our state the stored one again, after a would-be successor may have written its own.
    pub fn reassert(&self) {
        self.remember(&mut self.text.lock());
    }

    pub fn close(&self) {
        let mut text = self.text.lock();
        (text.closed, text.unsaved) = (true, None);
    }

    /// Gets the last save onto the disk, and among the good copies.
    pub async fn sync(&self) {
        let Some(bytes) = self.text.lock().saved.clone() else { return };
        let file = self.file.clone();
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || file.sync(&bytes)).await {
            tracing::warn!("could not sync and copy the state file: {error}");
        }
    }

    /// Makes the saves that were put off, and syncs after each write.
    pub async fn keep_saved(&self) {
        let saving = async {
            loop {
                self.put_off.notified().await;
                let quiet = async { while timeout(QUIET, self.put_off.notified()).await.is_ok() {} };
                _ = timeout(MAX_PUT_OFF, quiet).await;
                self.save();
            }
        };
        let syncing = async {
            loop {
                self.written.notified().await;
                sleep(SYNC_DELAY).await;
                self.sync().await;
            }
        };
        tokio::join!(saving, syncing);
    }
}

fn serialized(value: impl Serialize) -> Option<Box<RawValue>> {
    serde_json::value::to_raw_value(&value).ok()
}

fn differs(before: Option<Box<RawValue>>, now: &Option<Box<RawValue>>) -> bool {
    before.as_deref().map(RawValue::get) != now.as_deref().map(RawValue::get)
}
