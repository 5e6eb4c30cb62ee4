//! `experimental.pane_history`: keeps the end of each pane's text on disk, to show it again after a stop.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use herdr_proto::v1::{ReadFormat, ReadSource};
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, Notify};

use crate::hub::Hub;
use crate::mux::TerminalId;

const MAX_LINES: u32 = 2000;
const MAX_BYTES: usize = 256 << 10;
/// The most that a power cut loses, and the least time between two writes.
const SAVE_DELAY: Duration = Duration::from_secs(15);

#[derive(Default, Serialize, Deserialize)]
pub struct Screens {
    /// Lines with their colours.
    terminals: HashMap<TerminalId, String>,
}

impl Screens {
    /// With the setting off, what was saved while it was on is deleted.
    pub fn load(hub: &Hub) -> Self {
        let saved = std::fs::read(file(hub)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if saved.is_some() && !hub.config().experimental.pane_history {
            _ = std::fs::remove_file(file(hub));
            return Self::default();
        }
        saved.unwrap_or_default()
    }

    /// What to feed a new terminal, so that it shows the old text above its first prompt.
    pub fn take(&mut self, terminal: TerminalId) -> Option<String> {
        let text = self.terminals.remove(&terminal).filter(|text| !text.is_empty())?;
        Some(text.lines().flat_map(|line| [line, "\r\n"]).chain(["\x1b[m"]).collect())
    }
}

#[derive(Default)]
pub struct PaneHistory {
    changed: Notify,
    /// The last text read from each pane, with its count of frames at that time.
    read: Mutex<HashMap<TerminalId, (u64, String)>>,
}

pub fn may_have_changed(hub: &Hub) {
    if hub.config().experimental.pane_history {
        hub.pane_history.changed.notify_one();
    }
}

pub async fn keep_saved(hub: Arc<Hub>) {
    loop {
        hub.pane_history.changed.notified().await;
        tokio::time::sleep(SAVE_DELAY).await;
        save(&hub).await;
    }
}

pub async fn save(hub: &Hub) {
    if !hub.config().experimental.pane_history {
        return;
    }
    let mut read = hub.pane_history.read.lock().await;
    let ptys: HashMap<_, _> = hub.read(|mux| {
        mux.tree
            .panes()
            .filter_map(|pane| Some((pane.terminal, pane.process.as_ref()?.pty.clone())))
            .collect()
    });
    // At a shutdown, panes die just before we do, and come back all the same.
    read.retain(|terminal, _| hub.stopping.is_cancelled() || ptys.contains_key(terminal));
    for (terminal, pty) in ptys {
        let frames = pty.activity().borrow().output;
        if read.get(&terminal).is_none_or(|(before, _)| *before != frames) {
            let text = pty.read(ReadSource::RecentUnwrapped, ReadFormat::Ansi, Some(MAX_LINES)).await.text;
            read.insert(terminal, (frames, last_whole_lines(&text).into()));
        }
    }
    let screens =
        Screens { terminals: read.iter().map(|(&terminal, (_, text))| (terminal, text.clone())).collect() };
    let path = file(hub);
    let written = tokio::task::spawn_blocking(move || {
        // Never through `files::replace`, which would keep the mode of a file that others can read.
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        std::io::Write::write_all(&mut file, &serde_json::to_vec(&screens)?)?;
        file.persist(&path).map_err(std::io::Error::from)
    });
    if let Ok(Err(error)) = written.await {
        hub.warn(format!("could not save {}: {error}", file(hub).display()));
    }
}

fn last_whole_lines(text: &str) -> &str {
    if text.len() <= MAX_BYTES {
        return text;
    }
    text[text.ceil_char_boundary(text.len() - MAX_BYTES)..].split_once('\n').map_or("", |(_, rest)| rest)
}

fn file(hub: &Hub) -> PathBuf {
    hub.session.dir.join("session-history.json")
}
