//! Makes workspaces, tabs and panes. Each takes its ids, starts its processes with them, and only
//! then enters the tree, so a failure leaves nothing half-made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use herdr_proto::{Error, Result, v1 as pb};
use herdr_sdk::config::NewCwd;
use herdr_terminal::Size;

use super::{Launch, Started, bind, foreground, home_or_root};
use crate::hub::Hub;
use crate::mux::{
    Beside, Mux, Node, Pane, PaneId, Tab, TabId, TerminalId, Workspace, WorkspaceId, arrange, find,
};

/// The most panes in a session.
const MAX_PANES: usize = 10_000;

/// What a new pane is to be.
#[derive(Clone, Default)]
pub struct NewPane {
    pub cwd: Option<PathBuf>,
    /// The pane whose directory to follow when there is no `cwd`.
    pub source: Option<TerminalId>,
    pub env: BTreeMap<String, String>,
    pub command: Vec<String>,
    pub keep_open: bool,
    pub label: Option<String>,
    pub right_click_to_pane: bool,
}

struct Ready {
    pane: Pane,
    started: Started,
}

impl Ready {
    fn enter(mut self, hub: &Arc<Hub>) -> Pane {
        bind(hub, &mut self.pane, self.started);
        self.pane
    }
}

impl NewPane {
    async fn start(self, hub: &Arc<Hub>, ids: (TerminalId, TabId, PaneId), size: Size) -> Result<Ready> {
        if hub.read(|mux| mux.tree.pane_count()) >= MAX_PANES {
            return Err(Error::limit(format!("a session can have {MAX_PANES} panes")));
        }
        let (terminal, tab, id) = ids;
        let cwd = self.cwd.map_or_else(|| default_cwd(hub, self.source), Ok)?;
        let Self { label, command, keep_open, right_click_to_pane, .. } = self;
        let pane =
            Pane { label, command, keep_open, right_click_to_pane, ..Pane::new(terminal, id, tab, cwd) };
        let mut launch = Launch { argv: pane.command.clone(), ..Launch::shell_for(&pane, size) };
        launch.env.splice(..0, self.env);
        Ok(Ready { started: hub.launcher.start(hub, launch).await?, pane })
    }
}

/// An absolute, existing directory, with `~` and links resolved.
pub fn directory(path: &Path) -> Result<PathBuf> {
    let path = herdr_sdk::paths::expand_tilde(path);
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::invalid("invalid_cwd", format!("cannot start in {path:?}: {cause}"))
    };
    if path.is_relative() {
        return Err(refuse(&"the path must be absolute"));
    }
    let resolved = path.canonicalize().map_err(|error| refuse(&error))?;
    if resolved.is_dir() { Ok(resolved) } else { Err(refuse(&"it is not a directory")) }
}

fn default_cwd(hub: &Hub, source: Option<TerminalId>) -> Result<PathBuf> {
    let found = match &hub.config().terminal.new_cwd {
        NewCwd::Follow => source.and_then(|source| foreground::cwd(hub, source)),
        NewCwd::Home => None,
        NewCwd::Current => std::env::current_dir().ok(),
        NewCwd::Path(path) => Some(directory(path)?),
    };
    Ok(found.filter(|directory| directory.is_dir()).unwrap_or_else(home_or_root))
}

#[derive(Default)]
pub struct NewWorkspace {
    pub label: Option<String>,
    pub worktree: Option<pb::WorkspaceWorktree>,
    pub pane: NewPane,
    pub focus: bool,
}

/// In these, `answer` runs in the same change that adds the new pane, before it can have exited.
pub async fn workspace<T>(
    hub: &Arc<Hub>,
    new: NewWorkspace,
    answer: impl FnOnce(&mut Mux, TerminalId) -> T,
) -> Result<T> {
    let terminal = hub.launcher.next_terminal_id();
    let (id, tab, size) = hub.observe(|mux| {
        let id = mux.tree.next_workspace_id();
        let tab = Tab { room: mux.viewers.room(), ..Tab::new(id.first_ids().0, None, Node::Pane(terminal)) };
        let size = mux.tree.placement(&tab).panes[0].size();
        (id, tab, size)
    });
    let ready = new.pane.start(hub, (terminal, tab.id, id.first_ids().1), size).await?;
    Ok(hub.change(|mux| {
        mux.tree.add_workspace(Workspace { worktree: new.worktree, ..Workspace::new(id, new.label) });
        mux.tree.add_tab(tab, [ready.enter(hub)]);
        if new.focus {
            mux.tree.focus_pane(terminal);
        }
        answer(mux, terminal)
    }))
}

pub struct NewTab {
    pub workspace: WorkspaceId,
    pub label: Option<String>,
    pub root: Node,
    /// One for each pane of `root`, in its order.
    pub panes: Vec<NewPane>,
    pub focus: bool,
}

pub async fn tab<T>(hub: &Arc<Hub>, new: NewTab, answer: impl FnOnce(&mut Mux, TabId) -> T) -> Result<T> {
    let NewTab { workspace, label, root, panes, focus } = new;
    let still_open = |mux: &Mux| find::workspace(&mux.tree, &workspace.to_string());
    let (tab, places) = hub.observe(|mux| {
        still_open(mux)?;
        let tab =
            Tab { room: mux.viewers.room(), ..Tab::new(mux.tree[workspace].next_tab_id(), label, root) };
        let placed = mux.tree.placement(&tab).panes.into_iter();
        let places = placed
            .map(|placed| ((placed.terminal, tab.id, mux.tree[workspace].next_pane_id()), placed.size()));
        let places: Vec<_> = places.collect();
        Ok::<_, Error>((tab, places))
    })?;
    let mut ready = Vec::new();
    for (pane, (ids, size)) in panes.into_iter().zip(places) {
        ready.push(pane.start(hub, ids, size).await?);
    }
    hub.change(|mux| {
        still_open(mux)?;
        let id = tab.id;
        mux.tree.add_tab(tab, ready.into_iter().map(|ready| ready.enter(hub)));
        if focus {
            mux.tree.enter_tab(id);
        }
        Ok(answer(mux, id))
    })
}

pub async fn split<T>(
    hub: &Arc<Hub>,
    place: Beside,
    new: NewPane,
    answer: impl FnOnce(&mut Mux, TerminalId) -> T,
) -> Result<T> {
    let terminal = hub.launcher.next_terminal_id();
    let (tab, id, size) = hub.observe(|mux| {
        let tab = &mux.tree[find::still(&mux.tree, place.target)?.tab];
        arrange::check_room_in(tab)?;
        let mut after = Tab { room: tab.room, ..Tab::new(tab.id, None, tab.root.clone()) };
        after.root.divide(place.target, place.axis, place.ratio, terminal);
        let placement = mux.tree.placement(&after);
        let size = placement.pane(terminal).unwrap_or(&placement.panes[0]).size();
        Ok::<_, Error>((after.id, mux.tree[after.id.workspace].next_pane_id(), size))
    })?;
    let ready = new.start(hub, (terminal, tab, id), size).await?;
    hub.change(|mux| {
        if find::still(&mux.tree, place.target)?.tab != tab {
            return Err(Error::failed("pane_split_failed", "the pane moved while it was being split"));
        }
        arrange::check_room_in(&mux.tree[tab])?;
        mux.tree.add_pane(ready.enter(hub), place);
        Ok(answer(mux, terminal))
    })
}
