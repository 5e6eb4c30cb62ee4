//! Rearranges panes: focus, size, zoom, order and place.

use herdr_proto::v1::{self as pb, NoChangeReason as Reason, ZoomMode};
use herdr_proto::{Error, Result};

use super::{Axis, Beside, Node, Side, Tab, TerminalId, Tree, Workspace, WorkspaceId, records};

/// The most panes in one tab.
pub const MAX_TAB_PANES: usize = 1024;

/// What every answer here says of a pane's tab.
struct Outcome {
    pane_id: String,
    focused_pane_id: String,
    layout: Option<pb::TabLayout>,
}

fn outcome(tree: &Tree, pane: TerminalId) -> Outcome {
    let layout = records::layout(tree, &tree[tree[pane].tab]);
    Outcome {
        pane_id: tree[pane].id.to_string(),
        focused_pane_id: layout.focused_pane_id.clone(),
        layout: Some(layout),
    }
}

fn unless(changed: bool, reason: Reason) -> i32 {
    if changed { Reason::Unspecified } else { reason }.into()
}

pub fn neighbor(tree: &Tree, pane: TerminalId, side: Side) -> Option<TerminalId> {
    tree.placement(&tree[tree[pane].tab]).neighbor(pane, side)
}

pub fn edges(tree: &Tree, pane: TerminalId) -> pb::PaneEdges {
    let placement = tree.placement(&tree[tree[pane].tab]);
    let at = |axis, forward| placement.at_edge(pane, Side { axis, forward });
    let Outcome { pane_id, layout, .. } = outcome(tree, pane);
    let (left, right) = (at(Axis::Right, false), at(Axis::Right, true));
    pb::PaneEdges { pane_id, left, right, up: at(Axis::Down, false), down: at(Axis::Down, true), layout }
}

pub fn focus_neighbor(tree: &mut Tree, pane: TerminalId, side: Side) -> pb::FocusChange {
    let changed = neighbor(tree, pane, side).map(|neighbor| tree.focus_pane(neighbor)).is_some();
    let Outcome { pane_id, focused_pane_id, layout } = outcome(tree, pane);
    let reason = unless(changed, Reason::NoNeighbor);
    pb::FocusChange { changed, reason, source_pane_id: pane_id, focused_pane_id, layout }
}

pub fn resize(tree: &mut Tree, pane: TerminalId, side: Side, amount: f64) -> pb::ResizeChange {
    let tab = tree[pane].tab;
    let changed = tree[tab].root.push_divider(pane, side, amount);
    let Outcome { pane_id, focused_pane_id, layout } = outcome(tree, pane);
    pb::ResizeChange { changed, reason: unless(changed, Reason::Unchanged), pane_id, focused_pane_id, layout }
}

pub fn zoom(tree: &mut Tree, pane: TerminalId, mode: ZoomMode) -> pb::ZoomChange {
    let focus_changed = tree.focused_pane() != Some(pane);
    tree.focus_pane(pane);
    let tab = tree[pane].tab;
    let tab = &mut tree[tab];
    let (wanted, reason) = match mode {
        _ if matches!(tab.root, Node::Pane(_)) => (false, Reason::SinglePane),
        ZoomMode::On => (true, Reason::AlreadyZoomed),
        ZoomMode::Off => (false, Reason::AlreadyUnzoomed),
        ZoomMode::Toggle | ZoomMode::Unspecified => (!tab.zoomed, Reason::Unspecified),
    };
    let zoom_changed = std::mem::replace(&mut tab.zoomed, wanted) != wanted;
    let Outcome { pane_id, focused_pane_id, layout } = outcome(tree, pane);
    let (changed, reason) = (zoom_changed || focus_changed, unless(zoom_changed, reason));
    pb::ZoomChange {
        changed,
        reason,
        zoom_changed,
        focus_changed,
        zoomed: wanted,
        pane_id,
        focused_pane_id,
        layout,
    }
}

/// `target` is the other pane, or why there is none.
pub fn swap(tree: &mut Tree, source: TerminalId, target: Result<TerminalId, Reason>) -> pb::SwapChange {
    let tab = tree[source].tab;
    let reason = match target {
        Err(reason) => reason,
        Ok(target) if target == source => Reason::SamePane,
        Ok(target) if tree[target].tab != tab => Reason::CrossTab,
        Ok(target) => {
            tree[tab].root.swap(source, target);
            tree.focus_pane(source);
            Reason::Unspecified
        }
    };
    let Outcome { pane_id, focused_pane_id, layout } = outcome(tree, source);
    pb::SwapChange {
        changed: reason == Reason::Unspecified,
        reason: reason.into(),
        source_pane_id: pane_id,
        target_pane_id: target.ok().map(|target| tree[target].id.to_string()),
        focused_pane_id,
        layout,
    }
}

pub fn check_room_in(tab: &Tab) -> Result<()> {
    if tab.root.panes().count() >= MAX_TAB_PANES {
        return Err(Error::limit(format!("a tab can have {MAX_TAB_PANES} panes; use another tab")));
    }
    Ok(())
}

pub enum Destination {
    Beside(Beside),
    NewTab { workspace: WorkspaceId, label: Option<String> },
    NewWorkspace { label: Option<String>, tab_label: Option<String> },
}

pub fn move_pane(
    tree: &mut Tree,
    terminal: TerminalId,
    destination: Destination,
    focus: bool,
) -> Result<pb::PaneMove> {
    let (previous_id, from) = (tree[terminal].id, tree[terminal].tab);
    let reason = match &destination {
        Destination::Beside(place) if tree[place.target].tab == from => Reason::SameTab,
        Destination::Beside(place) if tree[tree[place.target].tab].zoomed => Reason::ZoomedTab,
        _ if tree[from].zoomed => Reason::ZoomedTab,
        Destination::Beside(place) => {
            check_room_in(&tree[tree[place.target].tab]).map(|()| Reason::Unspecified)?
        }
        _ => Reason::Unspecified,
    };
    let changed = reason == Reason::Unspecified;
    let new_tab = changed && !matches!(destination, Destination::Beside(_));
    let new_workspace = changed && matches!(destination, Destination::NewWorkspace { .. });
    if changed {
        relocate(tree, terminal, destination);
        tree.remove_if_empty(from.workspace);
        if focus {
            tree.focus_pane(terminal);
        }
    }
    let to = tree[terminal].tab;
    let Outcome { focused_pane_id, layout, .. } = outcome(tree, terminal);
    let (closed_tab_id, closed_workspace_id) = records::closed_behind(tree, from);
    Ok(pb::PaneMove {
        changed,
        reason: reason.into(),
        pane: Some(records::pane(tree, terminal)),
        previous_pane_id: previous_id.to_string(),
        previous_tab_id: from.to_string(),
        previous_workspace_id: from.workspace.to_string(),
        focused_pane_id,
        source_layout: tree.tab(from).map(|tab| records::layout(tree, tab)),
        target_layout: layout,
        created_tab: new_tab.then(|| records::tab(tree, to)),
        created_workspace: new_workspace.then(|| records::workspace(tree, to.workspace)),
        closed_tab_id,
        closed_workspace_id,
    })
}

fn relocate(tree: &mut Tree, terminal: TerminalId, destination: Destination) {
    let room = tree[tree[terminal].tab].room;
    let Some(mut pane) = tree.take_pane(terminal) else { return };
    let id_in = |tree: &mut Tree, workspace: WorkspaceId| {
        if workspace == pane.id.workspace { pane.id } else { tree[workspace].next_pane_id() }
    };
    let (tab, id) = match &destination {
        Destination::Beside(place) => {
            let tab = tree[place.target].tab;
            (tab, id_in(tree, tab.workspace))
        }
        Destination::NewTab { workspace, .. } => (tree[*workspace].next_tab_id(), id_in(tree, *workspace)),
        Destination::NewWorkspace { label, .. } => {
            let workspace = tree.next_workspace_id();
            tree.add_workspace(Workspace::new(workspace, label.clone()));
            workspace.first_ids()
        }
    };
    pane.aliases.extend((id != pane.id).then_some(pane.id));
    (pane.tab, pane.id) = (tab, id);
    match destination {
        Destination::Beside(place) => tree.add_pane(pane, place),
        Destination::NewTab { label, .. } | Destination::NewWorkspace { tab_label: label, .. } => {
            tree.add_tab(Tab { room, ..Tab::new(tab, label, Node::Pane(terminal)) }, [pane]);
        }
    }
}
