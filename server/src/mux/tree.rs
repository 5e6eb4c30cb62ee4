//! The tree of workspaces, tabs and panes. Every mutable access is noted, so that whoever
//! publishes and saves it looks only at what may have changed.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

use herdr_proto::v1::event::Kind;

use super::{
    Axis, FocusHistory, Node, Pane, PaneId, Placement, Room, Tab, TabId, TerminalId, Workspace, WorkspaceId,
};

/// What was touched since the last commit. Some of it may be gone.
#[derive(Default)]
pub struct Changes {
    pub workspaces: BTreeSet<WorkspaceId>,
    pub tabs: BTreeSet<TabId>,
    pub panes: BTreeSet<TerminalId>,
    /// Events that no comparison of records could reveal.
    pub announced: Vec<Kind>,
    /// Panes whose processes are now to be ended.
    pub closed: Vec<Pane>,
}

/// A place beside a pane.
#[derive(Clone, Copy)]
pub struct Beside {
    pub target: TerminalId,
    pub axis: Axis,
    pub ratio: f64,
}

#[derive(Default)]
pub struct Tree {
    order: Vec<WorkspaceId>,
    workspaces: HashMap<WorkspaceId, Workspace>,
    panes: HashMap<TerminalId, Pane>,
    /// Present ids and aliases.
    terminals: HashMap<PaneId, TerminalId>,
    focus: Option<FocusHistory<WorkspaceId>>,
    workspaces_made: u64,
    headless: Room,
    changes: Changes,
}

impl Tree {
    pub fn new(workspaces_made: u64) -> Self {
        Self { workspaces_made, ..Self::default() }
    }

    pub fn workspaces_made(&self) -> u64 {
        self.workspaces_made
    }

    pub fn order(&self) -> &[WorkspaceId] {
        &self.order
    }

    pub fn workspaces(&self) -> impl Iterator<Item = &Workspace> {
        self.order.iter().map(|id| &self.workspaces[id])
    }

    /// Every pane, in workspace, tab and layout order.
    pub fn panes(&self) -> impl Iterator<Item = &Pane> {
        self.workspaces().flat_map(Workspace::panes).map(|terminal| &self.panes[&terminal])
    }

    pub fn pane_count(&self) -> usize {
        self.panes.len()
    }

    pub fn workspace(&self, id: WorkspaceId) -> Option<&Workspace> {
        self.workspaces.get(&id)
    }

    pub fn tab(&self, id: TabId) -> Option<&Tab> {
        self.workspace(id.workspace)?.tabs.iter().find(|tab| tab.id == id)
    }

    pub fn pane(&self, terminal: TerminalId) -> Option<&Pane> {
        self.panes.get(&terminal)
    }

    pub fn pane_mut(&mut self, terminal: TerminalId) -> Option<&mut Pane> {
        self.changes.panes.insert(terminal);
        self.panes.get_mut(&terminal)
    }

    /// For changes that are worth neither an event nor a save, such as a spinner in a title.
    pub fn pane_mut_quietly(&mut self, terminal: TerminalId) -> Option<&mut Pane> {
        self.panes.get_mut(&terminal)
    }

    /// Has the next commit size and show a pane's tab again.
    pub fn touch_tab_of(&mut self, terminal: TerminalId) {
        self.changes.tabs.extend(self.panes.get(&terminal).map(|pane| pane.tab));
    }

    /// The pane that has, or once had, this id.
    pub fn terminal_of(&self, id: PaneId) -> Option<TerminalId> {
        self.terminals.get(&id).copied()
    }

    pub fn position(&self, id: WorkspaceId) -> Option<usize> {
        self.order.iter().position(|&found| found == id)
    }

    pub fn focused_tab(&self) -> Option<TabId> {
        Some(self[self.focus.as_ref()?.current()].focus.current())
    }

    pub fn focused_pane(&self) -> Option<TerminalId> {
        Some(self[self.focused_tab()?].focus.current())
    }

    pub fn placement(&self, tab: &Tab) -> Placement {
        tab.placement(self.headless)
    }

    pub fn set_headless(&mut self, room: Room) {
        if std::mem::replace(&mut self.headless, room) != room {
            self.changes
                .tabs
                .extend(self.workspaces.values().flat_map(|found| &found.tabs).map(|tab| tab.id));
        }
    }

    pub fn next_workspace_id(&mut self) -> WorkspaceId {
        self.workspaces_made += 1;
        WorkspaceId(self.workspaces_made)
    }

    /// Adds a workspace at the end. Its first tab must follow within the same change.
    pub fn add_workspace(&mut self, workspace: Workspace) {
        self.focus.get_or_insert(FocusHistory::new(workspace.id));
        self.order.push(workspace.id);
        self.changes.workspaces.insert(workspace.id);
        self.workspaces.insert(workspace.id, workspace);
    }

    /// Adds a tab at the end of its workspace, with the panes that its tree names.
    pub fn add_tab(&mut self, tab: Tab, panes: impl IntoIterator<Item = Pane>) {
        panes.into_iter().for_each(|pane| self.register(pane));
        self.changes.tabs.insert(tab.id);
        let workspace = tab.id.workspace;
        self[workspace].tabs.push(tab);
    }

    /// Adds a pane to the tab that it names, which unzooms so that the pane can be seen.
    pub fn add_pane(&mut self, pane: Pane, place: Beside) {
        let tab = &mut self[pane.tab];
        tab.root.divide(place.target, place.axis, place.ratio, pane.terminal);
        tab.zoomed = false;
        self.register(pane);
    }

    fn register(&mut self, pane: Pane) {
        self.terminals.extend(pane.aliases.iter().chain([&pane.id]).map(|&id| (id, pane.terminal)));
        self.changes.panes.insert(pane.terminal);
        self.panes.insert(pane.terminal, pane);
    }

    /// Takes a pane out, and with it a tab that it leaves empty. An emptied workspace stays until
    /// [`Self::remove_if_empty`], because the pane may be on its way to a new tab there.
    pub fn take_pane(&mut self, terminal: TerminalId) -> Option<Pane> {
        let pane = self.panes.remove(&terminal)?;
        self.changes.panes.insert(terminal);
        pane.aliases.iter().chain([&pane.id]).for_each(|id| _ = self.terminals.remove(id));
        let tab = &mut self[pane.tab];
        if let Some(heir) = tab.root.remove(terminal) {
            tab.zoomed &= tab.focus.current() != terminal && matches!(tab.root, Node::Split(_));
            tab.focus.forget(terminal, heir);
        } else {
            let workspace = &mut self[pane.tab.workspace];
            let index = workspace.tab_index(pane.tab)?;
            workspace.tabs.remove(index);
            if let Some(heir) = workspace.tabs.get(index.saturating_sub(1)) {
                workspace.focus.forget(pane.tab, heir.id);
            }
        }
        Some(pane)
    }

    pub fn remove_if_empty(&mut self, id: WorkspaceId) {
        let workspace = &mut self[id];
        if let Some(first) = workspace.tabs.first() {
            if workspace.tab_index(workspace.focus.current()).is_none() {
                workspace.focus = FocusHistory::new(first.id);
            }
            return;
        }
        let index = self.position(id).unwrap_or_default();
        self.order.remove(index);
        self.workspaces.remove(&id);
        match (self.order.get(index.saturating_sub(1)), &mut self.focus) {
            (Some(&heir), Some(focus)) => focus.forget(id, heir),
            _ => self.focus = None,
        }
    }

    /// Closes panes, and the tabs and workspaces that this empties.
    pub fn close_panes(&mut self, terminals: &[TerminalId]) {
        for &terminal in terminals {
            if let Some(pane) = self.take_pane(terminal) {
                self.remove_if_empty(pane.tab.workspace);
                self.changes.closed.push(pane);
            }
        }
    }

    pub fn focus_tab(&mut self, id: TabId) {
        if self.focused_tab() != Some(id) {
            self[id.workspace].focus.visit(id);
            self.focus.iter_mut().for_each(|focus| focus.visit(id.workspace));
        }
    }

    /// Focuses a pane as a user's choice, which counts as seeing every agent in its tab.
    pub fn focus_pane(&mut self, terminal: TerminalId) {
        let tab = self[terminal].tab;
        self[tab].focus.visit(terminal);
        self.focus_tab(tab);
        self.mark_seen(tab);
    }

    /// Focuses a tab's active pane as a user's choice.
    pub fn enter_tab(&mut self, id: TabId) {
        self.focus_pane(self[id].focus.current());
    }

    pub fn mark_seen(&mut self, tab: TabId) {
        let unseen: Vec<_> = self[tab].root.panes().filter(|&pane| self[pane].agent.is_unseen()).collect();
        unseen.into_iter().for_each(|pane| self[pane].agent.mark_seen());
    }

    /// Puts `block` ahead of `before`, or last.
    pub fn reorder(&mut self, block: &[WorkspaceId], before: Option<WorkspaceId>) {
        let moved: BTreeSet<_> = block.iter().collect();
        self.order.retain(|id| !moved.contains(id));
        let index = before.and_then(|id| self.position(id)).unwrap_or(self.order.len());
        self.order.splice(index..index, block.iter().copied());
        self.changes.workspaces.extend(block);
    }

    pub fn announce(&mut self, event: Kind) {
        self.changes.announced.push(event);
    }

    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }
}

// Indexing is for ids that were looked up within the same change.

impl Index<WorkspaceId> for Tree {
    type Output = Workspace;

    fn index(&self, id: WorkspaceId) -> &Workspace {
        &self.workspaces[&id]
    }
}

impl IndexMut<WorkspaceId> for Tree {
    fn index_mut(&mut self, id: WorkspaceId) -> &mut Workspace {
        self.changes.workspaces.insert(id);
        self.workspaces.get_mut(&id).expect("a live workspace")
    }
}

impl Index<TabId> for Tree {
    type Output = Tab;

    fn index(&self, id: TabId) -> &Tab {
        self.tab(id).expect("a live tab")
    }
}

impl IndexMut<TabId> for Tree {
    fn index_mut(&mut self, id: TabId) -> &mut Tab {
        self.changes.tabs.insert(id);
        self[id.workspace].tabs.iter_mut().find(|tab| tab.id == id).expect("a live tab")
    }
}

impl Index<TerminalId> for Tree {
    type Output = Pane;

    fn index(&self, terminal: TerminalId) -> &Pane {
        &self.panes[&terminal]
    }
}

impl IndexMut<TerminalId> for Tree {
    fn index_mut(&mut self, terminal: TerminalId) -> &mut Pane {
        self.pane_mut(terminal).expect("a live pane")
    }
}
