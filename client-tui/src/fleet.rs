//! Every server that this client knows, and which of them it shows.

use std::collections::HashMap;

use herdr_sdk::Mirror;
use herdr_sdk::v1::attach_request::Kind as Request;
use herdr_sdk::v1::{
    Agent, AgentStatus, Input, Pane, Snapshot, Tab, TabLayout, View, ViewerInput, Workspace,
};

use crate::commands::Popup;
use crate::link::Link;
use crate::screen::Screen;

/// A workspace, tab or pane on one of the servers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The server's index in the fleet.
    pub server: usize,
    pub spot: Spot,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Workspace(String),
    Tab(String),
    Pane(String),
}

impl Spot {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Workspace(_) => "workspace",
            Self::Tab(_) => "tab",
            Self::Pane(_) => "pane",
        }
    }
}

impl Place {
    pub fn workspace(server: usize, id: &str) -> Self {
        Self { server, spot: Spot::Workspace(id.into()) }
    }

    pub fn tab(server: usize, id: &str) -> Self {
        Self { server, spot: Spot::Tab(id.into()) }
    }

    pub fn pane(server: usize, id: &str) -> Self {
        Self { server, spot: Spot::Pane(id.into()) }
    }
}

pub enum Connection {
    Opening,
    Up(Link),
    /// Why; it is being retried.
    Down(String),
}

pub struct Server {
    pub name: String,
    pub remote: bool,
    pub connection: Connection,
    /// The last that was heard, which stays on screen while the link is down.
    pub mirror: Mirror,
    pub view: View,
    /// By terminal id.
    pub screens: HashMap<String, Screen>,
    /// A window title that a script has set.
    pub title: Option<String>,
    /// The last popup that was asked for.
    pub popup: Option<Popup>,
}

impl Server {
    pub fn new(name: String, remote: bool) -> Self {
        let (mirror, view, screens) = Default::default();
        Self {
            name,
            remote,
            connection: Connection::Opening,
            mirror,
            view,
            screens,
            title: None,
            popup: None,
        }
    }

    pub fn show(&mut self, view: View) {
        self.screens
            .retain(|id, _| view.terminals.values().chain(&view.popup_terminal_id).any(|shown| shown == id));
        self.view = view;
    }

    pub fn link(&self) -> Option<&Link> {
        match &self.connection {
            Connection::Up(link) => Some(link),
            _ => None,
        }
    }

    /// What is sent while the link is down is dropped, never kept for later.
    pub fn send(&self, request: Request) {
        if let Some(link) = self.link() {
            link.send(request);
        }
    }

    pub fn type_into(&self, terminal_id: String, input: Input) {
        self.send(Request::Input(ViewerInput { terminal_id, events: vec![input] }));
    }

    pub fn session(&self) -> &Snapshot {
        self.mirror.snapshot()
    }

    pub fn layout(&self) -> Option<&TabLayout> {
        self.view.layout.as_ref()
    }

    pub fn workspace(&self, spot: &Spot) -> Option<&Workspace> {
        let id = match spot {
            Spot::Workspace(id) => id,
            Spot::Tab(_) | Spot::Pane(_) => &self.tab(spot)?.workspace_id,
        };
        self.session().workspaces.iter().find(|workspace| workspace.workspace_id == *id)
    }

    pub fn tab(&self, spot: &Spot) -> Option<&Tab> {
        let id = match spot {
            Spot::Workspace(_) => &self.workspace(spot)?.active_tab_id,
            Spot::Tab(id) => id,
            Spot::Pane(_) => &self.pane(spot)?.tab_id,
        };
        self.session().tabs.iter().find(|tab| tab.tab_id == *id)
    }

    pub fn pane(&self, spot: &Spot) -> Option<&Pane> {
        let id = match spot {
            Spot::Pane(id) => id,
            Spot::Workspace(_) | Spot::Tab(_) => {
                let tab = self.tab(spot)?;
                &self.session().layouts.iter().find(|layout| layout.tab_id == tab.tab_id)?.focused_pane_id
            }
        };
        self.session().panes.iter().find(|pane| pane.pane_id == *id)
    }

    pub fn agent(&self, pane_id: &str) -> Option<&Agent> {
        self.session().agents.iter().find(|agent| agent.pane_id == pane_id)
    }

    pub fn tabs_of(&self, workspace_id: &str) -> Vec<&Tab> {
        self.session().tabs.iter().filter(|tab| tab.workspace_id == workspace_id).collect()
    }

    /// Each workspace that is no other's worktree, with those that are its worktrees.
    pub fn families(&self) -> Vec<(&Workspace, Vec<&Workspace>)> {
        let workspaces = &self.session().workspaces;
        let checkouts =
            workspaces.iter().filter_map(|workspace| Some((workspace, workspace.worktree.as_ref()?)));
        let mains = checkouts.clone().filter(|(_, checkout)| !checkout.is_linked_worktree);
        let mains: HashMap<_, _> = mains.rev().map(|(main, checkout)| (&checkout.repo_key, main)).collect();
        let mut children: HashMap<&str, Vec<&Workspace>> = HashMap::new();
        let mut heads = Vec::new();
        for workspace in workspaces {
            let linked = workspace.worktree.as_ref().filter(|checkout| checkout.is_linked_worktree);
            match linked.and_then(|checkout| mains.get(&checkout.repo_key)) {
                Some(main) => children.entry(&main.workspace_id).or_default().push(workspace),
                None => heads.push(workspace),
            }
        }
        heads
            .into_iter()
            .map(|head| (head, children.remove(&*head.workspace_id).unwrap_or_default()))
            .collect()
    }

    /// The terminal that typing goes to: the popup, the active pane, or the only one of a direct attachment.
    pub fn focused_terminal(&self) -> Option<&String> {
        self.view.popup_terminal_id.as_ref().or_else(|| match self.layout() {
            Some(layout) => self.view.terminals.get(&layout.focused_pane_id),
            None => self.screens.keys().next(),
        })
    }

    pub fn focused_screen(&self) -> Option<&Screen> {
        self.screens.get(self.focused_terminal()?)
    }
}

pub struct Fleet {
    /// Never empty. The first is the one that Herdr was started for.
    pub servers: Vec<Server>,
    pub active: usize,
}

impl Fleet {
    pub fn shown(&self) -> &Server {
        &self.servers[self.active]
    }

    pub fn shown_mut(&mut self) -> &mut Server {
        &mut self.servers[self.active]
    }

    /// The pane that this client has focused.
    pub fn here(&self) -> Option<Place> {
        Some(Place::pane(self.active, &self.shown().layout()?.focused_pane_id))
    }

    /// Whether the place is, or holds, the focused pane.
    pub fn is_here(&self, place: &Place) -> bool {
        let layout = self.shown().layout().filter(|_| place.server == self.active);
        layout.is_some_and(|layout| match &place.spot {
            Spot::Workspace(id) => layout.workspace_id == *id,
            Spot::Tab(id) => layout.tab_id == *id,
            Spot::Pane(id) => layout.focused_pane_id == *id,
        })
    }

    /// Every workspace, in the sidebar's order.
    pub fn workspaces(&self) -> Vec<Place> {
        let of_server = |(index, server): (usize, &Server)| {
            let members = server.families().into_iter().flat_map(|(head, rest)| [vec![head], rest].concat());
            members.map(|workspace| Place::workspace(index, &workspace.workspace_id)).collect::<Vec<_>>()
        };
        self.servers.iter().enumerate().flat_map(of_server).collect()
    }

    /// Every agent with its server's index, in the order of their workspaces.
    pub fn agents(&self) -> impl Iterator<Item = (usize, &Agent)> {
        let servers = self.servers.iter().enumerate();
        servers.flat_map(|(index, server)| server.session().agents.iter().map(move |agent| (index, agent)))
    }

    /// The agents that are blocked or done, longest wait first.
    pub fn waiting(&self) -> Vec<(usize, &Agent)> {
        let waits = |agent: &Agent| matches!(agent.agent_status(), AgentStatus::Blocked | AgentStatus::Done);
        let mut waiting: Vec<_> = self.agents().filter(|(_, agent)| waits(agent)).collect();
        waiting.sort_by_key(|(_, agent)| (agent.state_since_ms, agent.state_change_seq));
        waiting
    }

    /// What to call an agent: `reviewer`, or `box/reviewer` on another host.
    pub fn agent_name(&self, server: usize, agent: &Agent) -> String {
        self.qualified(server, name_of(agent))
    }

    pub fn qualified(&self, server: usize, name: &str) -> String {
        if server == 0 { name.into() } else { format!("{}/{name}", self.servers[server].name) }
    }

    /// The label of the workspace that a place is in.
    pub fn workspace_label(&self, place: &Place) -> &str {
        self.servers[place.server].workspace(&place.spot).map_or("", |workspace| &workspace.label)
    }
}

/// What to call an agent on its own host.
pub fn name_of(agent: &Agent) -> &str {
    agent.name.as_ref().or(agent.display_agent.as_ref()).or(agent.agent.as_ref()).unwrap_or(&agent.pane_id)
}
