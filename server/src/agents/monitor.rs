//! Keeps one pane's agent up to date: it feeds the tracker, and publishes what that concludes.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::task::{Context, Poll};

use herdr_agents::metadata::Metadata;
use herdr_agents::{Agent, Departure, Millis, State, Tracker, sooner};
use herdr_proto::text::one_line;
use herdr_terminal::Signal;
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, mpsc, watch};

use super::ledger::Ledger;
use super::senses::{Senses, last_lines};
use super::slot::{Stamps, View};
use super::start::{Started, repeatable};
use super::wait::{Change, Step};
use super::{now, unix_ms};
use crate::hub::Hub;
use crate::mux::{Pane, TerminalId, records};
use crate::panes::{Process, title};
use crate::viewers;

/// The least time between two looks at a changing pane: while a call follows it, while its agent
/// is between turns, and otherwise. The first change after a pause is always looked at at once.
const PACE_FOLLOWED: Millis = 3;
const PACE_RESTING: Millis = 40;
const PACE_BACKGROUND: Millis = 250;

/// Of more status reports than this in one read, only the outcome is published.
const MAX_STATUSES_AT_ONCE: usize = 32;

/// What outlives a crash of the server, in the pane's shared memory.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub tracker: Tracker,
    pub metadata: Metadata,
    pub ledger: Ledger,
    pub started: Option<Started>,
    pub stamps: Stamps,
    /// The last failed turn that a wait has told of, by agent and number.
    pub told_failure: Option<(u64, u64)>,
    /// The agent's program, and the flags that a resume may repeat.
    pub argv: Vec<String>,
    /// Where the agent started, and so where it must resume.
    pub cwd: Option<PathBuf>,
}

pub struct Inner {
    pub memory: Memory,
    pub senses: Senses,
    /// The screen is being scrolled, and shows nothing of the present.
    pub scrolling: bool,
    signals: mpsc::UnboundedReceiver<Signal>,
    activity: watch::Receiver<herdr_pty::Activity>,
    input_seen: u64,
    output_seen: u64,
    published: View,
    /// What the rules made of the screen when it was last checkpointed for that.
    checkpointed: Option<State>,
    updated_at: Millis,
    wake: Option<Millis>,
    /// Something has happened that should be looked at without delay.
    urgent: bool,
    /// The memory has changed in a way that the view may not show.
    unsaved: bool,
    /// The job or the turn has changed, so the pane's directories may have too.
    moved_on: bool,
    ended: bool,
}

pub struct Monitor {
    pub terminal: TerminalId,
    pub process: Process,
    /// Held from before a prompt's paste until its turn has begun.
    pub prompting: Arc<tokio::sync::Mutex<()>>,
    /// Held by the queued prompt that is next.
    pub queue: tokio::sync::Mutex<()>,
    /// Tells the pane's watcher to ask again when the next update is due.
    pub nudge: Notify,
    inner: Mutex<Inner>,
    updated: Notify,
    followers: AtomicUsize,
    seen: AtomicBool,
}

/// While one exists, every frame of the pane is looked at.
pub struct Following(Arc<Monitor>);

impl Drop for Following {
    fn drop(&mut self) {
        self.0.followers.fetch_sub(1, Relaxed);
    }
}

impl Monitor {
    /// Starts on a pane's new process, from what an earlier server knew of it.
    pub fn attach(
        hub: &Hub,
        pane: &mut Pane,
        process: Process,
        signals: mpsc::UnboundedReceiver<Signal>,
    ) -> Arc<Self> {
        let memory: Memory = serde_json::from_slice(&process.pty.kept_note()).unwrap_or_default();
        hub.agents.state_changes.fetch_max(memory.stamps.state_change_seq, Relaxed);
        let mut senses = Senses::default();
        {
            let terminal = process.pty.terminal();
            (senses.title, senses.progress) = (terminal.title().to_owned(), terminal.progress().to_owned());
        }
        let is_launching = memory.tracker.agent().is_some_and(Agent::is_launching);
        senses.command = memory.started.as_ref().filter(|_| is_launching).map(|started| started.line);
        let activity = process.pty.activity();
        let input_seen = activity.borrow().input;
        pane.agent.show(memory.view());
        let inner = Inner {
            published: memory.view(),
            checkpointed: memory.tracker.look().state,
            urgent: memory.tracker.agent().is_some(),
            wake: (!pane.agent.view.tokens.is_empty()).then(now),
            memory,
            senses,
            scrolling: false,
            signals,
            activity,
            input_seen,
            output_seen: 0,
            updated_at: now(),
            unsaved: false,
            moved_on: false,
            ended: false,
        };
        let monitor = Arc::new(Self {
            terminal: pane.terminal,
            process,
            prompting: Arc::default(),
            queue: tokio::sync::Mutex::default(),
            nudge: Notify::new(),
            inner: Mutex::new(inner),
            updated: Notify::new(),
            followers: 0.into(),
            seen: false.into(),
        });
        pane.agent.monitor = Some(monitor.clone());
        monitor
    }

    /// Must not be called while the tree is locked.
    pub fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock()
    }

    pub fn follow(self: &Arc<Self>) -> Following {
        self.followers.fetch_add(1, Relaxed);
        self.nudge.notify_one();
        Following(self.clone())
    }

    /// Resolves after the next update. It counts from this call, not from the first poll.
    pub fn next_update(&self) -> impl Future<Output = ()> + '_ {
        self.updated.notified()
    }

    pub(super) fn mark_seen(&self) {
        self.seen.store(true, Relaxed);
        self.nudge.notify_one();
    }

    /// Brings the pane fully up to date.
    pub fn refresh(&self, hub: &Hub) {
        self.update(hub, true);
        self.nudge.notify_one();
    }

    /// Changes what is known, on top of all that has happened so far, and publishes the result.
    pub fn edit<T>(&self, hub: &Hub, edit: impl FnOnce(&mut Memory, Millis) -> T) -> T {
        self.refresh(hub);
        let mut inner = self.lock();
        inner.unsaved = true;
        let result = edit(&mut inner.memory, now());
        self.look_and_conclude(hub, &mut inner, false, now());
        result
    }

    /// Takes the signals that have come, and is ready if there were any.
    pub fn poll_signals(&self, hub: &Hub, context: &mut Context) -> Poll<()> {
        let mut inner = self.lock();
        let Poll::Ready(Some(signal)) = inner.signals.poll_recv(context) else { return Poll::Pending };
        self.take_signals(hub, &mut inner, Some(signal), now());
        Poll::Ready(())
    }

    /// Notes any new input, and returns when the next update is due.
    pub fn due(&self) -> Option<Millis> {
        let mut inner = self.lock();
        let output = inner.note_activity(now());
        if inner.ended {
            return None;
        }
        if inner.urgent || self.seen.load(Relaxed) {
            return Some(0);
        }
        let agent = inner.memory.tracker.agent();
        let paced = match agent.map(|agent| agent.state) {
            _ if self.followers.load(Relaxed) > 0 => inner.updated_at + PACE_FOLLOWED,
            Some(State::Idle) => inner.updated_at + PACE_RESTING,
            // On a shared beat, so that many busy panes cost one wake-up.
            _ => (inner.updated_at + 1).next_multiple_of(PACE_BACKGROUND),
        };
        sooner(inner.wake, (output != inner.output_seen).then_some(paced))
    }

    /// Whether the job or the turn has changed since this was last asked.
    pub fn has_moved_on(&self) -> bool {
        std::mem::take(&mut self.lock().moved_on)
    }

    pub fn agent_pid(&self) -> Option<u32> {
        self.lock().memory.tracker.process().map(|process| process.pid)
    }

    /// Unless `thorough`, the processes are looked into only if another job has the terminal.
    pub fn update(&self, hub: &Hub, thorough: bool) {
        let (inner, now) = (&mut *self.lock(), now());
        // At a stop the agents are ended, but must stay in the state file.
        inner.ended |= hub.stopping.is_cancelled();
        if inner.ended {
            return;
        }
        if self.seen.swap(false, Relaxed) {
            inner.memory.tracker.agent_mut().into_iter().for_each(|agent| agent.unseen = false);
        }
        inner.note_activity(now);
        self.take_signals(hub, inner, None, now);
        self.probe(hub, inner, thorough, now);
        self.look_and_conclude(hub, inner, thorough, now);
    }

    /// The pane's process has ended, and its agent with it.
    pub fn end(&self, hub: &Hub) {
        let inner = &mut *self.lock();
        inner.ended = true;
        inner.memory.tracker.end();
        if !hub.stopping.is_cancelled() {
            self.conclude(hub, inner, now());
        }
        self.updated.notify_waiters();
    }

    fn probe(&self, hub: &Hub, inner: &mut Inner, thorough: bool, now: Millis) {
        let Inner { memory, senses, .. } = inner;
        let pid_before = memory.tracker.process().map(|process| process.pid);
        inner.moved_on |= senses.probe(hub, &self.process, &mut memory.tracker, thorough, now);
        if let Some(process) = memory.tracker.process().filter(|process| Some(process.pid) != pid_before) {
            // JSON cannot hold a path that is not UTF-8.
            memory.cwd = herdr_os::cwd(process.pid).filter(|cwd| cwd.to_str().is_some());
        }
        // What it was launched with is the better record, since some agents overwrite their own.
        let is_launched = memory.tracker.agent().is_some_and(|agent| agent.was_launched);
        if let Some(process) =
            memory.tracker.process().filter(|process| Some(process.pid) != pid_before && !is_launched)
        {
            let started = super::catalog(hub).kind(&process.kind).zip(herdr_os::process(process.pid));
            memory.argv = started.map_or_default(|(kind, process)| repeatable(hub, &kind, &process.argv));
        }
    }

    fn take_signals(&self, hub: &Hub, inner: &mut Inner, first: Option<Signal>, now: Millis) {
        let (mut next, mut retitled) = (first.or_else(|| inner.signals.try_recv().ok()), None);
        let mut statuses = 0;
        while let Some(signal) = next {
            match signal {
                Signal::Title(text) => {
                    if retitled.is_some() {
                        self.note_passing_title(hub, inner, now);
                    }
                    inner.urgent |= inner.memory.tracker.agent().is_some()
                        && title::without_spinner(&text) != title::without_spinner(&inner.senses.title);
                    (inner.senses.title, inner.senses.looked_at) = (text.clone(), None);
                    retitled = Some(text);
                }
                Signal::Progress(text) => (inner.senses.progress, inner.senses.looked_at) = (text, None),
                Signal::ProgramStatus(body) => {
                    statuses += 1;
                    self.take_status(hub, inner, &body, statuses > MAX_STATUSES_AT_ONCE, now);
                }
                // A full-screen program's marks are not a shell's.
                Signal::PromptMark('A') if !self.process.pty.terminal().modes().alternate_screen => {
                    inner.memory.tracker.see_shell_prompt(now);
                    inner.urgent |= inner.memory.tracker.agent().is_some();
                }
                Signal::Reset => {
                    inner.memory.tracker.see_terminal_reset();
                    inner.urgent |= inner.memory.tracker.agent().is_some();
                }
                other => viewers::relay(hub, self.terminal, other),
            }
            next = inner.signals.try_recv().ok();
        }
        retitled.into_iter().for_each(|text| title::set(hub, self.terminal, text));
    }

    /// A title that is gone before its frame is looked at can be all that shows of a quick turn.
    fn note_passing_title(&self, hub: &Hub, inner: &mut Inner, now: Millis) {
        if inner.memory.tracker.agent().is_some_and(|agent| agent.state == State::Idle && agent.awaits_turn())
        {
            let look = inner.senses.read_title();
            if look.state == Some(State::Working) {
                inner.memory.tracker.see_screen(look, now);
                self.conclude(hub, inner, now);
            }
        }
    }

    /// Each change of state is published, however soon the next follows.
    fn take_status(&self, hub: &Hub, inner: &mut Inner, body: &str, is_flood: bool, now: Millis) {
        if !is_flood {
            inner.note_activity(now);
            // A job that was last seen between its fork and its exec passed for the shell.
            let tracker = &inner.memory.tracker;
            let is_unplaced = tracker.agent().is_none() || !tracker.has_terminal();
            self.probe(hub, inner, is_unplaced, now);
        }
        let label_for = |app: Option<&str>| {
            let name = app.unwrap_or(&inner.senses.job_name);
            super::catalog(hub).kind(name).map_or_else(|| one_line(name, 32), |kind| kind.id.clone())
        };
        let changed_state = inner.memory.tracker.see_program_status(body, label_for, now);
        (inner.unsaved, inner.wake) = (true, sooner(inner.wake, Some(inner.updated_at + PACE_RESTING)));
        if changed_state && !is_flood {
            inner.senses.follow_kind(hub, &inner.memory.tracker, false);
            self.conclude(hub, inner, now);
            inner.urgent = true;
        }
    }

    fn look_and_conclude(&self, hub: &Hub, inner: &mut Inner, thorough: bool, now: Millis) {
        let output = inner.note_activity(now);
        let (senses, tracker) = (&mut inner.senses, &mut inner.memory.tracker);
        senses.follow_kind(hub, tracker, thorough);
        if tracker.kind().is_some() && !inner.scrolling {
            senses.look(&self.process.pty, tracker, output, now);
        }
        if tracker.process().is_some() && tracker.agent().is_some_and(Agent::may_be_busy_unseen) {
            senses.gauge_effort(tracker, now);
        }
        (inner.output_seen, inner.updated_at, inner.urgent) = (output, now, false);
        self.conclude(hub, inner, now);
        self.updated.notify_waiters();
    }

    fn conclude(&self, hub: &Hub, inner: &mut Inner, now: Millis) {
        let memory = &mut inner.memory;
        let has_rules = inner.senses.has_shown_box;
        inner.wake = sooner(memory.tracker.settle(has_rules, now), memory.metadata.expire(now));
        let departures = memory.tracker.take_departures();
        for Departure { agent, failure } in &departures {
            if let Some(started) = memory.started.as_mut().filter(|started| started.agent == agent.id) {
                started.failure.clone_from(failure);
            }
            (memory.stamps, memory.ledger) = Default::default();
            inner.senses.forget_agent();
        }
        if let Some(agent) = memory.tracker.agent() {
            let before = inner.published.agent.as_ref().filter(|before| before.id == agent.id);
            if before.map(|before| (before.state, before.turns.finished()))
                != Some((agent.state, agent.turns.finished()))
            {
                memory.stamps.state_change_seq = hub.agents.state_changes.fetch_add(1, Relaxed) + 1;
                memory.stamps.state_since_ms = unix_ms();
            }
            if before.map(|before| before.turns.number) != Some(agent.turns.number) {
                memory.stamps.turn_began_ms =
                    unix_ms().saturating_sub(now.saturating_sub(agent.turns.began_at));
            }
            inner.moved_on |= before.is_some_and(|before| before.turns.finished() != agent.turns.finished());
        }
        let view = memory.view();
        let shown = memory.tracker.look().state;
        // After a crash, a screen from before the state that is kept would undo that state: end a turn
        // that has just begun, or ask again what has been answered.
        if std::mem::replace(&mut inner.checkpointed, shown) != shown || view.agent != inner.published.agent {
            self.process.pty.terminal().checkpoint();
        }
        let changed = view != inner.published;
        if changed {
            self.publish(hub, inner, view);
        }
        departures.into_iter().for_each(|departure| self.announce_departure(hub, departure.agent));
        if std::mem::take(&mut inner.unsaved) || changed {
            self.process.pty.keep_note(&serde_json::to_vec(&inner.memory).unwrap_or_default());
        }
    }

    fn publish(&self, hub: &Hub, inner: &mut Inner, view: View) {
        hub.observe(|mux| {
            if let Some(pane) = mux.tree.pane_mut(self.terminal) {
                pane.revision += u64::from(pane.agent.view.tokens != view.tokens);
                pane.agent.show(view.clone());
            }
        });
        inner.published = view;
        // The commit has marked a result in plain sight as seen.
        if self.seen.swap(false, Relaxed) {
            let copies = inner.memory.tracker.agent_mut().into_iter().chain(&mut inner.published.agent);
            copies.for_each(|agent| agent.unseen = false);
        }
        if hub.agents.steps.receiver_count() > 0 {
            _ = self.step(hub).map(|step| hub.agents.steps.send(step.into()));
        }
    }

    /// The agent as last published.
    pub fn step(&self, hub: &Hub) -> Option<Step> {
        hub.read(|mux| {
            let pane = mux.tree.pane(self.terminal)?;
            let agent = pane.agent.view.agent.clone()?;
            Some(Step {
                terminal: self.terminal,
                agent,
                change: Change::Now(records::agent(&mux.tree, pane)?.into()),
            })
        })
    }

    fn announce_departure(&self, hub: &Hub, agent: Agent) {
        let change = Change::Gone { last_lines: last_lines(&self.process.pty) };
        _ = hub.agents.steps.send(Step { terminal: self.terminal, agent, change }.into());
    }
}

impl Inner {
    /// Returns the count of completed frames.
    fn note_activity(&mut self, now: Millis) -> u64 {
        let activity = *self.activity.borrow();
        if std::mem::replace(&mut self.input_seen, activity.input) != activity.input {
            self.memory.tracker.see_input(now);
        }
        activity.output
    }

    /// Counts the input that the pane has been sent.
    pub fn inputs(&self) -> u64 {
        self.activity.borrow().input
    }
}

impl Memory {
    fn view(&self) -> View {
        let tracker = &self.tracker;
        let (agent, session) = (tracker.agent(), tracker.session());
        let sources: Vec<_> =
            tracker.authority().into_iter().chain(session.map(|it| it.source.as_str())).collect();
        let has_command = tracker.process().is_some() || agent.is_some_and(Agent::is_launching);
        View {
            agent: agent.cloned(),
            stamps: self.stamps,
            session: session.cloned(),
            message: tracker.message().map(str::to_owned),
            progress: tracker.progress(),
            blocked_on: tracker.blocked_on().map(str::to_owned),
            presentation: self
                .metadata
                .presentation(agent.and_then(|agent| agent.label.as_deref()), &sources),
            tokens: self.metadata.tokens(),
            argv: if has_command { self.argv.clone() } else { Vec::new() },
            cwd: self.cwd.clone().filter(|_| has_command),
        }
    }
}
