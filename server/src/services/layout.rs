//! Builds a tab from a layout tree.

use std::sync::Arc;

use herdr_proto::v1::{self as pb, layout_node};
use herdr_proto::{Error, Result};

use super::params;
use crate::hub::Hub;
use crate::mux::{Caller, Mux, Node, TabId, Tree, find, records};
use crate::panes::create::{self, NewPane, NewTab};

const MAX_LAYOUT_PANES: usize = 256;

pub async fn apply(
    hub: &Arc<Hub>,
    caller: &Caller,
    request: pb::ApplyLayoutRequest,
) -> Result<pb::LayoutDescription> {
    let pb::ApplyLayoutRequest { root, workspace_id, tab_id, tab_label, focus, force } = request;
    let mut panes = Vec::new();
    let root = read_node(hub, root, 0, &mut panes)?;
    let label = params::label(tab_label.as_deref())?;
    let (workspace, replaced, label) = hub.read(|Mux { tree, .. }| {
        let replaced = tab_id.as_deref().map(|id| find::tab(tree, id)).transpose()?;
        let named = workspace_id.or_else(|| replaced.map(|tab| tab.workspace.to_string()));
        let workspace = caller.workspace(tree, named.as_deref())?;
        if let Some(tab) = replaced {
            if tab.workspace != workspace {
                return Err(Error::invalid(
                    "invalid_target",
                    format!("tab {tab} is not in workspace {workspace}"),
                ));
            }
            params::spare_busy_agents(tree, &tree[tab].root.panes().collect::<Vec<_>>(), force)?;
        }
        let source = Some(caller.pane_within(tree, workspace));
        panes.iter_mut().for_each(|pane| pane.source = source);
        Ok((workspace, replaced, label.or_else(|| tree[replaced?].label.clone())))
    })?;
    let built = create::tab(hub, NewTab { workspace, label, root, panes, focus }, |Mux { tree, .. }, tab| {
        replaced.map(|old| replace(tree, old, tab));
        records::description(tree, tab)
    });
    built.await
}

/// Gives the new tab the old one's place and focus, if that is still there.
fn replace(tree: &mut Tree, old: TabId, new: TabId) -> Option<()> {
    let panes: Vec<_> = tree.tab(old)?.root.panes().collect();
    let workspace = &mut tree[old.workspace];
    workspace.move_tab(workspace.tab_index(new)?, workspace.tab_index(old)?);
    if workspace.focus.current() == old {
        workspace.focus.visit(new);
    }
    tree.close_panes(&panes);
    Some(())
}

fn read_node(
    hub: &Hub,
    node: Option<pb::LayoutNode>,
    depth: usize,
    panes: &mut Vec<NewPane>,
) -> Result<Node> {
    let invalid = |message: String| Error::invalid("invalid_layout", message);
    records::check_depth(depth)?;
    match node.and_then(|node| node.kind) {
        None => Err(invalid("a layout needs a root, and each split a first and a second half".into())),
        Some(layout_node::Kind::Pane(_)) if panes.len() == MAX_LAYOUT_PANES => {
            Err(invalid(format!("a layout can have {MAX_LAYOUT_PANES} panes")))
        }
        Some(layout_node::Kind::Pane(pane)) => {
            let label = params::label(pane.label.as_deref())?;
            panes.push(NewPane { label, ..params::new_pane(pane.cwd.as_deref(), pane.env, pane.command)? });
            Ok(Node::Pane(hub.launcher.next_terminal_id()))
        }
        Some(layout_node::Kind::Split(split)) => {
            let (axis, ratio) = (params::axis(split.direction())?, params::ratio(split.ratio)?);
            let mut half = |half: Option<Box<_>>| read_node(hub, half.map(|half| *half), depth + 1, panes);
            Ok(Node::split(axis, ratio, half(split.first)?, half(split.second)?))
        }
    }
}
