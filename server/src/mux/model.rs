//! Workspaces, tabs and panes as plain data. [`Tree`](super::Tree) keeps them consistent.

use std::path::PathBuf;
use std::sync::Arc;

use herdr_proto::{Error, Result, v1 as pb};
use herdr_pty::Pty;

use super::{FocusHistory, Node, PaneId, Placement, Room, TabId, TerminalId, WorkspaceId};
use crate::agents;
use crate::panes::Process;

pub struct Workspace {
    pub id: WorkspaceId,
    pub label: Option<String>,
    /// Never empty once a change is over.
    pub tabs: Vec<Tab>,
    pub focus: FocusHistory<TabId>,
    pub tabs_made: u64,
    pub panes_made: u64,
    pub worktree: Option<pb::WorkspaceWorktree>,
    pub git: Option<pb::GitStatus>,
    pub metadata: agents::WorkspaceSlot,
}

impl Workspace {
    /// A workspace that is about to get its first tab and pane, whose ids are already taken.
    pub fn new(id: WorkspaceId, label: Option<String>) -> Self {
        Self {
            id,
            label,
            tabs: Vec::new(),
            focus: FocusHistory::new(id.first_ids().0),
            tabs_made: 1,
            panes_made: 1,
            worktree: None,
            git: None,
            metadata: agents::WorkspaceSlot::default(),
        }
    }

    pub fn next_tab_id(&mut self) -> TabId {
        self.tabs_made += 1;
        TabId { workspace: self.id, number: self.tabs_made }
    }

    pub fn next_pane_id(&mut self) -> PaneId {
        self.panes_made += 1;
        PaneId { workspace: self.id, number: self.panes_made }
    }

    pub fn tab_index(&self, id: TabId) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.id == id)
    }

    pub fn move_tab(&mut self, from: usize, to: usize) {
        let tab = self.tabs.remove(from);
        self.tabs.insert(to, tab);
    }

    pub fn panes(&self) -> impl Iterator<Item = TerminalId> + '_ {
        self.tabs.iter().flat_map(|tab| tab.root.panes())
    }
}

pub struct Tab {
    pub id: TabId,
    pub label: Option<String>,
    pub root: Node,
    pub focus: FocusHistory<TerminalId>,
    pub zoomed: bool,
    /// That of the client that last used it; unset until one has.
    pub room: Option<Room>,
}

impl Tab {
    pub fn new(id: TabId, label: Option<String>, root: Node) -> Self {
        Self { id, label, focus: FocusHistory::new(root.first_pane()), root, zoomed: false, room: None }
    }

    pub fn placement(&self, default_room: Room) -> Placement {
        let room = self.room.unwrap_or(default_room);
        Placement::of(&self.root, room, (self.zoomed || room.single_pane).then(|| self.focus.current()))
    }
}

pub struct Pane {
    pub terminal: TerminalId,
    pub id: PaneId,
    /// Its ids in earlier workspaces, which its processes still have in their environment.
    pub aliases: Vec<PaneId>,
    pub tab: TabId,
    pub label: Option<String>,
    pub right_click_to_pane: bool,
    /// What it runs in place of a shell; empty for a shell.
    pub command: Vec<String>,
    /// Whether a shell takes over when that command ends.
    pub keep_open: bool,
    pub cwd: PathBuf,
    /// A saved directory that was missing at restore. It is saved again until the user leaves.
    pub missing_cwd: Option<PathBuf>,
    pub foreground_cwd: Option<PathBuf>,
    pub foreground_name: Option<String>,
    /// Whether it has been quiet since the last look at those.
    pub settled: bool,
    pub title: String,
    pub revision: u64,
    pub scrolled_back: u64,
    /// Unset if a restored pane's shell could not start.
    pub process: Option<Process>,
    pub agent: agents::Slot,
}

impl Pane {
    pub fn new(terminal: TerminalId, id: PaneId, tab: TabId, cwd: PathBuf) -> Self {
        Self {
            terminal,
            id,
            aliases: Vec::new(),
            tab,
            label: None,
            right_click_to_pane: false,
            command: Vec::new(),
            keep_open: false,
            cwd,
            missing_cwd: None,
            foreground_cwd: None,
            foreground_name: None,
            settled: false,
            title: String::new(),
            revision: 0,
            scrolled_back: 0,
            process: None,
            agent: agents::Slot::default(),
        }
    }

    pub fn process(&self) -> Result<&Process> {
        self.process.as_ref().ok_or_else(|| {
            Error::refused(
                "pane_unavailable",
                format!("pane {} has no process: its shell could not start", self.id),
            )
        })
    }

    pub fn pty(&self) -> Result<Arc<Pty>> {
        Ok(self.process()?.pty.clone())
    }
}
