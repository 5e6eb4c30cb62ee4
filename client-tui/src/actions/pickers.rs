//! What the goto picker and the help list.

use std::rc::Rc;

use herdr_sdk::config::{ACTIONS, Action};
use herdr_sdk::v1::AgentStatus;

use crate::chrome::{entries, words};
use crate::context::Context;
use crate::fleet::{Place, Spot};
use crate::layers::picker::{Item, Picker};

pub fn goto(cx: &mut Context) {
    let fleet = &cx.fleet;
    let item = |place: Place, status: AgentStatus, label: String, detail: &str, right: String| Item {
        mark: cx.prefs.mark(status),
        label,
        detail: detail.into(),
        right,
        deed: Rc::new(move |cx| super::focus(cx, &place)),
    };
    let within = |what: &str, place: &Place| format!("{what} in {}", fleet.workspace_label(place));
    let mut items = Vec::new();
    for (server, agent) in entries::agent_order(cx) {
        let place = Place::pane(server, &agent.pane_id);
        let right = within(agent.agent.as_deref().unwrap_or("agent"), &place);
        items.push(item(
            place,
            agent.agent_status(),
            fleet.agent_name(server, agent),
            &words::task(agent),
            right,
        ));
    }
    for (index, server) in fleet.servers.iter().enumerate() {
        let session = server.session();
        for workspace in &session.workspaces {
            let (place, label) =
                (Place::workspace(index, &workspace.workspace_id), fleet.qualified(index, &workspace.label));
            let branch = workspace.git.as_ref().map_or("", |git| git.branch());
            items.push(item(place, workspace.agent_status(), label, branch, "workspace".into()));
        }
        // An only child with no name of its own is reached through its parent.
        for tab in &session.tabs {
            let place = Place::tab(index, &tab.tab_id);
            if tab.label != "1"
                || server.workspace(&place.spot).is_some_and(|workspace| workspace.tab_count > 1)
            {
                let right = within("tab", &place);
                items.push(item(place, tab.agent_status(), fleet.qualified(index, &tab.label), "", right));
            }
        }
        for pane in &session.panes {
            let has_siblings =
                server.tab(&Spot::Tab(pane.tab_id.clone())).is_some_and(|tab| tab.pane_count > 1);
            if pane.label.is_some() || pane.agent.is_none() && has_siblings {
                let place = Place::pane(index, &pane.pane_id);
                let name = pane.label.as_ref().or(pane.command.as_ref()).unwrap_or(&pane.pane_id);
                let right = within("pane", &place);
                items.push(item(
                    place,
                    pane.agent_status(),
                    fleet.qualified(index, name),
                    &pane.pane_id,
                    right,
                ));
            }
        }
    }
    cx.open(Picker::new("Go to", "go", items));
}

/// Every action with its keys. Picking one does it, so those without keys are in reach too.
pub fn help(cx: &mut Context) {
    let item = |action: Action, label: &str, group: &str| {
        let mut keys = cx.prefs.keys_for(action);
        if action.numbered(8).is_some_and(|ninth| !cx.prefs.keys_for(ninth).is_empty()) {
            keys.push_str("…9");
        }
        let deed = Rc::new(move |cx: &mut Context| super::perform(cx, action));
        Item { mark: "".into(), label: label.into(), detail: group.into(), right: keys, deed }
    };
    let mut items: Vec<_> =
        ACTIONS.iter().map(|info| item(info.action, info.description, info.group)).collect();
    for (index, custom) in cx.prefs.config.keys.commands.iter().enumerate() {
        let label = if custom.description.is_empty() { &custom.command } else { &custom.description };
        items.push(item(Action::Command(index), label, "Your commands"));
    }
    items.sort_by_key(|item| item.right.is_empty());
    cx.open(Picker::new("Keys", "do it", items));
}
