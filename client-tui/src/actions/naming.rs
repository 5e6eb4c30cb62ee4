//! Making and renaming what has a name.

use herdr_sdk::v1 as pb;

use crate::calls::Effect;
use crate::context::Context;
use crate::fleet::{Place, Spot};
use crate::layers::form::{Ask, Field, Form};

fn ask_name(
    cx: &mut Context,
    title: &str,
    verb: &'static str,
    name: &str,
    then: impl Fn(&mut Context, Option<String>) + 'static,
) {
    let form = Form::new(title, verb, vec![Field::text("Name", name, "optional")]);
    cx.open(Ask::new(form, move |cx, fields| then(cx, fields[0].get())));
}

pub fn new_workspace(cx: &mut Context, server: usize) {
    let create = move |cx: &mut Context, label| {
        cx.act(server, |client| async move {
            let request = pb::CreateWorkspaceRequest { label, focus: true, ..Default::default() };
            Ok(Effect::on_pane(
                server,
                client.workspaces().create_workspace(request).await?.into_inner().root_pane,
            ))
        });
    };
    if cx.prefs.config.ui.prompt_new_workspace_name {
        ask_name(cx, "New workspace", "create", "", create)
    } else {
        create(cx, None)
    }
}

pub fn new_tab(cx: &mut Context, server: usize, workspace_id: String) {
    let create = move |cx: &mut Context, label| {
        let request = pb::CreateTabRequest {
            workspace_id: Some(workspace_id.clone()),
            label,
            focus: true,
            ..Default::default()
        };
        cx.act(server, |client| async move {
            Ok(Effect::on_pane(server, client.tabs().create_tab(request).await?.into_inner().root_pane))
        });
    };
    if cx.prefs.config.ui.prompt_new_tab_name {
        ask_name(cx, "New tab", "create", "", create)
    } else {
        create(cx, None)
    }
}

pub fn rename(cx: &mut Context, place: Place, name: &str) {
    let title = format!("Rename {}", place.spot.noun());
    // A tab that has no name is called by its position, which nobody wants to edit.
    let is_position = matches!(place.spot, Spot::Tab(_)) && name.parse::<u32>().is_ok();
    ask_name(cx, &title, "rename", if is_position { "" } else { name }, move |cx, name| {
        let (spot, label) = (place.spot.clone(), name.unwrap_or_default());
        cx.act(place.server, |client| async move {
            match spot {
                Spot::Workspace(workspace_id) => {
                    client
                        .workspaces()
                        .rename_workspace(pb::RenameWorkspaceRequest { workspace_id, label })
                        .await?;
                }
                Spot::Tab(tab_id) => {
                    _ = client.tabs().rename_tab(pb::RenameTabRequest { tab_id, label }).await?
                }
                Spot::Pane(pane_id) => {
                    _ = client
                        .panes()
                        .rename_pane(pb::RenamePaneRequest { pane_id, label: Some(label) })
                        .await?
                }
            }
            Ok(Effect::Unchanged)
        });
    });
}

pub fn rename_agent(cx: &mut Context, server: usize, agent: &pb::Agent) {
    let target = agent.pane_id.clone();
    ask_name(cx, "Rename agent", "rename", agent.name(), move |cx, name| {
        let request = pb::RenameAgentRequest { target: target.clone(), name };
        cx.call(server, |client| async move { Ok(client.agents().rename_agent(request).await?) }, |_, _| {});
    });
}
