//! The shape of `state.json`. Within a format version, fields are only added, with defaults.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use herdr_proto::v1 as pb;
use serde::{Deserialize, Serialize};

use crate::agents;
use crate::events::EventLog;
use crate::mux::{Axis, Mux, Node, Pane, PaneId, Room, TabId, TerminalId, Tree, Workspace, WorkspaceId};

pub const FORMAT: u32 = 1;

/// Generic so that a save can reuse the text of what has not changed.
#[derive(Serialize, Deserialize)]
pub struct State<W = SavedWorkspace, P = SavedPane> {
    pub format: u32,
    pub workspaces_made: u64,
    pub events_reserved: u64,
    pub focused_workspace: Option<WorkspaceId>,
    pub workspaces: Vec<W>,
    pub panes: Vec<P>,
}

impl Default for State {
    fn default() -> Self {
        let (workspaces, panes) = (Vec::new(), Vec::new());
        Self {
            format: FORMAT,
            workspaces_made: 0,
            events_reserved: 0,
            focused_workspace: None,
            workspaces,
            panes,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedWorkspace {
    pub id: WorkspaceId,
    pub label: Option<String>,
    pub tabs_made: u64,
    pub panes_made: u64,
    pub active_tab: TabId,
    pub worktree: Option<SavedWorktree>,
    pub tabs: Vec<SavedTab>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedWorktree {
    repo_key: String,
    repo_name: String,
    repo_root: String,
    checkout_path: String,
    linked: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SavedTab {
    pub id: TabId,
    pub label: Option<String>,
    pub active_pane: TerminalId,
    pub zoomed: bool,
    pub room: Option<Room>,
    /// Each split followed by its two halves. Flat, since JSON readers limit nesting.
    pub layout: Vec<SavedNode>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum SavedNode {
    Pane(TerminalId),
    Split { split: Axis, ratio: f64 },
}

#[derive(Serialize, Deserialize)]
pub struct SavedPane {
    pub terminal: TerminalId,
    pub id: PaneId,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<PaneId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub cwd: SavedPath,
    /// These two count only while its process lives. The command is left out: it may hold a prompt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub runs_command: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep_open: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub right_click_to_pane: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<agents::Saved>,
}

/// A path as text, or as bytes if it is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum SavedPath {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<&Path> for SavedPath {
    fn from(path: &Path) -> Self {
        path.to_str()
            .map_or_else(|| Self::Bytes(path.as_os_str().as_bytes().into()), |text| Self::Text(text.into()))
    }
}

impl From<SavedPath> for PathBuf {
    fn from(path: SavedPath) -> Self {
        match path {
            SavedPath::Text(text) => text.into(),
            SavedPath::Bytes(bytes) => OsString::from_vec(bytes).into(),
        }
    }
}

impl From<&Workspace> for SavedWorkspace {
    fn from(workspace: &Workspace) -> Self {
        let tabs = workspace.tabs.iter().map(|tab| SavedTab {
            id: tab.id,
            label: tab.label.clone(),
            active_pane: tab.focus.current(),
            zoomed: tab.zoomed,
            room: tab.room,
            layout: flatten(&tab.root),
        });
        Self {
            id: workspace.id,
            label: workspace.label.clone(),
            tabs_made: workspace.tabs_made,
            panes_made: workspace.panes_made,
            active_tab: workspace.focus.current(),
            worktree: workspace.worktree.clone().map(Into::into),
            tabs: tabs.collect(),
        }
    }
}

impl From<&Pane> for SavedPane {
    fn from(pane: &Pane) -> Self {
        Self {
            terminal: pane.terminal,
            id: pane.id,
            aliases: pane.aliases.clone(),
            label: pane.label.clone(),
            cwd: pane.missing_cwd.as_ref().unwrap_or(&pane.cwd).as_path().into(),
            runs_command: !pane.command.is_empty(),
            keep_open: pane.keep_open,
            right_click_to_pane: pane.right_click_to_pane,
            agent: pane.agent.saved(),
        }
    }
}

impl From<pb::WorkspaceWorktree> for SavedWorktree {
    fn from(worktree: pb::WorkspaceWorktree) -> Self {
        let pb::WorkspaceWorktree { repo_key, repo_name, repo_root, checkout_path, is_linked_worktree } =
            worktree;
        Self { repo_key, repo_name, repo_root, checkout_path, linked: is_linked_worktree }
    }
}

impl From<SavedWorktree> for pb::WorkspaceWorktree {
    fn from(SavedWorktree { repo_key, repo_name, repo_root, checkout_path, linked }: SavedWorktree) -> Self {
        Self { repo_key, repo_name, repo_root, checkout_path, is_linked_worktree: linked }
    }
}

fn flatten(root: &Node) -> Vec<SavedNode> {
    let (mut flat, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        flat.push(match node {
            Node::Pane(terminal) => SavedNode::Pane(*terminal),
            Node::Split(split) => {
                pending.extend(split.halves.iter().rev());
                SavedNode::Split { split: split.axis, ratio: split.ratio }
            }
        });
    }
    flat
}

impl SavedTab {
    /// The tree, or `None` if the list is not one.
    pub fn root(&self) -> Option<Node> {
        let mut built = Vec::new();
        for node in self.layout.iter().rev() {
            let node = match *node {
                SavedNode::Pane(terminal) => Node::Pane(terminal),
                SavedNode::Split { split, ratio } => Node::split(split, ratio, built.pop()?, built.pop()?),
            };
            built.push(node);
        }
        built.pop().filter(|_| built.is_empty())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("it has format {0}, from a newer herdr, and this version reads format {FORMAT}")]
    Newer(u64),
    #[error("it is damaged or unreadable ({0})")]
    Damaged(String),
}

impl State {
    pub fn parse(bytes: &[u8]) -> Result<Self, Unusable> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }

        // An editor may have added a byte order mark.
        let bytes = bytes.trim_prefix("\u{feff}".as_bytes());
        let damaged = |error: serde_json::Error| Unusable::Damaged(error.to_string());
        let Versioned { format } = serde_json::from_slice(bytes).map_err(damaged)?;
        if format > FORMAT.into() {
            return Err(Unusable::Newer(format));
        }
        let state: Self = serde_json::from_slice(bytes).map_err(damaged)?;
        state.check().map(|()| state).map_err(Unusable::Damaged)
    }

    /// A mux with nothing in it yet, whose counters go on from these.
    pub fn empty_mux(&self) -> Mux {
        Mux::new(Tree::new(self.workspaces_made), EventLog::starting_after(self.events_reserved))
    }

    /// For a copy that may lag the real state: leaves out the ids that could have been given since.
    pub fn skip_unrecorded_ids(&mut self) {
        const MARGIN: u64 = 100;
        self.workspaces_made += MARGIN;
        for workspace in &mut self.workspaces {
            workspace.tabs_made += MARGIN;
            workspace.panes_made += MARGIN;
        }
    }

    /// Says what contradicts the rest, so that a damaged file never becomes a broken tree.
    fn check(&self) -> Result<(), String> {
        use std::collections::{HashMap, HashSet};
        let mut unplaced: HashMap<_, _> = self.panes.iter().map(|pane| (pane.terminal, pane.id)).collect();
        let (mut workspaces, mut tabs, mut panes) = (HashSet::new(), HashSet::new(), HashSet::new());
        // Far from overflow, and far above any count that a session reaches.
        let countable = |made: u64| made < 1 << 60;
        for workspace in &self.workspaces {
            let id = workspace.id;
            let sound = workspaces.insert(id)
                && id.0 <= self.workspaces_made
                && countable(workspace.tabs_made.max(workspace.panes_made))
                && workspace.tabs.iter().any(|tab| tab.id == workspace.active_tab);
            sound.ok_or_else(|| format!("workspace {id} is inconsistent"))?;
            for tab in &workspace.tabs {
                let mut placed = |terminal| {
                    let pane = unplaced.remove(&terminal);
                    pane.is_some_and(|pane| {
                        pane.workspace == id && pane.number <= workspace.panes_made && panes.insert(pane)
                    })
                };
                let sound = tabs.insert(tab.id)
                    && tab.id.workspace == id
                    && tab.id.number <= workspace.tabs_made
                    && tab.layout.len() < 2 * crate::mux::arrange::MAX_TAB_PANES
                    && tab.root().is_some_and(|root| {
                        root.panes().all(&mut placed) && root.panes().any(|pane| pane == tab.active_pane)
                    });
                sound.ok_or_else(|| format!("tab {} is inconsistent", tab.id))?;
            }
        }
        let sound =
            panes.len() == self.panes.len() && countable(self.workspaces_made.max(self.events_reserved));
        sound.ok_or_else(|| "its panes or counters are inconsistent".to_owned())
    }
}
