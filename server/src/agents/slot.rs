//! What the tree holds of a pane's agent: the last published view, as API records and saved state.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use herdr_agents::metadata::{Metadata, Presentation};
use herdr_agents::{Agent, Outcome, Session, Source, State};
use herdr_proto::v1::{self as pb, AgentStatus};
use serde::{Deserialize, Serialize};
use tokio::task::AbortHandle;

use super::Monitor;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub agent: Option<Agent>,
    pub stamps: Stamps,
    pub session: Option<Session>,
    pub message: Option<String>,
    pub progress: Option<u8>,
    pub blocked_on: Option<String>,
    pub presentation: Presentation,
    pub tokens: BTreeMap<String, String>,
    /// The agent's program, and the flags that a resume may repeat.
    pub argv: Vec<String>,
    pub cwd: Option<PathBuf>,
}

/// An agent's changes, on the session's counter and the wall clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamps {
    pub state_change_seq: u64,
    pub state_since_ms: u64,
    pub turn_began_ms: u64,
}

/// What a pane knows of its agent.
#[derive(Default)]
pub struct Slot {
    pub(super) view: View,
    pub(super) monitor: Option<Arc<Monitor>>,
    /// From the state file, until an agent has appeared in the pane.
    pub restored: Option<Saved>,
}

/// The part of a [`Slot`] that goes into the state file: enough to resume, and never a prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Session>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub argv: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<PathBuf>,
    /// Its resume command has yet to be typed, which the next server must do if this one dies.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub awaits_resume: bool,
}

impl Slot {
    pub fn restored(saved: Option<Saved>) -> Self {
        Self { restored: saved, ..Self::default() }
    }

    pub(super) fn show(&mut self, view: View) {
        // A start alone is not enough: if its program is missing, the conversation must not be lost.
        self.restored.take_if(|_| view.agent.as_ref().is_some_and(|agent| agent.label.is_some()));
        self.view = view;
    }

    pub fn saved(&self) -> Option<Saved> {
        let View { agent, session, argv, cwd, .. } = &self.view;
        let label = agent.as_ref().and_then(|agent| agent.label.as_ref());
        let Some(kind) = label.or(session.as_ref().map(|session| &session.agent)) else {
            return self.restored.clone();
        };
        let name = self.name().map(str::to_owned);
        Some(Saved {
            name,
            kind: kind.clone(),
            session: session.clone(),
            argv: argv.clone(),
            cwd: cwd.clone(),
            awaits_resume: false,
        })
    }

    pub fn monitor(&self) -> Option<Arc<Monitor>> {
        self.monitor.clone()
    }

    pub fn name(&self) -> Option<&str> {
        self.view.agent.as_ref()?.name.as_deref()
    }

    pub fn status(&self) -> AgentStatus {
        self.view.agent.as_ref().map_or(AgentStatus::Unknown, status)
    }

    /// Whether a finished turn has not been looked at. Each commit marks the tabs in sight as seen.
    pub fn is_unseen(&self) -> bool {
        self.status() == AgentStatus::Done
    }

    pub fn mark_seen(&mut self) {
        if let (Some(agent), Some(monitor)) = (&mut self.view.agent, &self.monitor) {
            agent.unseen = false;
            monitor.mark_seen();
        }
    }

    /// Fills in a pane record's agent, session, message and metadata.
    pub fn describe(&self, pane: &mut pb::Pane) {
        let view = &self.view;
        let Presentation { title, display_agent, state_labels } = view.presentation.clone();
        (pane.title, pane.display_agent, pane.state_labels) = (title, display_agent, state_labels);
        (pane.tokens, pane.message) = (view.tokens.clone(), view.message.clone());
        pane.agent = view.agent.as_ref().and_then(|agent| agent.label.clone());
        pane.agent_session = view.session.clone().map(|Session { source, agent, value, is_path, .. }| {
            let kind = if is_path { pb::AgentSessionKind::Path } else { pb::AgentSessionKind::Id };
            pb::AgentSession { source, agent, kind: kind.into(), value }
        });
    }

    /// The agent's record, if the pane has an agent.
    pub fn record(&self, pane: impl FnOnce() -> pb::Pane) -> Option<pb::Agent> {
        let (view, agent, pane) = (&self.view, self.view.agent.as_ref()?, pane());
        let last_outcome = match agent.turns.last_outcome() {
            None => pb::TurnOutcome::Unspecified,
            Some(Outcome::Completed) => pb::TurnOutcome::Completed,
            Some(Outcome::Interrupted) => pb::TurnOutcome::Interrupted,
            Some(Outcome::Failed) => pb::TurnOutcome::Failed,
        };
        let dialog = agent.dialog.clone().map(|dialog| {
            let question = dialog.question.unwrap_or_default();
            let choices = question.choices.into_iter().enumerate().map(|(at, label)| pb::DialogChoice {
                number: at as u32 + 1,
                label,
                selected: question.selected == Some(at),
                takes_text: question.taking_text.contains(&at),
            });
            let text = Some(question.text).filter(|text| !text.is_empty()).or(view.message.clone());
            let kind = view.blocked_on.clone();
            pb::Dialog { id: dialog.id, question: text.unwrap_or_default(), choices: choices.collect(), kind }
        });
        Some(pb::Agent {
            name: agent.name.clone(),
            agent: pane.agent,
            agent_status: pane.agent_status,
            pane_id: pane.pane_id,
            terminal_id: pane.terminal_id,
            workspace_id: pane.workspace_id,
            tab_id: pane.tab_id,
            focused: pane.focused,
            cwd: pane.cwd,
            foreground_cwd: pane.foreground_cwd,
            agent_session: pane.agent_session,
            message: pane.message,
            title: pane.title,
            display_agent: pane.display_agent,
            state_labels: pane.state_labels,
            tokens: pane.tokens,
            terminal_title: pane.terminal_title,
            terminal_title_stripped: pane.terminal_title_stripped,
            revision: pane.revision,
            state_change_seq: view.stamps.state_change_seq,
            launch_pending: agent.is_launching(),
            interactive_ready: agent.was_launched && agent.has_been_ready(),
            screen_detection_skipped: agent.decided_by == Source::Lifecycle,
            turn: agent.turns.number,
            last_outcome: last_outcome.into(),
            state_since_ms: view.stamps.state_since_ms,
            dialog,
            progress: view.progress.map(u32::from),
        })
    }
}

pub fn status(agent: &Agent) -> AgentStatus {
    match agent.state {
        State::Idle if agent.unseen => AgentStatus::Done,
        State::Idle => AgentStatus::Idle,
        State::Working => AgentStatus::Working,
        State::Blocked => AgentStatus::Blocked,
        State::Unknown => AgentStatus::Unknown,
    }
}

/// What has been reported for a workspace.
#[derive(Default)]
pub struct WorkspaceSlot {
    pub(super) metadata: Metadata,
    /// The task that drops tokens as they expire.
    pub(super) expiry: Option<AbortHandle>,
}

impl WorkspaceSlot {
    pub fn tokens(&self) -> BTreeMap<String, String> {
        self.metadata.tokens()
    }
}

impl Drop for WorkspaceSlot {
    fn drop(&mut self) {
        self.expiry.take().inspect(|task| task.abort());
    }
}
