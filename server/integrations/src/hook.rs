//! One call of `herdr hook`, and the report that it comes to.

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

    pub(crate) fn report(&self, source: String, agent: &str, fields: Fields) -> Option<Report> {
        let (pane_id, agent) = (self.env.get("HERDR_PANE_ID")?.into(), agent.into());
        let Fields { id: agent_session_id, path: agent_session_path, seq, .. } = fields;
        if let Some(state) = self.state() {
            return Some(Report::State(pb::ReportAgentRequest {
                pane_id,
                source,
                agent,
                state: state.into(),
                message: fields.message,
                seq,
                agent_session_id,
                agent_session_path,
            }));
        }
        let is_known = agent_session_id.is_some() || agent_session_path.is_some();
        (self.event == "session" && is_known).then_some(Report::Session(pb::ReportAgentSessionRequest {
            pane_id,
            source,
            agent,
            seq,
            agent_session_id,
            agent_session_path,
            session_start_source: fields.start,
            transcript_path: fields.transcript,
            reporter_pid: Some(self.pid),
        }))
    }
}
