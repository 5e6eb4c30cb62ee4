//! Waits for states and turns. They are woken by each change, and miss none however brief.

use std::sync::Arc;

use herdr_agents::{Agent, Millis, Outcome, State, sooner};
use herdr_proto::v1::{self as pb, AgentStatus, WaitMode};
use herdr_proto::{Error, Result};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio_stream::Stream;

use super::monitor::Following;
use super::senses::last_lines;
use super::{Target, now, sleep_until};
use crate::hub::Hub;
use crate::mux::TerminalId;

/// Beyond any real wait, and small enough to add to the clock.
const LONGEST_TIMEOUT: Millis = 10 * 365 * 86_400_000;

pub struct Step {
    pub terminal: TerminalId,
    pub agent: Agent,
    pub change: Change,
}

pub enum Change {
    Now(Box<pb::Agent>),
    Gone { last_lines: String },
}

/// What a wait is for.
#[derive(Clone)]
pub struct Goal {
    until: Vec<AgentStatus>,
    pub turn: Option<u64>,
    pub deadline: Option<Millis>,
}

impl Goal {
    pub fn new(options: &pb::WaitOptions) -> Result<Self> {
        let known =
            |&status: &i32| AgentStatus::try_from(status).ok().filter(|&it| it != AgentStatus::Unspecified);
        let until: Option<Vec<_>> = options.until.iter().map(known).collect();
        let mut until =
            until.ok_or_else(|| Error::invalid("invalid_params", "`until` holds an unknown state"))?;
        if until.is_empty() {
            until = vec![AgentStatus::Idle, AgentStatus::Done, AgentStatus::Blocked];
        }
        Ok(Self {
            until,
            turn: None,
            deadline: options.timeout_ms.map(|timeout| now() + timeout.min(LONGEST_TIMEOUT)),
        })
    }

    fn takes_an_end(&self) -> bool {
        self.until.iter().any(|status| matches!(status, AgentStatus::Idle | AgentStatus::Done))
    }

    fn is_met(&self, agent: &Agent, status: AgentStatus) -> bool {
        // A launch is not over at its first idle moment.
        let in_state = self.until.contains(&status) && !(agent.is_launching() && agent.state == State::Idle);
        match self.turn {
            None => in_state && !agent.awaits_turn(),
            Some(turn) if agent.turns.number > turn => self.takes_an_end() || in_state,
            Some(turn) => agent.turns.number == turn && in_state,
        }
    }
}

/// One agent within a wait.
struct Watched {
    target: Target,
    /// Turns up to this one ended before the wait began.
    turns_before: u64,
    /// Until then, a state that has not changed is only the state from before earlier input.
    digesting: Option<(Millis, pb::Agent)>,
    last_status: Option<AgentStatus>,
    matched: Option<pb::Agent>,
    _following: Following,
}

pub struct Wait {
    watched: Vec<Watched>,
    steps: Receiver<Arc<Step>>,
    /// The agents whose present state has yet to be judged.
    unread: Vec<usize>,
    needs_all: bool,
    pub goal: Goal,
}

impl Wait {
    /// Sees every change from now on.
    pub fn new(hub: &Hub, targets: Vec<Target>, goal: Goal, needs_all: bool) -> Result<Self> {
        let watch = |target: Target| {
            let (turns_before, digesting) =
                target.inspect(|tracker, agent| (agent.turns.finished(), tracker.digesting_until()))?;
            let digesting =
                digesting.filter(|&until| goal.turn.is_none() && until > now()).zip(target.record().ok());
            let _following = target.monitor.follow();
            Ok(Watched { target, turns_before, digesting, last_status: None, matched: None, _following })
        };
        let watched = targets.into_iter().map(watch).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            steps: hub.agents.steps.subscribe(),
            unread: (0..watched.len()).rev().collect(),
            watched,
            needs_all,
            goal,
        })
    }

    pub fn on(target: &Target, goal: Goal) -> Result<Self> {
        Self::new(&target.hub, vec![target.clone()], goal, true)
    }

    /// Waits to the end, and returns the agent as it was then.
    pub async fn finish(mut self) -> Result<pb::Agent> {
        loop {
            if let pb::WaitAgentResponse { matched: true, agent: Some(agent), .. } = self.next().await? {
                return Ok(agent);
            }
        }
    }

    /// The next change of state.
    async fn next(&mut self) -> Result<pb::WaitAgentResponse> {
        loop {
            let (index, step) = self.next_step().await?;
            let news = self.watched[index].judge(&step, &self.goal)?;
            let matches = self.watched.iter().filter_map(|watched| watched.matched.as_ref());
            let needed = if self.needs_all { self.watched.len() } else { 1 };
            // Agents that already match are all reported, not just the first.
            if matches.clone().count() >= needed && self.unread.is_empty() {
                let agents: Vec<_> = matches.cloned().collect();
                let agent = news.filter(|_| self.needs_all).or(agents.first().cloned());
                return Ok(pb::WaitAgentResponse { agent, matched: true, agents });
            }
            if news.is_some() {
                return Ok(pb::WaitAgentResponse { agent: news, ..Default::default() });
            }
        }
    }

    async fn next_step(&mut self) -> Result<(usize, Arc<Step>)> {
        loop {
            // Steps that were sent before the present state is read come first.
            if self.steps.is_empty()
                && let Some(index) = self.unread.pop()
            {
                let target = &self.watched[index].target;
                let step = target.monitor.step(&target.hub).filter(|step| step.agent.id == target.id);
                return Ok((
                    index,
                    step.ok_or_else(|| target.gone(&last_lines(&target.monitor.process.pty)))?.into(),
                ));
            }
            let digested = self
                .watched
                .iter()
                .map(|it| it.digesting.as_ref().map(|(until, _)| *until))
                .fold(None, sooner);
            tokio::select! {
                biased;
                step = self.steps.recv() => match step {
                    Ok(step) => {
                        let is_it = |it: &Watched| (it.target.monitor.terminal, it.target.id) == (step.terminal, step.agent.id);
                        if let Some(index) = self.watched.iter().position(|it| is_it(it) && it.matched.is_none()) {
                            self.unread.retain(|&unread| unread != index);
                            return Ok((index, step));
                        }
                    }
                    Err(RecvError::Lagged(_) | RecvError::Closed) => self.reread(|_| true),
                },
                () = sleep_until(digested) => self.reread(|it| it.digesting.take_if(|(until, _)| *until <= now()).is_some()),
                () = sleep_until(self.goal.deadline) => {
                    // Out of time, the old state is the best that there is.
                    self.reread(|it| it.digesting.take().is_some());
                    if self.unread.is_empty() {
                        return Err(self.timed_out());
                    }
                }
            }
        }
    }

    fn reread(&mut self, mut is_due: impl FnMut(&mut Watched) -> bool) {
        let due = self
            .watched
            .iter_mut()
            .enumerate()
            .filter_map(|(at, it)| (is_due(it) && it.matched.is_none()).then_some(at));
        self.unread = due.collect();
    }

    fn timed_out(&self) -> Error {
        let waiting = self.watched.iter().filter(|watched| watched.matched.is_none()).map(|watched| {
            let status = watched.last_status.unwrap_or(AgentStatus::Unknown);
            format!("{} is {}", watched.target.name, format!("{status:?}").to_lowercase())
        });
        Error::timeout(format!(
            "timed out waiting for agent status: {}",
            waiting.collect::<Vec<_>>().join(", ")
        ))
    }
}

impl Watched {
    /// Returns the agent's record if its state is new, or meets the goal.
    fn judge(&mut self, step: &Step, goal: &Goal) -> Result<Option<pb::Agent>> {
        let record = match &step.change {
            Change::Now(record) => record,
            Change::Gone { last_lines } => return Err(self.target.gone(last_lines)),
        };
        let moment = |agent: &pb::Agent| {
            (agent.state_change_seq, agent.dialog.as_ref().map(|dialog| dialog.id.clone()))
        };
        self.digesting.take_if(|(_, before)| moment(before) != moment(record));
        let status = record.agent_status();
        if self.digesting.is_none() {
            self.check_outcome(&step.agent, goal)?;
            self.matched = goal.is_met(&step.agent, status).then(|| (**record).clone());
        }
        let is_news = self.last_status.replace(status) != Some(status) || self.matched.is_some();
        Ok(is_news.then(|| (**record).clone()))
    }

    /// A failure from before the wait counts once, so that a quick one cannot slip in between two calls.
    fn check_outcome(&self, agent: &Agent, goal: &Goal) -> Result<()> {
        let turn = goal.turn.unwrap_or(agent.turns.finished());
        if agent.turns.outcome(turn) != Some(Outcome::Failed) {
            return Ok(());
        }
        let (monitor, failure) = (&self.target.monitor, Some((agent.id, turn)));
        let is_latest = agent.state == State::Idle && !agent.awaits_turn() && goal.takes_an_end();
        if goal.turn.is_some()
            || turn > self.turns_before
            || is_latest && monitor.lock().memory.told_failure != failure
        {
            monitor.lock().memory.told_failure = failure;
            let (name, screen) = (&self.target.name, last_lines(&monitor.process.pty));
            let message = format!("turn {turn} of agent {name} failed. Its screen ends:\n{screen}");
            return Err(Error::failed("agent_turn_failed", message));
        }
        Ok(())
    }
}

pub fn stream(
    hub: Arc<Hub>,
    request: pb::WaitAgentRequest,
) -> Result<impl Stream<Item = Result<pb::WaitAgentResponse>>> {
    let needs_all = match request.mode() {
        WaitMode::Unspecified => !request.targets.is_empty(),
        mode => mode == WaitMode::All,
    };
    let pb::WaitAgentRequest { targets: names, until, timeout_ms, turn, .. } = request;
    let goal = Goal { turn, ..Goal::new(&pb::WaitOptions { until, timeout_ms })? };
    let mut targets: Vec<Target> = if names.is_empty() { Target::all(&hub) } else { Vec::new() };
    for name in &names {
        let target = Target::find(&hub, name)?;
        if !targets.iter().any(|other| Arc::ptr_eq(&other.monitor, &target.monitor)) {
            targets.push(target);
        }
    }
    if targets.is_empty() {
        return Err(Error::not_found("agent_not_found", "the session has no agent to wait for"));
    }
    if turn.is_some() && targets.len() > 1 {
        return Err(Error::invalid("invalid_params", "a turn belongs to one agent; name just that one"));
    }
    let mut wait = Wait::new(&hub, targets, goal, needs_all)?;
    Ok(async_stream::try_stream! {
        let mut matched = false;
        while !matched {
            let response = hub.unless_stopping(wait.next()).await??;
            matched = response.matched;
            yield response;
        }
    })
}
