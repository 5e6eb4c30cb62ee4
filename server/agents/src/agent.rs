//! One agent's life in a pane: its launch, its turns and its dialogs.

use serde::{Deserialize, Serialize};

use crate::decide::{Evidence, Source, Told, decide};
use crate::screen::{Question, Screen};
use crate::{Millis, Outcome, State, Turns, sooner};

/// How long a launch that is told to be idle, or blocked, waits for the screen to show it.
const FIRST_FRAME: Millis = 400;
const FIRST_DIALOG: Millis = 2000;
/// A prompt that changed the screen and showed no work was a local command, or a turn too quick to
/// see, once the agent has been quiet for this long.
const UNSEEN_TURN: Millis = 1500;
/// The same where work would have shown, so that the agent is more likely still getting to it.
const OVERDUE_TURN: Millis = 8000;
/// The longest that a prompt's turn is awaited.
const SUBMISSION: Millis = 60_000;
/// A turn that ends this soon after an interrupt key was ended by it.
const INTERRUPT: Millis = 3000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    pub id: String,
    pub shown_at: Millis,
    /// `None` while no menu can be read.
    pub question: Option<Question>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LaunchFailure {
    TimedOut,
    Exited,
    OtherKind(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub kind: String,
    pub deadline: Millis,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Agent {
    /// Tells it from the pane's earlier and later agents.
    pub id: u64,
    pub name: Option<String>,
    /// Its kind or reported label; `None` until a launch is detected.
    pub label: Option<String>,
    pub state: State,
    pub decided_by: Source,
    pub state_since: Millis,
    /// It has a result that nobody has looked at.
    pub unseen: bool,
    pub turns: Turns,
    pub dialog: Option<Dialog>,
    /// It was started on request, and not by a person at its shell.
    pub was_launched: bool,
    pub(crate) launch: Option<Launch>,
    pub(crate) appeared_at: Millis,
    been_ready: bool,
    dialogs_shown: u64,
    unblocked_at: Option<Millis>,
    /// When a prompt went to it between turns.
    submitted_at: Option<Millis>,
    /// The screen that held that prompt as a draft.
    pub(crate) draft_screen: Option<u64>,
    /// That prompt is a command to the agent itself, such as `/clear`.
    is_local_command: bool,
    has_follow_up: bool,
    interrupted_at: Option<Millis>,
}

/// What an agent is judged on.
pub(crate) struct Facts<'a> {
    pub told: Option<Told>,
    /// How the program says that its last turn ended.
    pub told_ending: Option<Outcome>,
    pub screen: &'a Screen,
    pub has_rules: bool,
    pub suspended: bool,
}

impl Agent {
    pub(crate) fn new(id: u64, now: Millis) -> Self {
        Self { id, appeared_at: now, state_since: now, ..Self::default() }
    }

    pub fn is_launching(&self) -> bool {
        self.launch.is_some()
    }

    pub fn has_been_ready(&self) -> bool {
        self.been_ready
    }

    pub(crate) fn is_booting(&self) -> bool {
        !self.been_ready && self.turns.number == 0
    }

    /// Whether a conclusion is pending that rests on its being quiet.
    pub fn may_be_busy_unseen(&self) -> bool {
        self.awaits_turn()
            || self.state == State::Unknown && (self.decided_by == Source::Stillness || !self.been_ready)
    }

    /// Whether a prompt was submitted whose turn has not begun.
    pub fn awaits_turn(&self) -> bool {
        self.submitted_at.is_some()
    }

    /// Notes that Enter is being pressed on a prompt, and returns the turn that takes it.
    pub fn submit(&mut self, prompt: &str, now: Millis) -> u64 {
        self.is_local_command = prompt.starts_with(['/', '!']);
        self.interrupted_at = None;
        if self.turns.running {
            self.has_follow_up = true;
            return self.turns.number;
        }
        (self.submitted_at, self.draft_screen) = (Some(now), None);
        self.turns.number + 1
    }

    /// The submitted prompt came to nothing.
    pub fn abandon_submission(&mut self) {
        self.submitted_at = None;
    }

    /// The submitted prompt was taken, and its turn was over before it could be seen.
    fn count_unseen_turn(&mut self, outcome: Outcome, now: Millis) {
        if let Some(submitted_at) = self.submitted_at.take() {
            self.turns.begin(submitted_at);
            self.turns.end(outcome, now);
            self.unseen = true;
        }
    }

    pub fn interrupt(&mut self, now: Millis) {
        self.interrupted_at = self.turns.running.then_some(now);
    }

    /// Brings the agent up to `now`, and returns when to do so again if nothing else happens.
    pub(crate) fn advance(&mut self, facts: &Facts, now: Millis) -> Option<Millis> {
        if facts.suspended || self.label.is_none() {
            self.enter(State::Unknown, now);
            self.dialog = None;
            return None;
        }
        let evidence = Evidence {
            told: facts.told,
            screen: facts.screen,
            has_rules: facts.has_rules,
            before: self.state,
            in_turn: self.turns.running,
            unblocked_at: self.unblocked_at,
            has_follow_up: self.has_follow_up,
            booting_since: self.is_booting().then_some(self.appeared_at),
        };
        let verdict = decide(&evidence, now);
        let before = self.state;
        self.decided_by = verdict.by;
        self.enter(verdict.state, now);
        self.follow_turn(before, facts, now);
        self.follow_dialog(facts.screen, now);
        sooner(verdict.wake, sooner(self.follow_submission(facts, now), self.follow_launch(now)))
    }

    fn enter(&mut self, state: State, now: Millis) {
        if state != self.state {
            self.unblocked_at = (self.state == State::Blocked && state == State::Unknown).then_some(now);
            (self.state, self.state_since) = (state, now);
        }
    }

    fn follow_turn(&mut self, before: State, facts: &Facts, now: Millis) {
        let is_work = match self.state {
            State::Working => true,
            State::Blocked => self.awaits_turn(),
            State::Unknown => {
                self.awaits_turn()
                    && self.decided_by == Source::Stillness
                    && (!facts.has_rules || facts.screen.look.dialog_like)
            }
            State::Idle => false,
        };
        if is_work && !self.turns.running {
            self.turns.begin(self.submitted_at.take().unwrap_or(now));
            self.unseen = false;
        }
        if self.state != State::Idle {
            return;
        }
        let reported = matches!(self.decided_by, Source::Report | Source::Lifecycle);
        if self.turns.running {
            self.turns.end(self.outcome(facts), now);
            (self.has_follow_up, self.interrupted_at, self.unseen) = (false, None, true);
        } else if before == State::Blocked && (self.been_ready || reported) {
            self.unseen = true;
        } else if before == State::Unknown && reported {
            self.unseen |= self.been_ready;
        }
        if before != State::Idle && facts.told_ending.is_some() {
            self.unseen = true;
        }
        self.been_ready |= self.launch.is_none();
    }

    fn outcome(&self, facts: &Facts) -> Outcome {
        let screen = facts.screen;
        let shown = screen.look.ending.filter(|_| screen.changed_at >= self.turns.began_at);
        // A program that goes idle without a result, just after a key, was cancelled by that key.
        let cancelled_at = match self.decided_by {
            Source::ProgramStatus => screen.input_at.filter(|&at| at > self.turns.began_at + 100),
            _ => None,
        };
        let by_key = self.interrupted_at.or(cancelled_at).is_some_and(|at| self.state_since < at + INTERRUPT);
        match (facts.told_ending, shown) {
            (Some(Outcome::Completed), Some(Outcome::Failed)) => Outcome::Failed,
            // A turn that is stopped before any output can leave the last one's error as the newest thing.
            (None, Some(Outcome::Failed)) if by_key => Outcome::Interrupted,
            (Some(outcome), _) | (None, Some(outcome)) => outcome,
            (None, None) if by_key => Outcome::Interrupted,
            (None, None) => Outcome::Completed,
        }
    }

    fn follow_dialog(&mut self, screen: &Screen, now: Millis) {
        let shown = screen.look.question.as_ref();
        // A menu in words that no rule knows proves no state, but it can still be answered.
        if self.state != State::Blocked && !(self.state == State::Unknown && screen.look.dialog_like) {
            self.dialog = None;
            return;
        }
        let is_same =
            |dialog: &Dialog| dialog.question.as_ref().zip(shown).is_none_or(|(a, b)| a.asks_the_same(b));
        match self.dialog.as_mut().filter(|dialog| is_same(dialog)) {
            Some(dialog) => dialog.question = shown.cloned().or(dialog.question.take()),
            None => {
                self.dialogs_shown += 1;
                let id = format!("d{:x}-{}", self.appeared_at, self.dialogs_shown);
                self.dialog = Some(Dialog { id, shown_at: now, question: shown.cloned() });
            }
        }
    }

    fn follow_submission(&mut self, facts: &Facts, now: Millis) -> Option<Millis> {
        let (screen, expiry) = (facts.screen, self.submitted_at? + SUBMISSION);
        let has_changed = *self.draft_screen.get_or_insert(screen.look.text_hash) != screen.look.text_hash;
        let would_show = (facts.has_rules || facts.told.is_some()) && !self.is_local_command;
        let due = expiry.min(screen.quiet_since() + if would_show { OVERDUE_TURN } else { UNSEEN_TURN });
        let due = (has_changed && self.state == State::Idle).then_some(due);
        if due.is_some_and(|due| now >= due) {
            self.count_unseen_turn(screen.look.ending.unwrap_or(Outcome::Completed), now);
        } else if now >= expiry {
            self.abandon_submission();
        }
        self.submitted_at.and(sooner(due, Some(expiry)))
    }

    fn follow_launch(&mut self, now: Millis) -> Option<Millis> {
        self.launch.as_ref()?;
        let is_undrawn = self.decided_by == Source::ProgramStatus
            && self.dialog.as_ref().is_some_and(|it| it.question.is_none());
        match self.state {
            State::Idle if self.decided_by < Source::Screen && now < self.state_since + FIRST_FRAME => {
                return Some(self.state_since + FIRST_FRAME);
            }
            State::Idle => (self.launch, self.been_ready, self.unseen) = (None, true, false),
            State::Blocked if is_undrawn && now < self.state_since + FIRST_DIALOG => {
                return Some(self.state_since + FIRST_DIALOG);
            }
            State::Blocked => self.launch = None,
            State::Working | State::Unknown => {}
        }
        None
    }
}
