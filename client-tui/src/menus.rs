//! What each context menu offers.

use std::rc::Rc;

use herdr_sdk::config::Action;
use ratatui::layout::Position;

use crate::context::Context;
use crate::fleet::{Place, Spot};
use crate::layers::menu::{Item, Menu};
use crate::{actions, clipboard};

fn item(label: &str, deed: impl Fn(&mut Context) + 'static) -> Item {
    Item { label: label.into(), keys: String::new(), deed: Rc::new(deed) }
}

fn action_items(cx: &Context, place: Option<Place>, actions: &[Action]) -> Vec<Item> {
    let items = actions.iter().map(|&action| {
        let place = place.clone();
        let deed = move |cx: &mut Context| actions::perform_on(cx, action, place.as_ref());
        Item { keys: cx.prefs.keys_for(action), ..item(actions::label(action), deed) }
    });
    items.collect()
}

pub fn main(cx: &mut Context, at: Position) {
    use Action::*;
    let actions = [NewAgent, NewWorkspace, NewWorktree, Inbox, Goto, ToggleSidebar, Settings, Help, Detach];
    cx.open(Menu::new(at, action_items(cx, cx.fleet.here(), &actions)));
}

/// The menu of a workspace, tab or pane, after some items of the caller's.
pub fn about(cx: &mut Context, at: Position, place: &Place, mut items: Vec<Item>) {
    use Action::*;
    let (index, server) = (place.server, &cx.fleet.servers[place.server]);
    let mut actions = Vec::new();
    match &place.spot {
        _ if cx.direct => actions.extend([CopyMode, Detach]),
        Spot::Workspace(_) => {
            let Some(workspace) = server.workspace(&place.spot) else { return };
            actions.extend([NewAgent, NewTab, NewWorkspace, RenameWorkspace]);
            if workspace.git.is_some() || workspace.worktree.is_some() {
                actions.extend([NewWorktree, OpenWorktree]);
            }
            actions.extend(
                workspace.worktree.iter().filter(|tree| tree.is_linked_worktree).map(|_| RemoveWorktree),
            );
            actions.push(CloseWorkspace);
        }
        Spot::Tab(_) => actions.extend([NewTab, RenameTab, MoveTabPrevious, MoveTabNext, CloseTab]),
        Spot::Pane(pane_id) => {
            if let Some(agent) = server.agent(pane_id).cloned() {
                items.push(item("Rename agent", move |cx| actions::rename_agent(cx, index, &agent)));
            }
            actions.extend([SplitVertical, SplitHorizontal]);
            if server.tab(&place.spot).is_some_and(|tab| tab.pane_count > 1) {
                actions.extend([Zoom, EvenLayout]);
            }
            actions.push(RenamePane);
            if cx.fleet.is_here(place) {
                actions.extend([CopyMode, EditScrollback]);
            }
            actions.push(ClosePane);
        }
    }
    items.extend(action_items(cx, Some(place.clone()), &actions));
    cx.open(Menu::new(at, items));
}

/// The items for the selection, and for the link under the pointer.
pub fn for_text(cx: &Context, link: Option<String>) -> Vec<Item> {
    let mut items = Vec::from_iter(cx.selection.as_ref().map(|_| item("Copy", clipboard::copy_selection)));
    if let Some(link) = link {
        let opened = link.clone();
        items.push(item("Open link", move |cx| clipboard::open_link(cx, opened.clone())));
        items.push(item("Copy link", move |cx| clipboard::copy_and_say(cx, link.clone())));
    }
    items
}
