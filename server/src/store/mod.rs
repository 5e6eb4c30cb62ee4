//! Keeps `state.json` in step with the tree.

mod file;
pub mod format;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::Notify;

pub use file::{Loaded, StateFile};
use format::{FORMAT, SavedPane, SavedWorkspace, State};

use crate::hub::Hub;
use crate::mux::{Changes, Mux, TerminalId, WorkspaceId};

/// Longer than the gap between the death of panes and our own SIGTERM at a shutdown.
const OBSERVED_DELAY: Duration = Duration::from_secs(2);

pub struct Store {
    file: StateFile,
    text: Mutex<Text>,
    observed: Notify,
}

/// The file's parts, each serialized when it last changed.
#[derive(Default)]
struct Text {
    header: Header,
    workspaces: HashMap<WorkspaceId, Box<RawValue>>,
    panes: BTreeMap<TerminalId, Box<RawValue>>,
    unsaved: bool,
}

#[derive(Default, PartialEq)]
struct Header {
    workspaces_made: u64,
    events_reserved: u64,
    focused: Option<WorkspaceId>,
    order: Vec<WorkspaceId>,
}

impl Store {
    pub fn open(session_dir: &Path) -> (Self, Loaded) {
        let (file, loaded) = StateFile::open(session_dir);
        (Self { file, text: Mutex::default(), observed: Notify::new() }, loaded)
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
        text.unsaved |= changed;
        changed
    }

    pub fn save(&self) -> io::Result<()> {
        let mut text = self.text.lock();
        if text.unsaved {
            let state = State {
                format: FORMAT,
                workspaces_made: text.header.workspaces_made,
                events_reserved: text.header.events_reserved,
                focused_workspace: text.header.focused,
                workspaces: text.header.order.iter().filter_map(|id| text.workspaces.get(id)).collect(),
                panes: text.panes.values().collect(),
            };
            self.file.write(&serde_json::to_vec(&state)?)?;
            text.unsaved = false;
        }
        Ok(())
    }

    pub fn save_later(&self) {
        self.observed.notify_one();
    }
}

/// Makes the saves that were put off, and syncs the file after each write.
pub async fn keep_saved(hub: &Hub) {
    let put_off = async {
        loop {
            hub.store.observed.notified().await;
            tokio::time::sleep(OBSERVED_DELAY).await;
            hub.save();
        }
    };
    tokio::join!(put_off, hub.store.file.keep_synced());
}

fn serialized(value: impl Serialize) -> Option<Box<RawValue>> {
    serde_json::value::to_raw_value(&value).ok()
}

fn differs(before: Option<Box<RawValue>>, now: &Option<Box<RawValue>>) -> bool {
    before.as_deref().map(RawValue::get) != now.as_deref().map(RawValue::get)
}
