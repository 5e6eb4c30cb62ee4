//! The dialogs that make, open and remove worktrees.

use std::rc::Rc;

use herdr_sdk::v1::{self as pb, AgentStatus, Pane, Workspace};
use herdr_sdk::{Client, Error, Result};

use super::closing::busy_agents;
use crate::calls::Effect;
use crate::context::Context;
use crate::fleet::Place;
use crate::layers::confirm::Confirm;
use crate::layers::form::{Ask, Field, Form};
use crate::layers::picker::{Item, Picker};
use crate::press::Press;

pub fn create(cx: &mut Context, server: usize, workspace: Workspace) {
    let fields =
        vec![Field::text("Branch", "", "new or existing; optional"), Field::text("From", "", "HEAD")];
    let repository = workspace.worktree.as_ref().map_or(&workspace.label, |checkout| &checkout.repo_name);
    let form = Form::new(&format!("New worktree of {repository}"), "create", fields);
    cx.open(Ask::new(form, move |cx, fields| {
        let (workspace_id, branch, base) =
            (Some(workspace.workspace_id.clone()), fields[0].get(), fields[1].get());
        let request =
            pb::CreateWorktreeRequest { workspace_id, branch, base, focus: true, ..Default::default() };
        cx.toasts.note("Creating the worktree…".into());
        cx.act(
            server,
            |client| async move { Ok(Effect::on_pane(server, add_worktree(client, request).await?)) },
        );
    }));
}

/// Returns its pane. The server branches only from a main checkout, and the user may be in another.
pub async fn add_worktree(client: Client, mut request: pb::CreateWorktreeRequest) -> Result<Option<Pane>> {
    let mut service = client.worktrees();
    let created = match service.create_worktree(request.clone()).await.map_err(Error::from) {
        Err(error) if error.code == "linked_worktree_source" => {
            let list = pb::ListWorktreesRequest { workspace_id: request.workspace_id.take(), cwd: None };
            request.cwd =
                service.list_worktrees(list).await?.into_inner().source.map(|source| source.repo_root);
            service.create_worktree(request).await?
        }
        outcome => outcome?,
    };
    Ok(created.into_inner().root_pane)
}

pub fn open(cx: &mut Context, server: usize, workspace: Workspace) {
    let request = pb::ListWorktreesRequest { workspace_id: Some(workspace.workspace_id), cwd: None };
    let list =
        |client: Client| async move { Ok(client.worktrees().list_worktrees(request).await?.into_inner()) };
    cx.call_first(server, list, move |cx, pb::ListWorktreesResponse { source, worktrees }| {
        let main_checkout = source.map(|source| source.repo_root);
        let items = worktrees.into_iter().filter(|worktree| !worktree.is_bare && !worktree.is_prunable).map(
            |worktree| {
                let (cwd, path) = (main_checkout.clone(), Some(worktree.path.clone()));
                let request = pb::OpenWorktreeRequest { cwd, path, focus: true, ..Default::default() };
                Item {
                    mark: cx.prefs.mark(AgentStatus::Unknown),
                    label: worktree.branch.unwrap_or("detached".into()),
                    detail: worktree.path,
                    right: worktree.open_workspace_id.map_or("", |_| "open").into(),
                    deed: Rc::new(move |cx| {
                        let request = request.clone();
                        cx.act(server, |client| async move {
                            let opened = client.worktrees().open_worktree(request).await?.into_inner();
                            Ok(Effect::Focus(Place::tab(server, &opened.tab.unwrap_or_default().tab_id)))
                        });
                    }),
                }
            },
        );
        let picker = Picker::new("Open worktree", "open", items.collect());
        cx.open(picker);
    });
}

pub fn remove(cx: &mut Context, server: usize, workspace: Workspace) {
    let Some(checkout) = workspace.worktree.filter(|checkout| checkout.is_linked_worktree) else {
        return cx.toasts.note(format!("{} is not a linked worktree", workspace.label));
    };
    let mut lines = vec![format!("This deletes {}. Its branch stays.", checkout.checkout_path)];
    lines.extend(busy_agents(cx, server, |agent| agent.workspace_id == workspace.workspace_id));
    confirm_removal(cx, server, workspace.workspace_id, lines.join("\n"), false);
}

fn obstacle(refusal: &Error) -> Option<&'static str> {
    match &*refusal.code {
        "confirmation_required" => Some("An agent in it is in the middle of a turn."),
        "dirty_worktree_requires_force" => Some("It has changed files, untracked files or submodules."),
        _ => None,
    }
}

/// The first try is never forced, so that the server gets to say whether anything would be lost.
fn confirm_removal(cx: &mut Context, server: usize, workspace_id: String, message: String, force: bool) {
    let deed = Rc::new(move |cx: &mut Context| {
        let workspace_id = workspace_id.clone();
        let request = pb::RemoveWorktreeRequest { workspace_id: workspace_id.clone(), force };
        let remove = |client: Client| async move { Ok(client.worktrees().remove_worktree(request).await?) };
        cx.attempt(server, remove, move |cx, outcome| match outcome {
            Err(error) if !force && let Some(obstacle) = obstacle(&error) => {
                // Force overrides every obstacle, not just the one that the server met first.
                let message = format!("{obstacle} Whatever is not committed there will be lost.");
                confirm_removal(cx, server, workspace_id, message, true);
            }
            Err(error) => cx.toasts.error(&error),
            Ok(_) => {}
        });
    });
    let (title, verb, key) = if force {
        ("Remove it anyway?", "remove and lose that", Press::Char('y'))
    } else {
        ("Remove worktree?", "remove", Press::Enter)
    };
    cx.open(Confirm { title: title.into(), message, verb, key, deed });
}
