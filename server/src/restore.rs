//! Rebuilds the tree from the state file: on the processes that the keeper kept, or on new shells.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use futures_util::StreamExt;
use herdr_keeper::KeptPane;
use herdr_terminal::Size;

use crate::hub::Hub;
use crate::mux::{FocusHistory, Pane, Room, Tab, TerminalId, Tree, Workspace};
use crate::panes::{self, Launch};
use crate::store::format::{SavedPane, State};
use crate::{agents, pane_history, resume};

pub async fn restore(hub: &Arc<Hub>, state: State, kept: Vec<KeptPane>) {
    let mut kept: HashMap<_, _> = kept.into_iter().map(|pane| (pane.terminal_id.clone(), pane)).collect();
    let still_running = !kept.is_empty();
    let sizes = hub.change(|mux| rebuild(&mut mux.tree, state, still_running));

    let stopped =
        sizes.iter().map(|&(terminal, _)| terminal).filter(|id| !kept.contains_key(&id.to_string()));
    let resumptions = resume::Plan::for_panes(hub, stopped);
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
    futures_util::stream::iter(fresh).buffer_unordered(16).collect::<()>().await;
    kept.into_keys().for_each(|popup| hub.launcher.keeper.close(&popup));
    tokio::spawn(resumptions.carry_out(hub.clone()));
}

/// Returns each pane with the size that its terminal needs.
fn rebuild(tree: &mut Tree, state: State, keep_sizes: bool) -> Vec<(TerminalId, Size)> {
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
            let room = saved.room.filter(|_| keep_sizes).map(Room::within_limits);
            let focus = FocusHistory::new(saved.active_pane);
            let tab = Tab { focus, zoomed: saved.zoomed, room, ..Tab::new(saved.id, saved.label, root) };
            sizes.extend(tree.placement(&tab).panes.iter().map(|placed| (placed.terminal, placed.size())));
            tree.add_tab(tab, members.into_iter().map(|member| pane(member, saved.id)));
        }
    }
    if let Some(workspace) = state.focused_workspace.and_then(|id| tree.workspace(id)) {
        tree.focus_tab(workspace.focus.current());
    }
    sizes
}

fn pane(saved: SavedPane, tab: crate::mux::TabId) -> Pane {
    let mut pane = Pane {
        aliases: saved.aliases,
        label: saved.label,
        right_click_to_pane: saved.right_click_to_pane,
        agent: agents::Slot::restored(saved.agent),
        ..Pane::new(saved.terminal, saved.id, tab, saved.cwd.into())
    };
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
