//! One call of `herdr hook`, and the reports that it comes to.

use herdr_proto::v1::{self as pb, ReportedState};
use serde_json::Value;

use crate::Environment;

pub enum Report {
    Session(pb::ReportAgentSessionRequest),
    State(pb::ReportAgentRequest),
}

pub struct HookCall<'a> {
    pub env: &'a Environment,
    /// `session`, `working`, `blocked` or `idle`.
    pub event: &'a str,
    /// What the agent sent. Anything but an object has no fields.
    pub payload: Value,
    /// When the hook started, in nanoseconds of Unix time.
    pub started: u64,
    pub pid: u32,
}

/// What a payload says.
pub(crate) struct Fields {
    pub id: Option<String>,
    /// The session's file, for an agent that resumes by it.
    pub path: Option<String>,
    pub transcript: Option<String>,
    pub start: Option<String>,
    pub message: Option<String>,
    pub seq: Option<u64>,
    /// The session may be a new one, so it is reported ahead of the state.
    pub announce: bool,
}

impl HookCall<'_> {
    /// The first of these fields that is a non-empty string.
    pub(crate) fn text(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.payload.get(name)?.as_str().filter(|text| !text.is_empty()))
    }

    pub(crate) fn owned(&self, names: &[&str]) -> Option<String> {
        self.text(names).map(String::from)
    }

    /// The agent's own name for the event.
    pub(crate) fn event_name(&self) -> Option<&str> {
        self.text(&["hook_event_name", "hookEventName"])
    }

    /// Whether the payload names no event, or one of these.
    pub(crate) fn is_about(&self, events: &[&str]) -> bool {
        self.event_name().is_none_or(|name| events.contains(&name))
    }

    /// The fields under the names that Claude Code gave them and most agents took over.
    pub(crate) fn fields(&self) -> Fields {
        Fields {
            id: self.owned(&["session_id", "sessionId"]),
            path: None,
            transcript: self
                .owned(&["transcript_path", "transcriptPath"])
                .filter(|path| path.starts_with('/')),
            start: self.owned(&["source"]),
            message: None,
            seq: Some(self.started),
            announce: false,
        }
    }

    pub(crate) fn state(&self) -> Option<ReportedState> {
        match self.event {
            "idle" => Some(ReportedState::Idle),
            "working" => Some(ReportedState::Working),
            "blocked" => Some(ReportedState::Blocked),
            _ => None,
        }
    }

    pub(crate) fn reports(&self, source: String, agent: &str, fields: Fields) -> Vec<Report> {
        let Some(pane_id) = self.env.get("HERDR_PANE_ID") else { return Vec::new() };
        let is_known = fields.id.is_some() || fields.path.is_some();
        let session = pb::ReportAgentSessionRequest {
            pane_id: pane_id.into(),
            source,
            agent: agent.into(),
            seq: fields.seq,
            agent_session_id: fields.id,
            agent_session_path: fields.path,
            session_start_source: fields.start,
            transcript_path: fields.transcript,
            reporter_pid: Some(self.pid),
        };
        let state = self.state().map(|state| pb::ReportAgentRequest {
            pane_id: pane_id.into(),
            source: session.source.clone(),
            agent: agent.into(),
            state: state.into(),
            message: fields.message,
            seq: fields.seq.map(|seq| seq.saturating_add(fields.announce.into())),
            agent_session_id: session.agent_session_id.clone(),
            agent_session_path: session.agent_session_path.clone(),
        });
        let session = (is_known && (self.event == "session" || fields.announce)).then_some(session);
        session.map(Report::Session).into_iter().chain(state.map(Report::State)).collect()
    }
}
