//! Everything that is known about the agent in one pane.

use herdr_proto::Result;
use serde::{Deserialize, Serialize};

use crate::agent::{Facts, Launch};
use crate::decide::{Source, Told};
use crate::presence::{Job, Presence};
use crate::program_status::{Phase, Record, Records};
use crate::reports::Reports;
use crate::screen::Screen;
use crate::{
    Agent, AgentProcess, Foreground, LaunchFailure, Look, Millis, Outcome, Report, Session, SessionReport,
    State, sooner,
};

/// Programs clear their status on the way from one state to the next.
const BETWEEN_REPORTS: Millis = 500;
/// Output that is read this soon after an agent's exit is still that agent's.
const LAST_WORDS: Millis = 200;
/// How long input may take to show on the screen, and then to show in the state.
const INPUT_UNSEEN: Millis = 3000;
const INPUT_SEEN: Millis = 1000;
/// How long the echo of input may go on, once it has begun.
const ECHO_BEGUN: Millis = 250;

/// An agent that has gone, or a launch that has failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Departure {
    pub agent: Agent,
    pub failure: Option<LaunchFailure>,
}

/// A pane's OSC 7501 records, and their history.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Program {
    records: Records,
    label: Option<String>,
    job: Option<Job>,
    /// The leading record's state, and when that began.
    state: Option<(State, Millis)>,
    /// Outlasts its record, which `idle` may replace at once.
    ending: Option<Outcome>,
    /// The reporter has ended; its results show until the next key.
    orphaned: bool,
    cleared_at: Option<Millis>,
    deaf_until: Millis,
}

impl Program {
    fn refresh(&mut self, now: Millis) {
        let phase = self.records.leading().map(|record| record.phase);
        let (state, ending) = match phase {
            Some(Phase::Idle) => (Some(State::Idle), self.ending),
            Some(Phase::Done) => (Some(State::Idle), Some(Outcome::Completed)),
            Some(Phase::Error) => (Some(State::Idle), Some(Outcome::Failed)),
            Some(Phase::Working) => (Some(State::Working), None),
            Some(Phase::Blocked) => (Some(State::Blocked), None),
            None => (None, None),
        };
        self.ending = ending;
        if state != self.state.map(|(state, _)| state) {
            self.state = state.map(|state| (state, now));
        }
    }

    fn orphan(&mut self, now: Millis) {
        self.records.keep_results();
        (self.orphaned, self.job, self.cleared_at) = (true, None, None);
        self.refresh(now);
    }
}

/// Takes evidence through its methods; `settle` then draws the conclusions.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tracker {
    presence: Presence,
    program: Program,
    reports: Reports,
    screen: Screen,
    agent: Option<Agent>,
    last_id: u64,
    #[serde(skip)]
    departures: Vec<Departure>,
}

impl Tracker {
    pub fn agent(&self) -> Option<&Agent> {
        self.agent.as_ref()
    }

    pub fn agent_mut(&mut self) -> Option<&mut Agent> {
        self.agent.as_mut()
    }

    pub fn process(&self) -> Option<&AgentProcess> {
        self.presence.process.as_ref()
    }

    pub fn session(&self) -> Option<&Session> {
        self.reports.session()
    }

    pub fn look(&self) -> &Look {
        &self.screen.look
    }

    /// The kind whose rules read the screen, if it has any.
    pub fn kind(&self) -> Option<&str> {
        let claimed = || self.reports.in_force(&self.presence).map(|claim| claim.label.as_str());
        self.presence.kind().or_else(claimed).or(self.program.label.as_deref())
    }

    /// The source whose report decides the state.
    pub fn authority(&self) -> Option<&str> {
        self.reports.in_force(&self.presence).map(|claim| claim.source.as_str())
    }

    pub fn message(&self) -> Option<&str> {
        match self.reports.in_force(&self.presence) {
            Some(claim) => claim.message.as_deref(),
            None => self.record()?.message.as_deref(),
        }
    }

    /// The percentage that the program reports.
    pub fn progress(&self) -> Option<u8> {
        self.record()?.progress
    }

    /// What the program says that it is blocked on: `permission`, `question` or `auth`.
    pub fn blocked_on(&self) -> Option<&str> {
        self.record()?.kind.as_deref()
    }

    pub fn is_told_blocked(&self) -> bool {
        self.told().is_some_and(|told| told.state == State::Blocked)
    }

    /// Whether keys would reach the agent's own process, or the job that reports for it.
    pub fn has_terminal(&self) -> bool {
        if self.presence.process.is_some() {
            return !self.presence.suspended;
        }
        let reporter = self.reports.in_force(&self.presence).map_or(self.program.job, |claim| claim.job);
        reporter.is_some() && reporter.map(|job| job.group) == self.presence.job.map(|job| job.group)
    }

    /// Whether only the program's own status tells of the agent, as over ssh.
    pub fn is_out_of_sight(&self) -> bool {
        self.presence.process.is_none() && self.reports.in_force(&self.presence).is_none()
    }

    /// Whether the agent has yet to get ready for its first prompt, as far as can be told.
    pub fn is_starting(&self) -> bool {
        let is_loading = self.screen.look.state == Some(State::Unknown);
        self.agent.as_ref().is_some_and(|agent| agent.is_launching() || is_loading && agent.is_booting())
    }

    /// Whether the pane has an agent, and not just the last result of one.
    pub fn is_taken(&self) -> bool {
        self.agent
            .as_ref()
            .is_some_and(|agent| agent.is_launching() || !(self.program.orphaned && self.is_out_of_sight()))
    }

    /// Until when more of the last input may still appear on the screen.
    pub fn echo_due(&self) -> Option<Millis> {
        self.screen.input_at.map(|at| at + if self.screen.changed_at >= at { ECHO_BEGUN } else { INPUT_SEEN })
    }

    /// Until when the present state may be no more than the state from before the last input.
    pub fn digesting_until(&self) -> Option<Millis> {
        let agent = self.agent.as_ref().filter(|agent| agent.state != State::Working)?;
        let input_at = self.screen.input_at.filter(|&at| at > agent.state_since.max(agent.turns.ended_at))?;
        let shown = (self.screen.changed_at >= input_at).then_some(self.screen.changed_at + INPUT_SEEN);
        sooner(Some(input_at + INPUT_UNSEEN), shown)
    }

    /// `alive` tells whether a process still runs.
    pub fn see_foreground(&mut self, seen: Foreground, alive: impl Fn(u32) -> bool, now: Millis) {
        let change = self.presence.update(seen, &alive, now);
        if change.left {
            self.reports.agent_left(now);
            let deaf_until = if change.arrived { 0 } else { now + LAST_WORDS };
            self.program = Program { deaf_until, ..Program::default() };
            self.depart(LaunchFailure::Exited);
        }
        if change.arrived {
            self.reports.agent_arrived(&self.presence);
            if self.program.job != self.presence.job {
                self.program = Program::default();
            }
            self.adopt_process(now);
        } else if self.presence.process.is_none() {
            let has_ended = |job: Job| Some(job) != self.presence.job && !alive(job.group);
            self.reports.forget_ended(has_ended, now);
            if self.program.job.is_some_and(has_ended) {
                self.program.orphan(now);
            }
        }
    }

    pub fn see_screen(&mut self, look: Look, now: Millis) {
        self.screen.see(look, now);
    }

    /// The agent is busy although its screen is still, as while it loads.
    pub fn see_effort(&mut self, now: Millis) {
        self.screen.effort_at = now;
    }

    pub fn see_input(&mut self, now: Millis) {
        self.screen.input_at = Some(now);
        if self.program.orphaned {
            self.program = Program::default();
        }
    }

    /// The last input has been seen through, so nothing is to follow from it.
    pub fn forget_input(&mut self) {
        self.screen.input_at = None;
    }

    /// Takes an OSC 7501 body, and returns whether the program's state changed. `label_for` names the
    /// reporter, given the `app` that it states.
    pub fn see_program_status(
        &mut self,
        body: &str,
        label_for: impl Fn(Option<&str>) -> String,
        now: Millis,
    ) -> bool {
        let program = &mut self.program;
        if now < program.deaf_until || !program.records.apply(body) {
            return false;
        }
        let before = program.state;
        program.refresh(now);
        (program.job, program.orphaned) = (self.presence.job, false);
        program.cleared_at = program.state.is_none().then_some(now);
        let app = program.records.app();
        if program.state.is_some() && (app.is_some() || program.label.is_none()) {
            program.label = Some(label_for(app));
        }
        program.state != before
    }

    /// A shell drew its prompt. Agents mark their own transcripts in the same way.
    pub fn see_shell_prompt(&mut self, now: Millis) {
        if self.presence.process.is_none() && self.program.state.is_some() {
            self.program.orphan(now);
        }
    }

    pub fn see_terminal_reset(&mut self) {
        self.program = Program::default();
    }

    pub fn report_state(
        &mut self,
        report: &Report,
        state: (State, Option<&str>),
        session: &SessionReport,
        now: Millis,
    ) -> Result<()> {
        self.reports.report_state(report, state, session, &self.presence, now)
    }

    pub fn report_session(&mut self, report: &Report, session: &SessionReport, now: Millis) -> Result<()> {
        self.reports.report_session(report, session, &self.presence, now)
    }

    pub fn release(&mut self, report: &Report) -> Result<()> {
        self.reports.release(report)
    }

    pub fn clear_authority(&mut self, source: Option<&str>, seq: Option<u64>) -> Result<()> {
        self.reports.clear_authority(source, seq)
    }

    /// Reserves the pane for an agent that is being started, and returns its id. `session` is the
    /// conversation that it resumes.
    pub fn launch(
        &mut self,
        name: Option<String>,
        kind: &str,
        session: Option<Session>,
        deadline: Millis,
        now: Millis,
    ) -> u64 {
        self.depart(LaunchFailure::Exited);
        self.program = Program::default();
        self.reports.inherit(session);
        let agent = self.admit(now);
        (agent.name, agent.was_launched) = (name, true);
        agent.launch = Some(Launch { kind: kind.to_owned(), deadline });
        agent.id
    }

    /// The command of a launch has ended, or could not be typed.
    pub fn abort_launch(&mut self) {
        if self.agent.as_ref().is_some_and(|agent| agent.launch.is_some() && agent.label.is_none()) {
            self.reports.inherit(None);
            self.depart(LaunchFailure::Exited);
        }
    }

    /// The prompt is still in its box, so what has changed on the screen was no turn.
    pub fn postpone_submission(&mut self) {
        self.agent.iter_mut().for_each(|agent| agent.draft_screen = Some(self.screen.look.text_hash));
    }

    /// The pane's process has ended.
    pub fn end(&mut self) {
        self.depart(LaunchFailure::Exited);
        *self = Self { departures: self.take_departures(), last_id: self.last_id, ..Self::default() };
    }

    pub fn take_departures(&mut self) -> Vec<Departure> {
        std::mem::take(&mut self.departures)
    }

    /// Draws the conclusions for `now`, and returns when to do so again if nothing else happens.
    pub fn settle(&mut self, has_rules: bool, now: Millis) -> Option<Millis> {
        let launch = self.agent.as_ref().and_then(|agent| agent.launch.as_ref());
        if launch.is_some_and(|launch| now >= launch.deadline) {
            self.depart(LaunchFailure::TimedOut);
        }
        let lingers_until =
            self.program.cleared_at.map(|at| at + BETWEEN_REPORTS).filter(|&until| now < until);
        if self.program.state.is_none() && lingers_until.is_none() {
            self.program.label = None;
        }
        self.follow_label(now);

        let told = self.told();
        let is_between_reports = told.is_none() && self.presence.process.is_none();
        let facts = Facts {
            told,
            told_ending: self
                .program
                .ending
                .filter(|_| told.is_some_and(|told| told.by == Source::ProgramStatus)),
            screen: &self.screen,
            has_rules,
            suspended: self.presence.suspended,
        };
        let agent = self.agent.as_mut()?;
        let wake = if is_between_reports { lingers_until } else { agent.advance(&facts, now) };
        sooner(wake, agent.launch.as_ref().map(|launch| launch.deadline))
    }

    fn record(&self) -> Option<&Record> {
        self.program.records.leading()
    }

    fn told(&self) -> Option<Told> {
        if let Some(claim) = self.reports.in_force(&self.presence) {
            let by = if claim.lifecycle { Source::Lifecycle } else { Source::Report };
            return Some(Told { state: claim.state, by, at: claim.at });
        }
        self.program.state.map(|(state, at)| Told { state, by: Source::ProgramStatus, at })
    }

    fn adopt_process(&mut self, now: Millis) {
        let (Some(agent), Some(kind)) = (&mut self.agent, self.presence.kind()) else { return };
        let expected = agent.launch.as_ref().map(|launch| &launch.kind).or(agent.label.as_ref());
        if expected.is_some_and(|expected| expected == kind) {
            agent.appeared_at = now;
        } else if agent.launch.is_some() || self.reports.in_force(&self.presence).is_none() {
            self.depart(LaunchFailure::OtherKind(kind.to_owned()));
        }
    }

    fn follow_label(&mut self, now: Millis) {
        let claimed = self.reports.in_force(&self.presence).map(|claim| claim.label.as_str());
        let label = claimed.or(self.presence.kind()).or(self.program.label.as_deref());
        let known = self.agent.as_ref().and_then(|agent| agent.label.as_deref());
        if label == known {
            return;
        }
        let label = label.map(str::to_owned);
        // A process stays the same agent whatever reports call it.
        if known.is_some() && self.presence.process.is_none() {
            self.depart(LaunchFailure::Exited);
        }
        if label.is_some() {
            self.admit(now).label = label;
        }
    }

    fn admit(&mut self, now: Millis) -> &mut Agent {
        self.agent.get_or_insert_with(|| {
            self.last_id += 1;
            Agent::new(self.last_id, now)
        })
    }

    fn depart(&mut self, cause: LaunchFailure) {
        if let Some(agent) = self.agent.take() {
            let failure = agent.is_launching().then_some(cause);
            self.departures.push(Departure { agent, failure });
            self.screen = Screen { input_at: self.screen.input_at, ..Screen::default() };
        }
    }
}
