//! What hooks say about a pane's agent, and whose word counts.

use std::collections::BTreeMap;

use herdr_proto::text::one_line;
use herdr_proto::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::presence::{Job, Presence};
use crate::{Millis, State};

const MAX_SOURCES: usize = 256;
const MAX_MESSAGE_CHARS: usize = 1000;
/// How long after an agent's exit its hooks may still be heard from.
const STRAGGLERS: Millis = 2000;
const STARTS: &[&str] = &["startup", "resume", "clear", "compact", "branch", "new", "fork", "select"];

/// What all reports have in common.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub source: String,
    /// A kind's id, or any other label.
    pub label: String,
    pub is_known_kind: bool,
    pub seq: Option<u64>,
    /// Set if the source is one of Herdr's own integrations.
    pub official: Option<Standing>,
}

/// The conversation that a report names, if any.
#[derive(Clone, Debug, Default)]
pub struct SessionReport {
    pub id: Option<String>,
    pub path: Option<String>,
    pub start: Option<String>,
    pub transcript: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    pub source: String,
    pub agent: String,
    /// The id, or the path.
    pub value: String,
    #[serde(default)]
    pub is_path: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
}

/// A reported state.
#[derive(Debug, Serialize, Deserialize)]
pub struct Claim {
    pub source: String,
    pub label: String,
    pub state: State,
    pub message: Option<String>,
    pub at: Millis,
    pub lifecycle: bool,
    #[serde(default)]
    holds_out_of_sight: bool,
    /// The job that had the terminal, and so presumably reported.
    pub job: Option<Job>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Held {
    session: Session,
    job: Option<Job>,
    /// It was announced with a start value, which a lifecycle source needs to take charge.
    started: bool,
    /// It predates the agent's process, whose own word therefore replaces it.
    inherited: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reports {
    seqs: BTreeMap<String, u64>,
    custom: Option<Claim>,
    lifecycle: Option<Claim>,
    held: Option<Held>,
    exited_at: Option<Millis>,
    ended_session: Option<String>,
}

/// How the word of one of Herdr's own integrations counts.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// It decides the state, as well as naming the conversation.
    pub lifecycle: bool,
    /// The starts with which another conversation is the agent's own switch, and not a nested run.
    /// `None` for an agent that sends no starts, so that any other conversation is.
    pub switches_on: Option<&'static [&'static str]>,
    /// Not even those count until the agent's process has been recognised.
    pub switches_only_in_sight: bool,
    /// It decides even where the agent's process is not recognised.
    pub decides_out_of_sight: bool,
    /// The agent resumes by a conversation's file rather than its id.
    pub resumes_by_path: bool,
    /// It may announce a placeholder, and name the real conversation with its first state.
    pub names_session_late: bool,
}

impl Standing {
    /// Names the conversation, and no more.
    pub const SESSION: Self = Self {
        lifecycle: false,
        switches_on: Some(&["new", "resume", "clear", "fork"]),
        switches_only_in_sight: false,
        decides_out_of_sight: false,
        resumes_by_path: false,
        names_session_late: false,
    };
    pub const LIFECYCLE: Self = Self { lifecycle: true, ..Self::SESSION };

    pub const fn switching_on(self, starts: &'static [&'static str]) -> Self {
        Self { switches_on: Some(starts), ..self }
    }

    fn switches(self, start: Option<&str>, detected: bool) -> bool {
        (detected || !self.switches_only_in_sight)
            && self.switches_on.is_none_or(|starts| start.is_some_and(|start| starts.contains(&start)))
    }
}

impl SessionReport {
    /// The reference to keep. One that could not safely be given to a resume command counts as absent.
    fn reference(&self, report: &Report) -> Option<Session> {
        let clean = |text: &str, max| (1..=max).contains(&text.len()) && !text.contains(char::is_control);
        let absolute =
            |path: &Option<String>| path.clone().filter(|path| path.starts_with('/') && clean(path, 4096));
        let keeps_paths = report.official.is_none_or(|official| official.resumes_by_path);
        let path = absolute(&self.path).filter(|_| keeps_paths);
        let id = self.id.clone().filter(|id| clean(id, 512) && !id.starts_with('-'));
        Some(Session {
            source: report.source.clone(),
            agent: report.label.clone(),
            is_path: path.is_some(),
            value: path.or(id)?,
            transcript: absolute(&self.transcript).or(absolute(&self.path)),
        })
    }
}

impl Reports {
    pub fn report_state(
        &mut self,
        report: &Report,
        (state, message): (State, Option<&str>),
        session: &SessionReport,
        presence: &Presence,
        now: Millis,
    ) -> Result<()> {
        let session = session.reference(report);
        if !self.is_fresh(&report.source, report.seq)? || !self.is_credible(report, &session, presence, now) {
            return Ok(());
        }
        let official = report.official;
        if let Some(session) = session {
            let unsettled = official.is_some_and(|it| it.names_session_late) && self.lifecycle.is_none();
            if !self.offer(session, official, unsettled.then_some("startup"), presence) && official.is_some()
            {
                return Ok(());
            }
        }
        self.note_seq(&report.source, report.seq);
        let claim = Claim {
            source: report.source.clone(),
            label: report.label.clone(),
            state,
            message: message.map(|text| one_line(text, MAX_MESSAGE_CHARS)).filter(|text| !text.is_empty()),
            at: now,
            lifecycle: official.is_some(),
            holds_out_of_sight: official.is_some_and(|official| official.decides_out_of_sight),
            job: presence.job,
        };
        match official {
            None => self.custom = Some(claim),
            Some(official) if official.lifecycle => self.lifecycle = Some(claim),
            Some(_) => {}
        }
        Ok(())
    }

    pub fn report_session(
        &mut self,
        report: &Report,
        session: &SessionReport,
        presence: &Presence,
        now: Millis,
    ) -> Result<()> {
        let start = session.start.as_deref().filter(|start| STARTS.contains(start));
        // A selection comes from an agent's TUI, which shares a source with its server but not a counter.
        let unnumbered = report.official.is_some() && start == Some("select") && report.seq.is_none();
        let session = session.reference(report);
        if (unnumbered || self.is_fresh(&report.source, report.seq)?)
            && self.is_credible(report, &session, presence, now)
            && session.is_some_and(|session| self.offer(session, report.official, start, presence))
        {
            self.note_seq(&report.source, report.seq);
        }
        Ok(())
    }

    pub fn release(&mut self, report: &Report) -> Result<()> {
        if report.official.is_none() && self.is_fresh(&report.source, report.seq)? {
            let own = |source: &str, label: &str| source == report.source && label == report.label;
            self.custom.take_if(|claim| own(&claim.source, &claim.label));
            self.held.take_if(|held| own(&held.session.source, &held.session.agent));
            self.note_seq(&report.source, report.seq);
        }
        Ok(())
    }

    pub fn clear_authority(&mut self, source: Option<&str>, seq: Option<u64>) -> Result<()> {
        if let Some(source) = source {
            if !self.is_fresh(source, seq)? {
                return Ok(());
            }
            self.note_seq(source, seq);
        }
        for claim in [&mut self.custom, &mut self.lifecycle] {
            claim.take_if(|claim| source.is_none_or(|source| source == claim.source));
        }
        Ok(())
    }

    /// The report that decides the state.
    pub fn in_force(&self, presence: &Presence) -> Option<&Claim> {
        let lifecycle = self.lifecycle.as_ref().filter(|claim| {
            let started =
                self.held.as_ref().is_some_and(|held| held.started && held.session.source == claim.source);
            started && (presence.kind() == Some(&claim.label) || claim.holds_out_of_sight)
        });
        self.custom.iter().chain(lifecycle).max_by_key(|claim| claim.at)
    }

    pub fn session(&self) -> Option<&Session> {
        self.held.as_ref().map(|held| &held.session)
    }

    /// Keeps a conversation that is about to be resumed.
    pub fn inherit(&mut self, session: Option<Session>) {
        self.held = session.map(|session| Held { session, job: None, started: false, inherited: true });
    }

    /// Drops what was said about anything but the agent that now has the terminal.
    pub fn agent_arrived(&mut self, presence: &Presence) {
        let is_other = |label: &str| presence.kind() != Some(label);
        self.custom.take_if(|claim| claim.job != presence.job && is_other(&claim.label));
        self.lifecycle.take_if(|claim| is_other(&claim.label));
        self.held.take_if(|held| held.job != presence.job && is_other(&held.session.agent));
        if let Some(held) = &mut self.held {
            held.inherited |= held.job != presence.job;
        }
    }

    pub fn agent_left(&mut self, now: Millis) {
        (self.custom, self.lifecycle) = (None, None);
        self.ended_session = self.held.take().map(|held| held.session.value);
        self.exited_at = Some(now);
    }

    /// Drops the word of reporters that ended without a release.
    pub fn forget_ended(&mut self, has_ended: impl Fn(Job) -> bool, now: Millis) {
        let outlived = |job: &mut Option<Job>| {
            job.take_if(|job| has_ended(*job)).is_some_and(|job| !job.was_one_off(now))
        };
        self.custom.take_if(|claim| outlived(&mut claim.job));
        self.lifecycle.take_if(|claim| outlived(&mut claim.job));
        self.held.take_if(|held| outlived(&mut held.job));
    }

    fn is_fresh(&self, source: &str, seq: Option<u64>) -> Result<bool> {
        match self.seqs.get(source) {
            Some(&last) => Ok(seq.is_some_and(|seq| seq > last)),
            None if seq.is_some() && self.seqs.len() == MAX_SOURCES => {
                Err(Error::limit(format!("a pane takes numbered reports from at most {MAX_SOURCES} sources")))
            }
            None => Ok(true),
        }
    }

    fn note_seq(&mut self, source: &str, seq: Option<u64>) {
        self.seqs.extend(seq.map(|seq| (source.to_owned(), seq)));
    }

    /// Whether the report can be about the agent that is here now.
    fn is_credible(
        &self,
        report: &Report,
        session: &Option<Session>,
        presence: &Presence,
        now: Millis,
    ) -> bool {
        if let Some(kind) = presence.kind() {
            return !report.is_known_kind || kind == report.label;
        }
        let just_left = self.exited_at.is_some_and(|at| now < at + STRAGGLERS);
        let ended =
            session.as_ref().is_some_and(|session| self.ended_session.as_ref() == Some(&session.value));
        !(report.is_known_kind && presence.job.is_none() && (just_left || ended))
    }

    /// Returns whether this is now the pane's conversation.
    fn offer(
        &mut self,
        session: Session,
        official: Option<Standing>,
        start: Option<&str>,
        presence: &Presence,
    ) -> bool {
        let detected = presence.kind() == Some(&session.agent);
        if let Some(held) = &mut self.held {
            let same_source = held.session.source == session.source;
            if same_source && held.session.value == session.value {
                held.started |= start.is_some();
                (held.inherited, held.job) = (false, presence.job);
                held.session.transcript = session.transcript.or(held.session.transcript.take());
                return true;
            }
            let switches = || official.is_none_or(|official| official.switches(start, detected));
            if !(if same_source { held.inherited || switches() } else { detected }) {
                return false;
            }
        }
        self.held = Some(Held { session, job: presence.job, started: start.is_some(), inherited: false });
        true
    }
}
