//! A copy of a session that its events keep current.

use std::collections::HashMap;

use crate::events::Item;
use crate::v1::event::Kind;
use crate::v1::{Event, Snapshot};

/// Feed it every item of an unfiltered event stream that was asked to start with a snapshot.
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    snapshot: Snapshot,
}

impl Mirror {
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn apply(&mut self, item: Item) {
        match item {
            Item::Snapshot(snapshot) => self.snapshot = snapshot,
            Item::Event(Event { seq, kind }) => {
                self.snapshot.seq = seq;
                if kind.is_some_and(|kind| change(&mut self.snapshot, kind) == Some(Order::Stale)) {
                    sort(&mut self.snapshot);
                }
            }
            Item::Started(_) | Item::Missed(_) => {}
        }
    }
}

#[derive(PartialEq)]
enum Order {
    Kept,
    Stale,
}

/// Returns `None` for an event that lacks its record.
fn change(session: &mut Snapshot, kind: Kind) -> Option<Order> {
    let mut order = Order::Kept;
    match kind {
        Kind::WorkspaceCreated(event) | Kind::WorkspaceUpdated(event) => {
            put(&mut session.workspaces, event.workspace?, |workspace| &workspace.workspace_id);
            renumber(session);
        }
        Kind::WorkspaceMoved(event) => (session.workspaces, order) = (event.workspaces, Order::Stale),
        Kind::WorkspaceReordered(event) => (session.workspaces, order) = (event.workspaces, Order::Stale),
        Kind::WorkspaceClosed(event) => {
            session.workspaces.retain(|workspace| workspace.workspace_id != event.workspace_id);
            session.focused_workspace_id.take_if(|id| *id == event.workspace_id);
            renumber(session);
        }
        Kind::TabCreated(event) | Kind::TabUpdated(event) => {
            let tab = event.tab?;
            let position = tab.position;
            if put(&mut session.tabs, tab, |tab| &tab.tab_id).is_none_or(|old| old.position != position) {
                order = Order::Stale;
            }
        }
        Kind::TabClosed(event) => {
            session.tabs.retain(|tab| tab.tab_id != event.tab_id);
            session.layouts.retain(|layout| layout.tab_id != event.tab_id);
            session.focused_tab_id.take_if(|id| *id == event.tab_id);
        }
        Kind::LayoutUpdated(event) => {
            put(&mut session.layouts, event.layout?, |layout| &layout.tab_id);
            order = Order::Stale;
        }
        // The layout event that follows puts a new or moved pane in its place.
        Kind::PaneCreated(event) | Kind::PaneUpdated(event) => {
            put(&mut session.panes, event.pane?, |pane| &pane.terminal_id);
        }
        Kind::PaneMoved(event) => _ = put(&mut session.panes, event.pane?, |pane| &pane.terminal_id),
        Kind::PaneClosed(event) => {
            session.panes.retain(|pane| pane.pane_id != event.pane_id);
            session.agents.retain(|agent| agent.pane_id != event.pane_id);
            session.focused_pane_id.take_if(|id| *id == event.pane_id);
        }
        Kind::AgentUpdated(event) => {
            let old = put(&mut session.agents, event.agent?, |agent| &agent.terminal_id);
            order = if old.is_some() { Order::Kept } else { Order::Stale };
        }
        Kind::AgentRemoved(event) => session.agents.retain(|agent| agent.pane_id != event.pane_id),
        Kind::WorkspaceFocused(event) => session.focused_workspace_id = Some(event.workspace_id),
        Kind::TabFocused(event) => session.focused_tab_id = Some(event.tab_id),
        Kind::PaneFocused(event) => session.focused_pane_id = Some(event.pane_id),
        _ => {}
    }
    Some(order)
}

/// Replaces the record with the same id and returns it, or else adds one at the end.
fn put<T>(records: &mut Vec<T>, record: T, id: impl Fn(&T) -> &String) -> Option<T> {
    if let Some(old) = records.iter_mut().find(|old| id(old) == id(&record)) {
        return Some(std::mem::replace(old, record));
    }
    records.push(record);
    None
}

fn renumber(session: &mut Snapshot) {
    session.workspaces.iter_mut().zip(1..).for_each(|(workspace, number)| workspace.number = number);
}

/// Tabs follow their workspaces, layouts their tabs, and panes and agents the layouts.
fn sort(Snapshot { workspaces, tabs, layouts, panes, agents, .. }: &mut Snapshot) {
    let rank = ranks(workspaces.iter().map(|workspace| &workspace.workspace_id));
    tabs.sort_by_cached_key(|tab| (rank(&tab.workspace_id), tab.position));
    let rank = ranks(tabs.iter().map(|tab| &tab.tab_id));
    layouts.sort_by_cached_key(|layout| rank(&layout.tab_id));
    let rank = ranks(layouts.iter().flat_map(|layout| &layout.panes).map(|placed| &placed.pane_id));
    panes.sort_by_cached_key(|pane| rank(&pane.pane_id));
    agents.sort_by_cached_key(|agent| rank(&agent.pane_id));
}

fn ranks<'a>(ids: impl Iterator<Item = &'a String>) -> impl Fn(&String) -> usize {
    let ranks: HashMap<_, _> = ids.zip(0..).collect();
    move |id| ranks.get(id).copied().unwrap_or(usize::MAX)
}
