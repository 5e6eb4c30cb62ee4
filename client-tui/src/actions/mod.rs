//! What each named action does. Keys, buttons, menus and the help all come here.

mod closing;
mod naming;
mod panes;
mod pickers;
mod worktrees;

use herdr_sdk::config::Action;
use herdr_sdk::v1::{self as pb, Direction, SplitDirection};

pub use self::naming::rename_agent;
pub use self::worktrees::add_worktree;
use crate::calls::Effect;
use crate::chrome::entries;
use crate::context::Context;
use crate::fleet::{Place, Spot};
use crate::layers::copy_mode::CopyMode;
use crate::layers::inbox::Inbox;
use crate::layers::modes::Resize;
use crate::layers::navigate::Navigate;
use crate::layers::new_agent::NewAgent;
use crate::layers::settings::Settings;
use crate::{clipboard, commands, prefs};

pub fn label(action: Action) -> &'static str {
    action.info().map_or("", |info| info.description)
}

/// Does an action to the focused pane, its tab or its workspace.
pub fn perform(cx: &mut Context, action: Action) {
    perform_on(cx, action, cx.fleet.here().as_ref());
}

pub fn perform_on(cx: &mut Context, action: Action, place: Option<&Place>) {
    match action {
        Action::Help => pickers::help(cx),
        Action::Goto => pickers::goto(cx),
        Action::Settings => Settings::open(cx),
        Action::Inbox => cx.open(Inbox::default()),
        Action::WorkspacePicker => Navigate::open(cx),
        Action::NewAgent => NewAgent::open(cx, place),
        Action::CopyMode => CopyMode::open(cx),
        Action::Detach => closing::detach(cx),
        Action::ReloadConfig => prefs::reload_everywhere(cx),
        Action::ToggleSidebar => cx.sidebar.collapsed ^= true,
        Action::Command(index) => commands::run(cx, index),
        Action::RemoteImagePaste => clipboard::paste_image(cx, pb::Input::raw([])),
        Action::NewWorkspace => {
            naming::new_workspace(cx, place.map_or(cx.fleet.active, |place| place.server))
        }

        Action::OpenNotificationTarget => {
            focus_or_say(cx, cx.toasts.last_place.clone(), "No notification yet")
        }
        Action::LastPane => focus_or_say(cx, cx.last_pane.clone(), "No other pane has had the focus"),
        Action::NextAttention => step(cx, places_of(cx.fleet.waiting()), 1, "Nobody is waiting for you"),
        Action::NextAgent => step(cx, places_of(entries::agent_order(cx)), 1, "There is no agent"),
        Action::PreviousAgent => step(cx, places_of(entries::agent_order(cx)), -1, "There is no agent"),
        Action::FocusAgent(index) => focus_nth(cx, places_of(entries::agent_order(cx)), index),
        Action::NextWorkspace => step(cx, cx.fleet.workspaces(), 1, "There is no workspace"),
        Action::PreviousWorkspace => step(cx, cx.fleet.workspaces(), -1, "There is no workspace"),
        Action::SwitchWorkspace(index) => focus_nth(cx, cx.fleet.workspaces(), index),
        Action::NextTab => step_tab(cx, 1),
        Action::PreviousTab => step_tab(cx, -1),
        Action::SwitchTab(index) => focus_nth(cx, tabs_here(cx), index),
        Action::CyclePaneNext => step(cx, panes_here(cx), 1, "There is no pane"),
        Action::CyclePanePrevious => step(cx, panes_here(cx), -1, "There is no pane"),
        _ => _ = place.and_then(|place| perform_at(cx, action, place)),
    }
}

/// The actions that need a place. `None` if it has gone.
fn perform_at(cx: &mut Context, action: Action, place: &Place) -> Option<()> {
    use Direction::{Down, Left, Right, Up};
    let (index, server) = (place.server, &cx.fleet.servers[place.server]);
    let workspace = server.workspace(&place.spot)?.clone();
    let (tab, pane) = (server.tab(&place.spot)?.clone(), server.pane(&place.spot)?.clone());
    let on_pane = panes::OnPane { server: index, pane_id: pane.pane_id.clone() };
    match action {
        Action::RenameWorkspace => {
            naming::rename(cx, Place::workspace(index, &workspace.workspace_id), &workspace.label)
        }
        Action::RenameTab => naming::rename(cx, Place::tab(index, &tab.tab_id), &tab.label),
        Action::RenamePane => naming::rename(cx, Place::pane(index, &pane.pane_id), pane.label()),
        Action::CloseWorkspace => closing::close(cx, Place::workspace(index, &workspace.workspace_id)),
        Action::CloseTab => closing::close(cx, Place::tab(index, &tab.tab_id)),
        Action::ClosePane => closing::close(cx, Place::pane(index, &pane.pane_id)),
        Action::NewWorktree => worktrees::create(cx, index, workspace),
        Action::OpenWorktree => worktrees::open(cx, index, workspace),
        Action::RemoveWorktree => worktrees::remove(cx, index, workspace),
        Action::NewTab => naming::new_tab(cx, index, workspace.workspace_id),
        Action::MoveTabPrevious | Action::MoveTabNext => {
            let tabs = server.tabs_of(&workspace.workspace_id);
            let at = tabs.iter().position(|other| other.tab_id == tab.tab_id)?;
            let onto = tabs.get(if action == Action::MoveTabNext { at + 1 } else { at.checked_sub(1)? })?;
            move_onto(cx, &Place::tab(index, &tab.tab_id), &Spot::Tab(onto.tab_id.clone()));
        }
        Action::ResizeMode => cx.open(Resize),
        Action::EditScrollback => commands::edit_history(cx, index, pane.pane_id),
        Action::SplitVertical => on_pane.split(cx, SplitDirection::Right),
        Action::SplitHorizontal => on_pane.split(cx, SplitDirection::Down),
        Action::Zoom => on_pane.zoom(cx),
        Action::EvenLayout => on_pane.even_out(cx),
        Action::FocusPaneLeft | Action::NavigatePaneLeft => on_pane.focus_neighbour(cx, Left),
        Action::FocusPaneDown | Action::NavigatePaneDown => on_pane.focus_neighbour(cx, Down),
        Action::FocusPaneUp | Action::NavigatePaneUp => on_pane.focus_neighbour(cx, Up),
        Action::FocusPaneRight | Action::NavigatePaneRight => on_pane.focus_neighbour(cx, Right),
        Action::SwapPaneLeft => on_pane.swap(cx, Left),
        Action::SwapPaneDown => on_pane.swap(cx, Down),
        Action::SwapPaneUp => on_pane.swap(cx, Up),
        Action::SwapPaneRight => on_pane.swap(cx, Right),
        Action::ResizePaneLeft => on_pane.resize(cx, Left),
        Action::ResizePaneDown => on_pane.resize(cx, Down),
        Action::ResizePaneUp => on_pane.resize(cx, Up),
        Action::ResizePaneRight => on_pane.resize(cx, Right),
        _ => {}
    }
    Some(())
}

pub fn focus(cx: &mut Context, place: &Place) {
    if cx.fleet.is_here(place) {
        return;
    }
    let place = place.clone();
    cx.act(place.server, |client| async move {
        match place.spot.clone() {
            Spot::Workspace(workspace_id) => {
                client.workspaces().focus_workspace(pb::FocusWorkspaceRequest { workspace_id }).await?;
            }
            Spot::Tab(tab_id) => _ = client.tabs().focus_tab(pb::FocusTabRequest { tab_id }).await?,
            Spot::Pane(pane_id) => _ = client.panes().focus_pane(pb::FocusPaneRequest { pane_id }).await?,
        }
        Ok(Effect::Focus(place))
    });
}

fn focus_or_say(cx: &mut Context, place: Option<Place>, otherwise: &str) {
    match place {
        Some(place) => focus(cx, &place),
        None => cx.toasts.note(otherwise.into()),
    }
}

fn focus_nth(cx: &mut Context, places: Vec<Place>, index: usize) {
    places.get(index).into_iter().for_each(|place| focus(cx, place));
}

/// Goes round a list from the focused place, or to one end of it from outside.
fn step(cx: &mut Context, places: Vec<Place>, by: isize, if_empty: &str) {
    let at = places.iter().position(|place| cx.fleet.is_here(place));
    let next = at.map_or(by.min(0), |at| at as isize + by).checked_rem_euclid(places.len() as isize);
    focus_or_say(cx, next.map(|next| places[next as usize].clone()), if_empty);
}

pub fn step_tab(cx: &mut Context, by: isize) {
    step(cx, tabs_here(cx), by, "There is no tab");
}

fn places_of(agents: Vec<(usize, &pb::Agent)>) -> Vec<Place> {
    agents.into_iter().map(|(server, agent)| Place::pane(server, &agent.pane_id)).collect()
}

fn tabs_here(cx: &Context) -> Vec<Place> {
    let tabs = cx.fleet.shown().layout().map(|layout| cx.fleet.shown().tabs_of(&layout.workspace_id));
    tabs.into_iter().flatten().map(|tab| Place::tab(cx.fleet.active, &tab.tab_id)).collect()
}

fn panes_here(cx: &Context) -> Vec<Place> {
    let panes = cx.fleet.shown().layout().into_iter().flat_map(|layout| &layout.panes);
    panes.map(|pane| Place::pane(cx.fleet.active, &pane.pane_id)).collect()
}

/// Gives a workspace, a tab or a pane the position of another.
pub fn move_onto(cx: &mut Context, moved: &Place, onto: &Spot) {
    let (server, spot) = (&cx.fleet.servers[moved.server], moved.spot.clone());
    let position = |spot: &Spot| match spot {
        Spot::Workspace(_) => server.workspace(spot).map(|workspace| workspace.number),
        Spot::Tab(_) | Spot::Pane(_) => server.tab(spot).map(|tab| tab.position),
    };
    let Some((from, to)) = position(&spot).zip(position(onto)) else { return };
    let onto = onto.clone();
    let insert_index = if to > from { to } else { to.saturating_sub(1) };
    cx.act(moved.server, |client| async move {
        match (spot, onto) {
            (Spot::Workspace(workspace_id), _) => {
                client
                    .workspaces()
                    .move_workspace(pb::MoveWorkspaceRequest { workspace_id, insert_index })
                    .await?;
            }
            (Spot::Tab(tab_id), _) => {
                _ = client.tabs().move_tab(pb::MoveTabRequest { tab_id, insert_index }).await?
            }
            (Spot::Pane(source), Spot::Pane(target)) => {
                let (source_pane_id, target_pane_id) = (Some(source), Some(target));
                client
                    .panes()
                    .swap_panes(pb::SwapPanesRequest { source_pane_id, target_pane_id, ..Default::default() })
                    .await?;
            }
            (Spot::Pane(_), _) => {}
        }
        Ok(Effect::Unchanged)
    });
}
