//! Starts an agent in a new pane, tab or worktree, with a first prompt.

use herdr_sdk::proto::text::is_agent_name;
use herdr_sdk::v1::{self as pb, AgentManifest, SplitDirection, StartAgentRequest};
use herdr_sdk::{Client, Result};

use super::form::{Field, Form};
use super::{Flow, Input, Layer};
use crate::calls::{Effect, Pending};
use crate::canvas::Canvas;
use crate::context::Context;
use crate::fleet::Place;
use crate::{actions, errands};

const KIND: usize = 0;
const NAME: usize = 1;
const PLACE: usize = 2;
const BRANCH: usize = 3;
const PROMPT: usize = 4;

const NEW_TAB: &str = "new tab";
const SPLIT: &str = "split to the right";
const WORKTREE: &str = "new worktree";

pub struct NewAgent {
    server: usize,
    workspace_id: Option<String>,
    form: Form,
    /// The pane being made. The dialog stays until it is, so that a failure loses nothing.
    pane: Option<Pending<String>>,
}

impl NewAgent {
    pub fn open(cx: &mut Context, place: Option<&Place>) {
        let (server, place) = (place.map_or(cx.fleet.active, |place| place.server), place.cloned());
        let list = |client: Client| async move {
            Ok(client.agents().list_agent_manifests(pb::ListAgentManifestsRequest {}).await?.into_inner())
        };
        cx.call_first(server, list, move |cx, list| {
            let dialog = Self::new(cx, server, place, list.manifests);
            cx.open(dialog);
        });
    }

    fn new(cx: &Context, server: usize, place: Option<Place>, manifests: Vec<AgentManifest>) -> Self {
        let installed = manifests.into_iter().filter(|manifest| manifest.installed);
        let mut kinds: Vec<_> = installed.map(|manifest| manifest.agent).collect();
        // The kinds in use come first.
        kinds.sort_by_key(|kind| cx.fleet.agents().all(|(_, agent)| agent.agent.as_ref() != Some(kind)));
        let workspace = place.and_then(|place| cx.fleet.servers[server].workspace(&place.spot));
        let mut fields = vec![
            Field::choice("Agent", kinds),
            Field::text("Name", "", "optional, such as reviewer"),
            Field::choice("Where", [NEW_TAB, SPLIT, WORKTREE].map(String::from).into()),
            Field::text("Branch", "", "optional, such as feat/login"),
            Field::paragraph("Prompt", "optional: what it should do first"),
        ];
        (fields[PLACE].hidden, fields[BRANCH].hidden) = (workspace.is_none(), true);
        let title =
            workspace.map_or("New agent".into(), |workspace| format!("New agent in {}", workspace.label));
        let workspace_id = workspace.map(|workspace| workspace.workspace_id.clone());
        let mut dialog = Self { server, workspace_id, form: Form::new(&title, "start", fields), pane: None };
        dialog.form.problem = dialog.name(cx).err().unwrap_or_default();
        dialog
    }

    /// The name that was typed, or else the kind's with a number that makes it free.
    fn name(&self, cx: &Context) -> Result<String, String> {
        let kind =
            self.form.fields[KIND].get().ok_or("No agent that Herdr knows is on the server's PATH.")?;
        let agents = &cx.fleet.servers[self.server].session().agents;
        let is_free = |name: &String| {
            !cx.errands.is_starting(self.server, name)
                && agents.iter().all(|agent| agent.name.as_ref() != Some(name))
        };
        let Some(name) = self.form.fields[NAME].get() else {
            let numbered = (2..).map(|number| format!("{kind}-{number}"));
            return Ok(std::iter::once(kind.clone()).chain(numbered).find(is_free).unwrap_or_default());
        };
        if !is_agent_name(&name) {
            return Err("A name is a small letter, then up to 31 of a-z, 0-9, _ and -.".into());
        }
        if is_free(&name) { Ok(name) } else { Err(format!("There is an agent named {name} already.")) }
    }

    fn submit(&mut self, cx: &mut Context) {
        let label = match self.name(cx) {
            Ok(name) => Some(name),
            Err(problem) => return self.form.problem = problem,
        };
        let [place, branch] = [PLACE, BRANCH].map(|field| self.form.fields[field].get());
        let workspace_id = self.workspace_id.clone();
        self.form.problem.clear();
        self.form.verb = "starting…";
        self.pane =
            Some(cx.fetch(self.server, |client| make_pane(client, workspace_id, place, label, branch)));
    }

    fn start(&self, pane_id: String, cx: &mut Context) {
        let (server, name) = (self.server, self.name(cx).unwrap_or_default());
        let [kind, text] = [KIND, PROMPT].map(|field| self.form.fields[field].get().unwrap_or_default());
        cx.fleet.active = server;
        cx.calls.hold_for_view(Effect::Focus(Place::pane(server, &pane_id)));
        errands::start_agent(
            cx,
            server,
            StartAgentRequest { name, kind, pane_id, ..Default::default() },
            text,
        );
    }
}

async fn make_pane(
    client: Client,
    workspace_id: Option<String>,
    place: Option<String>,
    label: Option<String>,
    branch: Option<String>,
) -> Result<String> {
    let focus = true;
    let pane = match place.as_deref() {
        _ if workspace_id.is_none() => {
            let request = pb::CreateWorkspaceRequest { focus, ..Default::default() };
            client.workspaces().create_workspace(request).await?.into_inner().root_pane
        }
        Some(SPLIT) => {
            let direction = SplitDirection::Right.into();
            let request = pb::SplitPaneRequest { workspace_id, direction, focus, ..Default::default() };
            client.panes().split_pane(request).await?.into_inner().pane
        }
        Some(WORKTREE) => {
            // A made-up branch would tell nobody whose worktree this is.
            let label = label.filter(|_| branch.is_none());
            let request =
                pb::CreateWorktreeRequest { workspace_id, branch, label, focus, ..Default::default() };
            actions::add_worktree(client, request).await?
        }
        _ => {
            let request = pb::CreateTabRequest { workspace_id, label, focus, ..Default::default() };
            client.tabs().create_tab(request).await?.into_inner().root_pane
        }
    };
    Ok(pane.unwrap_or_default().pane_id)
}

impl Layer for NewAgent {
    fn shades(&self) -> bool {
        true
    }

    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        // The agent starts as it was submitted, so later typing must not reach the fields.
        if self.pane.is_some() && !matches!(input, Input::Key(press, _) if press.cancels()) {
            return Flow::Keep;
        }
        let flow = self.form.input(input, cx);
        self.form.fields[BRANCH].hidden = self.form.fields[PLACE].get().as_deref() != Some(WORKTREE);
        if flow.is_none() {
            self.submit(cx);
        }
        flow.unwrap_or(Flow::Keep)
    }

    fn refresh(&mut self, cx: &mut Context) -> Flow {
        match self.pane.as_mut().and_then(Pending::take) {
            Some(Ok(pane_id)) => {
                self.start(pane_id, cx);
                return Flow::Close;
            }
            Some(Err(error)) => {
                (self.pane, self.form.verb, self.form.problem) = (None, "start", error.message)
            }
            None => {}
        }
        Flow::Keep
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        self.form.draw(canvas, &cx.prefs.theme);
    }
}
