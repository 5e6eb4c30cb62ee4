//! Closing panes, tabs, workspaces and the client itself, after asking if that would end an agent's work.

use std::rc::Rc;
use std::time::Duration;

use herdr_sdk::Client;
use herdr_sdk::v1::{self as pb, Agent, AgentStatus};

use crate::calls::Effect;
use crate::chrome::words;
use crate::context::Context;
use crate::fleet::{Place, Spot};
use crate::layers::confirm::Confirm;
use crate::press::Press;
use crate::{errands, text};

/// How long a server that does not answer can delay a detach.
const FAREWELL: Duration = Duration::from_millis(500);

pub fn detach(cx: &mut Context) {
    let mut warnings = errands::unfinished(cx);
    if warnings.is_empty() {
        return detach_now(cx);
    }
    warnings.push("Detaching now cancels that.".into());
    let (title, deed) = ("Detach?".into(), Rc::new(detach_now));
    cx.open(Confirm { title, message: warnings.join("\n"), verb: "detach", key: Press::Enter, deed });
}

/// After a round trip, so that what was typed just before has left the link's queue.
fn detach_now(cx: &mut Context) {
    let ping = |client: Client| async move {
        Ok(tokio::time::timeout(FAREWELL, client.server().ping(pb::PingRequest::default())).await.is_ok())
    };
    cx.calls.hold_for_call();
    cx.attempt(cx.fleet.active, ping, |cx, _| cx.exit = Some(Ok("detached".into())));
}

pub fn close(cx: &mut Context, place: Place) {
    let server = &cx.fleet.servers[place.server];
    let Some(workspace) = server.workspace(&place.spot) else { return };
    let families = server.families().into_iter();
    let family = families.filter(|(head, _)| place.spot == Spot::Workspace(head.workspace_id.clone()));
    let worktrees: Vec<_> = family.flat_map(|(_, worktrees)| worktrees).collect();
    let ends = |agent: &Agent| match &place.spot {
        Spot::Workspace(id) => {
            agent.workspace_id == *id || worktrees.iter().any(|w| w.workspace_id == agent.workspace_id)
        }
        Spot::Tab(id) => agent.tab_id == *id,
        Spot::Pane(id) => agent.pane_id == *id,
    };
    let mut warnings = busy_agents(cx, place.server, ends);
    if !worktrees.is_empty() {
        warnings.push(format!(
            "Its {} will close too. Checkouts stay on disk.",
            text::count(worktrees.len(), "worktree")
        ));
    }
    let ends_workspace = match place.spot {
        Spot::Workspace(_) => true,
        Spot::Tab(_) => workspace.tab_count == 1,
        Spot::Pane(_) => false,
    };
    if ends_workspace && cx.prefs.config.ui.confirm_close {
        let panes = text::count(workspace.pane_count as usize, "pane");
        warnings.insert(0, format!("This closes {}, and ends its {panes}.", workspace.label));
    }
    if warnings.is_empty() {
        return close_now(cx, place, false);
    }
    let title = format!("Close {}?", place.spot.noun());
    let deed = Rc::new(move |cx: &mut Context| close_now(cx, place.clone(), true));
    cx.open(Confirm { title, message: warnings.join("\n"), verb: "close", key: Press::Enter, deed });
}

/// A sentence for each of these agents that is in the middle of a turn.
pub fn busy_agents(cx: &Context, server: usize, affected: impl Fn(&Agent) -> bool) -> Vec<String> {
    let agents = cx.fleet.servers[server].session().agents.iter();
    let busy = agents.filter(|agent| {
        matches!(agent.agent_status(), AgentStatus::Working | AgentStatus::Blocked) && affected(agent)
    });
    busy.map(|agent| {
        format!("{} is {}.", cx.fleet.agent_name(server, agent), words::state(agent.agent_status()))
    })
    .collect()
}

fn close_now(cx: &mut Context, place: Place, force: bool) {
    cx.act(place.server, |client| async move {
        match place.spot.clone() {
            Spot::Workspace(workspace_id) => {
                client
                    .workspaces()
                    .close_workspace(pb::CloseWorkspaceRequest { workspace_id, force })
                    .await?;
            }
            Spot::Tab(tab_id) => _ = client.tabs().close_tab(pb::CloseTabRequest { tab_id, force }).await?,
            Spot::Pane(pane_id) => _ = client.panes().close_pane(pb::ClosePaneRequest { pane_id }).await?,
        }
        Ok(Effect::Gone(place))
    });
}
