//! Rebuilds the tree from the state file: on the processes that the keeper kept, or on new shells.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use futures_util::StreamExt;
use herdr_keeper::KeptPane;
use herdr_proto::{Result, v1 as pb};
use herdr_terminal::Size;

use crate::hub::Hub;
use crate::mux::{FocusHistory, Node, Pane, Room, Tab, TabId, TerminalId, Tree, Workspace, records};
use crate::panes::{self, Launch};
use crate::store::format::{SavedPane, State};
use crate::{agents, pane_history, resume};

/// The running processes, by key.
type Kept = HashMap<String, KeptPane>;

/// Unless the state `is_current`, it may not know of every kept pane.
pub async fn restore(hub: &Arc<Hub>, state: State, is_current: bool, kept: Vec<KeptPane>) -> Result<()> {
    let mut kept: Kept = kept.into_iter().map(|pane| (pane.terminal_id.clone(), pane)).collect();
    let sizes = hub.change(|mux| {
        let mut sizes = rebuild(&mut mux.tree, state, &kept);
        if !is_current {
            sizes.extend(kept.values().filter_map(|pane| shelter(&mut mux.tree, pane)));
        }
        sizes
    });

    let survival = sizes.iter().map(|&(terminal, _)| (terminal, kept.contains_key(&terminal.to_string())));
    let resumptions = resume::Plan::for_panes(hub, survival);
    let mut screens = pane_history::Screens::load(hub);
    let mut fresh = Vec::new();
    for (terminal, size) in sizes {
        match kept.remove(&terminal.to_string()).map(|pane| hub.launcher.adopt(hub, pane, size)) {
            Some(Ok(started)) => panes::install(hub, terminal, started),
            Some(Err(error)) => hub.warn(format!("could not take over terminal {terminal}: {error}")),
            None => {
                // A resumed agent draws its conversation again, and its old screen would pass for the new one.
                let history = screens.take(terminal).filter(|_| !resumptions.includes(terminal));
                fresh.push(start_shell(hub, terminal, size, history));
            }
        }
    }
    // Before the first await, so that a successor reads no output until the session is its own.
    hub.launcher.keeper.ready()?;
    // Popups, and panes whose creation was never answered.
    kept.into_keys().for_each(|key| hub.launcher.keeper.close(&key));
    futures_util::stream::iter(fresh).buffer_unordered(16).collect::<()>().await;
    agents::start::take_over(hub);
    tokio::spawn(resumptions.carry_out(hub.clone()));
    Ok(())
}

/// Reads a state file into a tree and starts nothing, for the fuzzer. `None` if the file is refused.
#[doc(hidden)]
pub fn rehearse_restore(bytes: &[u8]) -> Option<pb::Snapshot> {
    let state = State::parse(bytes).ok()?;
    let mut mux = state.empty_mux();
    rebuild(&mut mux.tree, state, &Kept::new());
    mux.commit();
    Some(records::snapshot(&mux.tree, 0))
}

/// Gives a running process that the state has lost a workspace of its own, rather than end it.
fn shelter(tree: &mut Tree, kept: &KeptPane) -> Option<(TerminalId, Size)> {
    let terminal = kept.terminal_id.parse().ok().filter(|&terminal| tree.pane(terminal).is_none())?;
    let workspace = tree.next_workspace_id();
    let (tab_id, pane_id) = workspace.first_ids();
    let tab = Tab::new(tab_id, None, Node::Pane(terminal));
    let size = tree.placement(&tab).panes.first()?.size();
    let cwd = herdr_os::cwd(kept.pid).unwrap_or_else(panes::home_or_root);
    tree.add_workspace(Workspace::new(workspace, Some("recovered".to_owned())));
    tree.add_tab(tab, [Pane::new(terminal, pane_id, tab_id, cwd)]);
    Some((terminal, size))
}

/// Returns each pane with the size that its terminal needs.
fn rebuild(tree: &mut Tree, state: State, kept: &Kept) -> Vec<(TerminalId, Size)> {
    let mut panes: HashMap<_, _> = state.panes.into_iter().map(|pane| (pane.terminal, pane)).collect();
    let mut sizes = Vec::new();
    for saved in state.workspaces {
        tree.add_workspace(Workspace {
            focus: FocusHistory::new(saved.active_tab),
            tabs_made: saved.tabs_made,
            panes_made: saved.panes_made,
            worktree: saved.worktree.map(Into::into),
            ..Workspace::new(saved.id, saved.label)
        });
        for saved in saved.tabs {
            let Some(root) = saved.root() else { continue };
            let members: Vec<_> = root.panes().filter_map(|terminal| panes.remove(&terminal)).collect();
            let room = saved.room.filter(|_| !kept.is_empty()).map(Room::within_limits);
            let focus = FocusHistory::new(saved.active_pane);
            let tab = Tab { focus, zoomed: saved.zoomed, room, ..Tab::new(saved.id, saved.label, root) };
            sizes.extend(tree.placement(&tab).panes.iter().map(|placed| (placed.terminal, placed.size())));
            tree.add_tab(tab, members.into_iter().map(|member| pane(member, saved.id, kept)));
        }
    }
    if let Some(workspace) = state.focused_workspace.and_then(|id| tree.workspace(id)) {
        tree.focus_tab(workspace.focus.current());
    }
    sizes
}

fn pane(saved: SavedPane, tab: TabId, kept: &Kept) -> Pane {
    let mut pane = Pane {
        aliases: saved.aliases,
        label: saved.label,
        right_click_to_pane: saved.right_click_to_pane,
        agent: agents::Slot::restored(saved.agent),
        ..Pane::new(saved.terminal, saved.id, tab, saved.cwd.into())
    };
    if let Some(kept) = kept.get(&saved.terminal.to_string()).filter(|_| saved.runs_command) {
        pane.command = herdr_os::process(kept.pid).unwrap_or_default().argv;
        pane.keep_open = saved.keep_open;
    }
    if !pane.cwd.is_dir() {
        pane.missing_cwd = Some(std::mem::replace(&mut pane.cwd, panes::home_or_root()));
    }
    pane
}

async fn start_shell(hub: &Arc<Hub>, terminal: TerminalId, size: Size, history: Option<String>) {
    let describe = |pane: &Pane| (Launch::shell_for(pane, size), pane.id, pane.missing_cwd.clone());
    let Some((launch, id, missing)) = hub.read(|mux| mux.tree.pane(terminal).map(describe)) else { return };
    let notice = history.into_iter().chain(missing.map(missing_notice)).reduce(|above, below| above + &below);
    let launch = Launch { notice, ..launch };
    let started = match hub.launcher.start(hub, launch.clone()).await {
        Ok(started) => Ok(started),
        Err(error) => {
            let notice = Some(panes::notice(&format!("{error}; using /bin/sh")));
            hub.launcher.start(hub, Launch { argv: vec!["/bin/sh".to_owned()], notice, ..launch }).await
        }
    };
    match started {
        Ok(started) => panes::install(hub, terminal, started),
        Err(error) => hub.warn(format!("could not start a shell in pane {id}: {error}")),
    }
}

fn missing_notice(directory: PathBuf) -> String {
    panes::notice(&format!("{} is missing, so this shell starts elsewhere", directory.display()))
}
