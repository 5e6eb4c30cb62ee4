//! Turns changes into events by comparing records with the ones last published, so that no
//! operation can forget to tell subscribers what it did.

use std::collections::{BTreeSet, HashMap};

use herdr_proto::v1::event::Kind;
use herdr_proto::v1::{self as pb};

use super::{Changes, TabId, TerminalId, Tree, WorkspaceId, records};

#[derive(Default)]
pub struct Published {
    workspaces: HashMap<WorkspaceId, pb::Workspace>,
    tabs: HashMap<TabId, pb::Tab>,
    layouts: HashMap<TabId, pb::TabLayout>,
    panes: HashMap<TerminalId, PublishedPane>,
    focus: Option<(TabId, TerminalId)>,
}

struct PublishedPane {
    tab: TabId,
    pane: pb::Pane,
    agent: Option<Box<pb::Agent>>,
}

/// One commit's events, in the order in which a subscriber can apply them.
#[derive(Default)]
struct Batch {
    created_workspaces: Vec<Kind>,
    created_tabs: Vec<Kind>,
    panes: Vec<Kind>,
    closed: Vec<Kind>,
    updated: Vec<Kind>,
}

impl Published {
    pub fn events(&mut self, tree: &Tree, changes: &mut Changes) -> Vec<Kind> {
        let focus = tree.focused_tab().zip(tree.focused_pane());
        let focus_before = std::mem::replace(&mut self.focus, focus);
        let (mut workspaces, mut panes) = (changes.workspaces.clone(), changes.panes.clone());
        if focus != focus_before {
            for (tab, pane) in focus.into_iter().chain(focus_before) {
                workspaces.insert(tab.workspace);
                panes.insert(pane);
            }
        }

        let mut batch = Batch::default();
        panes.into_iter().for_each(|terminal| self.compare_pane(tree, terminal, &mut workspaces, &mut batch));
        changes.tabs.iter().for_each(|&tab| self.compare_layout(tree, tab, &mut batch));
        workspaces.into_iter().for_each(|workspace| self.compare_workspace(tree, workspace, &mut batch));

        let Batch { created_workspaces, created_tabs, panes, closed, updated } = batch;
        let announced = std::mem::take(&mut changes.announced);
        let focused = focus_events(tree, focus_before, focus);
        [created_workspaces, created_tabs, panes, announced, closed, updated, focused]
            .into_iter()
            .flatten()
            .collect()
    }

    fn compare_pane(
        &mut self,
        tree: &Tree,
        terminal: TerminalId,
        stale: &mut BTreeSet<WorkspaceId>,
        batch: &mut Batch,
    ) {
        let before = self.panes.remove(&terminal);
        let Some(pane) = tree.pane(terminal) else {
            if let Some(before) = before {
                batch.closed.extend(
                    agent_left(&before.pane).into_iter().chain([Kind::PaneClosed(pane_id(&before.pane))]),
                );
            }
            return;
        };
        let now = PublishedPane {
            tab: pane.tab,
            pane: records::pane_summary(pane, tree.focused_pane()),
            agent: records::agent(tree, pane).map(Box::new),
        };
        let whole = || pb::PaneEvent { pane: Some(now.pane.clone()) };
        let mut before = before.unwrap_or_else(|| {
            batch.panes.push(Kind::PaneCreated(whole()));
            PublishedPane { tab: now.tab, pane: now.pane.clone(), agent: None }
        });
        before.pane.terminal_title.clone_from(&now.pane.terminal_title);
        before.agent.iter_mut().for_each(|agent| agent.terminal_title.clone_from(&now.pane.terminal_title));

        if before.tab != now.tab {
            batch.panes.push(Kind::PaneMoved(self.pane_moved(tree, &before, &now)));
        } else if before.pane != now.pane {
            batch.panes.push(Kind::PaneUpdated(whole()));
        }
        if before.pane.agent != now.pane.agent {
            batch.panes.extend(agent_left(&before.pane).into_iter().chain(agent_came(&now.pane)));
        }
        if presentation(&before.pane) != presentation(&now.pane) {
            batch.panes.push(Kind::PaneAgentStatusChanged(status_event(&now.pane)));
        }
        if before.agent != now.agent {
            batch.panes.push(match &now.agent {
                Some(agent) => Kind::AgentUpdated(pb::AgentEvent { agent: Some(pb::Agent::clone(agent)) }),
                None => Kind::AgentRemoved(pane_id(&now.pane)),
            });
        }
        if (before.pane.agent_status, &before.pane.cwd) != (now.pane.agent_status, &now.pane.cwd) {
            stale.insert(now.tab.workspace);
        }
        self.panes.insert(terminal, now);
    }

    fn pane_moved(&self, tree: &Tree, before: &PublishedPane, now: &PublishedPane) -> pb::PaneMovedEvent {
        let (from, to) = (before.tab, now.tab);
        let new_workspace = !self.workspaces.contains_key(&to.workspace);
        let (closed_tab_id, closed_workspace_id) = records::closed_behind(tree, from);
        pb::PaneMovedEvent {
            pane: Some(now.pane.clone()),
            previous_pane_id: before.pane.pane_id.clone(),
            previous_tab_id: from.to_string(),
            previous_workspace_id: from.workspace.to_string(),
            created_tab: (!self.tabs.contains_key(&to)).then(|| records::tab(tree, to)),
            created_workspace: new_workspace.then(|| records::workspace(tree, to.workspace)),
            closed_tab_id,
            closed_workspace_id,
        }
    }

    fn compare_layout(&mut self, tree: &Tree, id: TabId, batch: &mut Batch) {
        let before = self.layouts.remove(&id);
        let Some(tab) = tree.tab(id) else {
            batch.closed.extend(self.tabs.remove(&id).map(|_| Kind::TabClosed(tab_id(id))));
            return;
        };
        let layout = records::layout(tree, tab);
        if before.as_ref() != Some(&layout) {
            batch.updated.push(Kind::LayoutUpdated(pb::LayoutEvent { layout: Some(layout.clone()) }));
        }
        self.layouts.insert(id, layout);
    }

    fn compare_workspace(&mut self, tree: &Tree, id: WorkspaceId, batch: &mut Batch) {
        let before = self.workspaces.remove(&id);
        let Some(workspace) = tree.workspace(id) else {
            let closed =
                |last| pb::WorkspaceClosedEvent { workspace_id: id.to_string(), workspace: Some(last) };
            batch.closed.extend(before.map(closed).map(Kind::WorkspaceClosed));
            return;
        };
        for (tab, now) in workspace.tabs.iter().zip(records::tabs(tree, workspace)) {
            let whole = || pb::TabEvent { tab: Some(now.clone()) };
            match self.tabs.get(&tab.id) {
                None => batch.created_tabs.push(Kind::TabCreated(whole())),
                Some(before) if *before != now => batch.updated.push(Kind::TabUpdated(whole())),
                Some(_) => continue,
            }
            self.tabs.insert(tab.id, now);
        }
        let now = records::workspace(tree, id);
        let whole = || pb::WorkspaceEvent { workspace: Some(now.clone()) };
        match before.map(|before| pb::Workspace { number: now.number, ..before }) {
            None => batch.created_workspaces.push(Kind::WorkspaceCreated(whole())),
            Some(before) if before != now => {
                batch.updated.push(Kind::WorkspaceUpdated(whole()));
                batch
                    .updated
                    .extend((before.tokens != now.tokens).then(|| Kind::WorkspaceMetadataUpdated(whole())));
            }
            Some(_) => {}
        }
        self.workspaces.insert(id, now);
    }
}

fn focus_events(
    tree: &Tree,
    before: Option<(TabId, TerminalId)>,
    now: Option<(TabId, TerminalId)>,
) -> Vec<Kind> {
    let Some((tab, pane)) = now.filter(|_| now != before) else { return Vec::new() };
    let (tab_before, workspace_id) = (before.map(|(tab, _)| tab), tab.workspace.to_string());
    let mut events = Vec::new();
    if tab_before.map(|tab| tab.workspace) != Some(tab.workspace) {
        events.push(Kind::WorkspaceFocused(pb::WorkspaceIdEvent { workspace_id: workspace_id.clone() }));
    }
    if tab_before != Some(tab) {
        events.push(Kind::TabFocused(tab_id(tab)));
    }
    events.push(Kind::PaneFocused(pb::PaneIdEvent { pane_id: tree[pane].id.to_string(), workspace_id }));
    events
}

fn tab_id(id: TabId) -> pb::TabIdEvent {
    pb::TabIdEvent { tab_id: id.to_string(), workspace_id: id.workspace.to_string() }
}

fn pane_id(pane: &pb::Pane) -> pb::PaneIdEvent {
    pb::PaneIdEvent { pane_id: pane.pane_id.clone(), workspace_id: pane.workspace_id.clone() }
}

fn presentation(pane: &pb::Pane) -> impl PartialEq + '_ {
    (pane.agent_status, &pane.title, &pane.display_agent, &pane.state_labels)
}

pub fn status_event(pane: &pb::Pane) -> pb::AgentStatusEvent {
    let pb::Pane { pane_id, workspace_id, agent_status, agent, title, display_agent, state_labels, .. } =
        pane.clone();
    pb::AgentStatusEvent { pane_id, workspace_id, agent_status, agent, title, display_agent, state_labels }
}

fn detected(pane: &pb::Pane) -> Option<pb::AgentDetectedEvent> {
    let (agent, pb::PaneIdEvent { pane_id, workspace_id }) = (Some(pane.agent.clone()?), pane_id(pane));
    Some(pb::AgentDetectedEvent { pane_id, workspace_id, agent, ..Default::default() })
}

fn agent_came(pane: &pb::Pane) -> Option<Kind> {
    detected(pane).map(Kind::PaneAgentDetected)
}

fn agent_left(pane: &pb::Pane) -> Option<Kind> {
    let event = pb::AgentDetectedEvent { released: true, final_status: pane.agent_status, ..detected(pane)? };
    Some(Kind::PaneAgentDetected(event))
}
