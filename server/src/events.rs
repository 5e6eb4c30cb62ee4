//! The numbered stream of events, and how much of it is kept for slow or returning subscribers.

use std::collections::VecDeque;
use std::sync::Arc;

use herdr_proto::v1::watch_events_response::Kind as Item;
use herdr_proto::v1::{self as pb, event::Kind};
use herdr_proto::{Error, Result};
use prost::Message;
use tokio::sync::watch;
use tokio_stream::Stream;

use crate::hub::Hub;
use crate::mux::{find, records};

const KEPT_BYTES: usize = 8 << 20;
/// What keeping an event costs beyond its bytes: its place in the queue, and the allocator's header.
const OVERHEAD_BYTES: usize = 48;

/// Numbers are set aside in the state file this many at a time, so that a restart never repeats one.
const BLOCK: u64 = 1_000_000;

pub struct EventLog {
    /// Encoded, which takes a tenth of the memory.
    kept: VecDeque<Box<[u8]>>,
    kept_bytes: usize,
    last: watch::Sender<u64>,
}

impl EventLog {
    pub fn starting_after(seq: u64) -> Self {
        Self { kept: VecDeque::new(), kept_bytes: 0, last: watch::Sender::new(seq) }
    }

    pub fn last(&self) -> u64 {
        *self.last.borrow()
    }

    /// Where the next server should start numbering.
    pub fn reserved(&self) -> u64 {
        (self.last() / BLOCK + 2) * BLOCK
    }

    pub fn extend(&mut self, events: Vec<Kind>) {
        let mut seq = self.last();
        for kind in events {
            seq += 1;
            let encoded = pb::Event { seq, kind: Some(kind) }.encode_to_vec();
            self.kept_bytes += encoded.len() + OVERHEAD_BYTES;
            self.kept.push_back(encoded.into());
        }
        while self.kept_bytes > KEPT_BYTES {
            self.kept_bytes -= self.kept.pop_front().map_or(0, |oldest| oldest.len() + OVERHEAD_BYTES);
        }
        self.last.send_if_modified(|last| std::mem::replace(last, seq) != seq);
    }

    /// The next few events; `None` if those that follow `seq` are not kept.
    fn after(&self, seq: u64) -> Option<Vec<pb::Event>> {
        let newer = usize::try_from(self.last().checked_sub(seq)?).ok()?;
        let start = self.kept.len().checked_sub(newer)?;
        self.kept.range(start..).take(128).map(|encoded| pb::Event::decode(&**encoded).ok()).collect()
    }
}

pub fn watch(hub: Arc<Hub>, request: pb::WatchEventsRequest) -> Result<impl Stream<Item = Result<Item>>> {
    let filter = Filter::new(&hub, &request)?;
    let snapshot = move |hub: &Hub| {
        hub.read(|mux| {
            let seq = mux.events.last();
            (seq, request.snapshot.then(|| Item::Snapshot(records::snapshot(&mux.tree, seq))))
        })
    };
    let mut last = hub.read(|mux| mux.events.last.subscribe());
    let (mut seq, mut pending) = match request.after {
        Some(after) if !request.snapshot => (after, None),
        _ => snapshot(&hub),
    };
    Ok(async_stream::try_stream! {
        yield Item::Started(pb::EventsStarted { seq });
        loop {
            if let Some(snapshot) = pending.take() {
                yield snapshot;
            }
            match hub.read(|mux| mux.events.after(seq)) {
                None => {
                    (seq, pending) = snapshot(&hub);
                    yield Item::Missed(pb::EventsMissed { seq });
                }
                Some(events) if events.is_empty() => _ = hub.unless_stopping(last.changed()).await?,
                Some(events) => {
                    seq += events.len() as u64;
                    for event in events.into_iter().filter(|event| filter.admits(event)) {
                        yield Item::Event(event);
                    }
                }
            }
        }
    })
}

struct Filter {
    types: Vec<&'static str>,
    workspace: Option<String>,
    /// Follows the pane when a move gives it a new id.
    pane: Option<parking_lot::Mutex<String>>,
}

impl Filter {
    fn new(hub: &Hub, request: &pb::WatchEventsRequest) -> Result<Self> {
        let mut types = Vec::new();
        for wanted in &request.types {
            let name = wanted.replace('.', "_");
            let group = format!("{name}_");
            let before = types.len();
            types.extend(NAMES.iter().filter(|known| **known == name || known.starts_with(&group)));
            if types.len() == before {
                let message = format!("unknown event type {wanted:?}; the types are {}", NAMES.join(", "));
                return Err(Error::invalid("invalid_params", message));
            }
        }
        hub.read(|mux| {
            let workspace =
                request.workspace_id.as_deref().map(|id| find::workspace(&mux.tree, id)).transpose()?;
            let pane = request.pane_id.as_deref().map(|id| find::pane(&mux.tree, id)).transpose()?;
            let pane = pane.map(|pane| mux.tree[pane].id.to_string().into());
            Ok(Self { types, workspace: workspace.map(|id| id.to_string()), pane })
        })
    }

    fn admits(&self, event: &pb::Event) -> bool {
        let Some(kind) = &event.kind else { return false };
        let (name, subject) = describe(kind);
        let left = match kind {
            Kind::PaneMoved(moved) => Some(moved.previous_pane_id.as_str()),
            _ => None,
        };
        if let Some(mut pane) = self.pane.as_ref().map(parking_lot::Mutex::lock) {
            if left == Some(&pane) {
                subject.clone_into(&mut pane);
            }
            if *pane != subject {
                return false;
            }
        }
        let within = |workspace: &String| {
            left.into_iter().chain([subject]).any(|id| id.split(':').next() == Some(workspace))
        };
        (self.types.is_empty() || self.types.contains(&name)) && self.workspace.as_ref().is_none_or(within)
    }
}

/// Lists each kind of event with its name and the id of what it is about.
macro_rules! kinds {
    ($($kind:ident $name:ident $($record:ident ?)? . $id:ident,)*) => {
        const NAMES: &[&str] = &[$(stringify!($name),)* "workspace_reordered"];

        fn describe(kind: &Kind) -> (&'static str, &str) {
            match kind {
                $(Kind::$kind(event) => {
                    $(let Some(event) = &event.$record else { return (stringify!($name), "") };)?
                    (stringify!($name), &event.$id)
                })*
                Kind::WorkspaceReordered(_) => ("workspace_reordered", ""),
            }
        }
    };
}

kinds! {
    WorkspaceCreated workspace_created workspace?.workspace_id,
    WorkspaceUpdated workspace_updated workspace?.workspace_id,
    WorkspaceMetadataUpdated workspace_metadata_updated workspace?.workspace_id,
    WorkspaceFocused workspace_focused .workspace_id,
    WorkspaceRenamed workspace_renamed .workspace_id,
    WorkspaceClosed workspace_closed .workspace_id,
    WorkspaceMoved workspace_moved .workspace_id,
    WorktreeCreated worktree_created workspace?.workspace_id,
    WorktreeOpened worktree_opened workspace?.workspace_id,
    WorktreeRemoved worktree_removed .workspace_id,
    TabCreated tab_created tab?.tab_id,
    TabUpdated tab_updated tab?.tab_id,
    TabFocused tab_focused .tab_id,
    TabRenamed tab_renamed .tab_id,
    TabClosed tab_closed .tab_id,
    TabMoved tab_moved .tab_id,
    PaneCreated pane_created pane?.pane_id,
    PaneUpdated pane_updated pane?.pane_id,
    PaneFocused pane_focused .pane_id,
    PaneClosed pane_closed .pane_id,
    PaneExited pane_exited .pane_id,
    PaneMoved pane_moved pane?.pane_id,
    PaneAgentDetected pane_agent_detected .pane_id,
    PaneAgentStatusChanged pane_agent_status_changed .pane_id,
    PaneScrollChanged pane_scroll_changed .pane_id,
    AgentUpdated agent_updated agent?.pane_id,
    AgentRemoved agent_removed .pane_id,
    LayoutUpdated layout_updated layout?.tab_id,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renamed(label_bytes: usize) -> Kind {
        Kind::WorkspaceRenamed(pb::WorkspaceRenamedEvent {
            workspace_id: "w1".into(),
            label: "x".repeat(label_bytes),
        })
    }

    #[test]
    fn a_number_that_is_no_longer_kept_or_not_yet_given_is_a_gap() {
        let mut log = EventLog::starting_after(100);
        log.extend(vec![renamed(KEPT_BYTES / 2), renamed(KEPT_BYTES / 2), renamed(1)]);
        let numbers =
            |after| log.after(after).map(|events| events.iter().map(|event| event.seq).collect::<Vec<_>>());
        assert_eq!(numbers(101), Some(vec![102, 103]));
        assert_eq!(numbers(103), Some(vec![]));
        assert_eq!((numbers(100), numbers(104)), (None, None));
    }
}
