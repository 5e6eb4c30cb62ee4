//! The tree as the API describes it.

use std::path::Path;

use herdr_proto::v1::{self as pb, AgentStatus, layout_node};
use herdr_proto::{Error, Result};

use super::{Axis, Node, Pane, Placement, Tab, TabId, TerminalId, Tree, Workspace, WorkspaceId};
use crate::panes::title;

/// Deeper trees pass the nesting limits of protobuf and JSON readers.
pub const MAX_LAYOUT_DEPTH: usize = 32;

pub fn shown(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// How many panes there are, and the state among them that most needs a person.
fn roll_up(tree: &Tree, panes: impl Iterator<Item = TerminalId>) -> (u32, AgentStatus) {
    use AgentStatus::{Blocked, Done, Idle, Unknown, Working};
    let rank = |status: &AgentStatus| [Idle, Working, Done, Blocked].iter().position(|found| found == status);
    panes.fold((0, Unknown), |(count, top), pane| {
        (count + 1, std::cmp::max_by_key(tree[pane].agent.status(), top, rank))
    })
}

/// A workspace's checkout, or else the directory of its first pane.
pub fn workspace_root<'a>(tree: &'a Tree, workspace: &'a Workspace) -> &'a Path {
    workspace
        .worktree
        .as_ref()
        .map_or_else(|| workspace_cwd(tree, workspace), |own| Path::new(&own.checkout_path))
}

fn workspace_cwd<'a>(tree: &'a Tree, workspace: &Workspace) -> &'a Path {
    let first = &tree[workspace.tabs[0].root.first_pane()];
    first.missing_cwd.as_ref().unwrap_or(&first.cwd)
}

fn directory_label(directory: &Path) -> String {
    if std::env::home_dir().is_some_and(|home| home == directory) {
        return "~".to_owned();
    }
    let name = directory.file_name().unwrap_or(directory.as_os_str());
    herdr_proto::text::one_line(&name.to_string_lossy(), usize::MAX)
}

fn workspace_at(tree: &Tree, workspace: &Workspace, index: usize) -> pb::Workspace {
    let (pane_count, status) = roll_up(tree, workspace.panes());
    pb::Workspace {
        workspace_id: workspace.id.to_string(),
        number: index as u32 + 1,
        label: workspace.label.clone().unwrap_or_else(|| directory_label(workspace_root(tree, workspace))),
        focused: tree.focused_tab().is_some_and(|tab| tab.workspace == workspace.id),
        pane_count,
        tab_count: workspace.tabs.len() as u32,
        active_tab_id: workspace.focus.current().to_string(),
        agent_status: status.into(),
        tokens: workspace.metadata.tokens(),
        worktree: workspace.worktree.clone(),
        cwd: shown(workspace_cwd(tree, workspace)),
        git: workspace.git.clone(),
    }
}

pub fn workspace(tree: &Tree, id: WorkspaceId) -> pb::Workspace {
    workspace_at(tree, &tree[id], tree.position(id).unwrap_or_default())
}

pub fn workspaces(tree: &Tree) -> Vec<pb::Workspace> {
    tree.workspaces().enumerate().map(|(index, workspace)| workspace_at(tree, workspace, index)).collect()
}

pub fn tab_at(tree: &Tree, tab: &Tab, index: usize) -> pb::Tab {
    let (pane_count, status) = roll_up(tree, tab.root.panes());
    let position = index as u32 + 1;
    pb::Tab {
        tab_id: tab.id.to_string(),
        workspace_id: tab.id.workspace.to_string(),
        number: tab.id.number,
        label: tab.label.clone().unwrap_or_else(|| position.to_string()),
        focused: tree.focused_tab() == Some(tab.id),
        pane_count,
        agent_status: status.into(),
        position,
    }
}

pub fn tab(tree: &Tree, id: TabId) -> pb::Tab {
    tab_at(tree, &tree[id], tree[id.workspace].tab_index(id).unwrap_or_default())
}

pub fn tabs(tree: &Tree, workspace: &Workspace) -> Vec<pb::Tab> {
    workspace.tabs.iter().enumerate().map(|(index, tab)| tab_at(tree, tab, index)).collect()
}

/// A pane without its scroll position, which changes with every line of output.
pub fn pane_summary(pane: &Pane, focused: Option<TerminalId>) -> pb::Pane {
    let filled = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let right_click =
        if pane.right_click_to_pane { pb::RightClick::Pane } else { pb::RightClick::Unspecified };
    let mut record = pb::Pane {
        pane_id: pane.id.to_string(),
        terminal_id: pane.terminal.to_string(),
        workspace_id: pane.tab.workspace.to_string(),
        tab_id: pane.tab.to_string(),
        focused: focused == Some(pane.terminal),
        cwd: shown(&pane.cwd),
        foreground_cwd: shown(pane.foreground_cwd.as_ref().unwrap_or(&pane.cwd)),
        label: pane.label.clone(),
        agent_status: pane.agent.status().into(),
        terminal_title: filled(&pane.title),
        terminal_title_stripped: filled(title::without_spinner(&pane.title)),
        revision: pane.revision,
        right_click: right_click.into(),
        command: pane.foreground_name.clone(),
        ..Default::default()
    };
    pane.agent.describe(&mut record);
    record
}

pub fn scroll(pane: &Pane) -> Option<pb::PaneScroll> {
    let process = pane.process.as_ref()?;
    let history = process.pty.terminal().history_range();
    let max_offset_from_bottom = history.screen_row - history.first_row;
    Some(pb::PaneScroll {
        offset_from_bottom: pane.scrolled_back.min(max_offset_from_bottom),
        max_offset_from_bottom,
        viewport_rows: process.size.rows.into(),
    })
}

pub fn pane(tree: &Tree, terminal: TerminalId) -> pb::Pane {
    let pane = &tree[terminal];
    pb::Pane { scroll: scroll(pane), ..pane_summary(pane, tree.focused_pane()) }
}

pub fn agent(tree: &Tree, pane: &Pane) -> Option<pb::Agent> {
    pane.agent.record(|| pane_summary(pane, tree.focused_pane()))
}

fn direction(axis: Axis) -> i32 {
    match axis {
        Axis::Right => pb::SplitDirection::Right.into(),
        Axis::Down => pb::SplitDirection::Down.into(),
    }
}

pub fn placed_layout(tree: &Tree, tab: &Tab, placement: &Placement) -> pb::TabLayout {
    let panes = placement.panes.iter().map(|placed| pb::PanePlacement {
        pane_id: tree[placed.terminal].id.to_string(),
        focused: placed.terminal == tab.focus.current(),
        rect: Some(placed.rect),
        content: placed.visible.then_some(placed.content),
    });
    let splits = placement.splits.iter().enumerate().map(|(index, split)| {
        let path: String = split.path.iter().map(|&second| if second { '1' } else { '0' }).collect();
        pb::SplitPlacement {
            id: format!("split_{index}_{}", if path.is_empty() { "root" } else { &path }),
            direction: direction(split.axis),
            ratio: split.ratio,
            rect: Some(split.rect),
            path: split.path.clone(),
        }
    });
    pb::TabLayout {
        workspace_id: tab.id.workspace.to_string(),
        tab_id: tab.id.to_string(),
        zoomed: tab.zoomed,
        area: Some(placement.area),
        focused_pane_id: tree[tab.focus.current()].id.to_string(),
        panes: panes.collect(),
        splits: splits.collect(),
    }
}

pub fn layout(tree: &Tree, tab: &Tab) -> pb::TabLayout {
    placed_layout(tree, tab, &tree.placement(tab))
}

fn layout_node(tree: &Tree, node: &Node) -> pb::LayoutNode {
    let kind = match node {
        Node::Pane(terminal) => {
            let pane = &tree[*terminal];
            layout_node::Kind::Pane(pb::LayoutPane {
                pane_id: Some(pane.id.to_string()),
                label: pane.label.clone(),
                cwd: Some(shown(&pane.cwd)),
                command: pane.command.clone(),
                env: Default::default(),
            })
        }
        Node::Split(split) => {
            let [first, second] = split.halves.each_ref().map(|half| Some(Box::new(layout_node(tree, half))));
            let (direction, ratio) = (direction(split.axis), Some(split.ratio));
            layout_node::Kind::Split(Box::new(pb::LayoutSplit { direction, ratio, first, second }))
        }
    };
    pb::LayoutNode { kind: Some(kind) }
}

/// A tab's description; without its tree if that is too deep to send.
pub fn description(tree: &Tree, id: TabId) -> pb::LayoutDescription {
    let tab = &tree[id];
    pb::LayoutDescription {
        workspace_id: id.workspace.to_string(),
        tab_id: id.to_string(),
        zoomed: tab.zoomed,
        focused_pane_id: tree[tab.focus.current()].id.to_string(),
        root: check_depth(tab.root.depth()).ok().map(|()| layout_node(tree, &tab.root)),
    }
}

pub fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_LAYOUT_DEPTH {
        return Err(Error::invalid(
            "invalid_layout",
            format!("a layout tree can be {MAX_LAYOUT_DEPTH} splits deep"),
        ));
    }
    Ok(())
}

pub fn snapshot(tree: &Tree, seq: u64) -> pb::Snapshot {
    let all_tabs = || tree.workspaces().flat_map(|workspace| &workspace.tabs);
    pb::Snapshot {
        version: herdr_proto::VERSION.to_owned(),
        protocol: herdr_proto::PROTOCOL,
        focused_workspace_id: tree.focused_tab().map(|tab| tab.workspace.to_string()),
        focused_tab_id: tree.focused_tab().map(|tab| tab.to_string()),
        focused_pane_id: tree.focused_pane().map(|pane| tree[pane].id.to_string()),
        workspaces: workspaces(tree),
        tabs: tree.workspaces().flat_map(|workspace| tabs(tree, workspace)).collect(),
        panes: tree.panes().map(|found| pane(tree, found.terminal)).collect(),
        layouts: all_tabs().map(|tab| layout(tree, tab)).collect(),
        agents: tree.panes().filter_map(|pane| agent(tree, pane)).collect(),
        seq,
    }
}

/// The ids of the tab and the workspace that a pane has left, each if it has closed.
pub fn closed_behind(tree: &Tree, left: TabId) -> (Option<String>, Option<String>) {
    let workspace = tree.workspace(left.workspace).is_none().then(|| left.workspace.to_string());
    (tree.tab(left).is_none().then(|| left.to_string()), workspace)
}

/// A pane with its tab and its workspace.
pub fn with_ancestors(tree: &Tree, terminal: TerminalId) -> pb::CreateWorkspaceResponse {
    let id = tree[terminal].tab;
    let (workspace, tab) = (Some(workspace(tree, id.workspace)), Some(tab(tree, id)));
    pb::CreateWorkspaceResponse { workspace, tab, root_pane: Some(pane(tree, terminal)) }
}
