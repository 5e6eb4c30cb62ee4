//! The one function from evidence and time to a state.

use serde::{Deserialize, Serialize};

use crate::screen::Screen;
use crate::{Millis, State};

/// A screen without evidence is idle once it has been still for this long.
const STILL: Millis = 1000;
/// A new agent gets this long to draw itself before stillness means anything.
const BOOT: Millis = 3000;
/// A new agent can draw its input box before a dialog or a restart. The box must stay this long, and
/// the agent be quiet as long, within the limit.
const FIRST_BOX: Millis = 500;
const FIRST_BOX_LIMIT: Millis = 8000;
/// How long a new agent's screen can outweigh its own word that it is idle.
const LOADING: Millis = 20_000;
/// The least time for which a sign must be gone, so that a redraw is not taken for a change.
const REDRAW: Millis = 50;
/// The same, when no live interface has taken the sign's place.
const WEAK_REDRAW: Millis = 300;
/// How long an agent may look idle on its way from an answer, or a queued prompt, back to work.
const RESUMING: Millis = 600;
/// A program reports the end of a turn just before it draws how the turn ended.
const LAST_FRAME: Millis = 25;
/// Its screen can be further behind, and still show the work whose result a caller is about to read.
const CATCHING_UP: Millis = 3000;
/// The same goes for a dialog, which waits should return with.
const DIALOG_FRAME: Millis = 1000;

/// The strongest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
pub enum Source {
    Lifecycle,
    Report,
    ProgramStatus,
    Screen,
    #[default]
    Stillness,
}

/// A state that was told to us.
#[derive(Clone, Copy, Debug)]
pub struct Told {
    pub state: State,
    pub by: Source,
    pub at: Millis,
}

pub struct Evidence<'a> {
    /// The strongest report.
    pub told: Option<Told>,
    pub screen: &'a Screen,
    /// Rules are known to read this agent's interface.
    pub has_rules: bool,
    pub before: State,
    pub in_turn: bool,
    /// When the turn last went from blocked to anything else.
    pub unblocked_at: Option<Millis>,
    /// The agent holds a prompt that it was given in mid-turn.
    pub has_follow_up: bool,
    /// When it appeared, until it has been ready once.
    pub booting_since: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub state: State,
    pub by: Source,
    /// When the same evidence will give another verdict.
    pub wake: Option<Millis>,
}

pub fn decide(evidence: &Evidence, now: Millis) -> Verdict {
    let Evidence { screen, before, in_turn, .. } = *evidence;
    let look = &screen.look;
    // Each stage holds until its time; after the last comes `then`.
    let staged = |stages: &[(Millis, State)], then, by| match stages.iter().find(|(until, _)| now < *until) {
        Some(&(until, state)) => Verdict { state, by, wake: Some(until) },
        None => Verdict { state: then, by, wake: None },
    };
    let linger = if in_turn && evidence.has_follow_up { RESUMING } else { 0 };

    if let Some(Told { state, by, at }) = evidence.told {
        if by != Source::Lifecycle
            && state != State::Blocked
            && screen.shows_live_dialog()
            && screen.since > at
        {
            return staged(&[], State::Blocked, Source::Screen);
        }
        // A program can say that it is idle while its screen still shows it loading, or its opening dialog.
        let is_loading =
            evidence.booting_since.is_some() && matches!(look.state, Some(State::Unknown | State::Blocked));
        if is_loading && state == State::Idle && by != Source::Report {
            return staged(&[(at + LOADING, State::Unknown)], state, by);
        }
        let awaits_dialog = evidence.has_rules && before != State::Blocked && look.question.is_none();
        let delay = match (state, by) {
            (State::Idle, Source::ProgramStatus) if in_turn && look.state == Some(State::Working) => {
                CATCHING_UP
            }
            (State::Idle, Source::ProgramStatus) if in_turn => linger.max(LAST_FRAME),
            (State::Idle, _) => linger,
            (State::Blocked, Source::ProgramStatus) if awaits_dialog && !screen.shows_live_dialog() => {
                DIALOG_FRAME
            }
            _ => 0,
        };
        return staged(&[(at + delay, before)], state, by);
    }
    if look.hold {
        return staged(&[], before, Source::Screen);
    }

    // A frame that lacks the spinner stays up about as long as the others did.
    let frame = (screen.cadence * 3 / 2).min(500);
    let gone = screen.since + frame.max(if look.visible { REDRAW } else { WEAK_REDRAW });
    // An answered dialog must not be offered a second time.
    let kept = if before == State::Blocked { screen.since + REDRAW } else { gone };
    match look.state {
        // A title alone may be the shell's, so it does not make a new agent ready.
        Some(State::Idle) if !look.visible && evidence.booting_since.is_some() => {}
        Some(State::Idle) if evidence.booting_since.is_some() && before != State::Idle => {
            let ready = screen.effort_at.clamp(screen.since, screen.since + FIRST_BOX_LIMIT) + FIRST_BOX;
            return staged(&[(ready, State::Unknown)], State::Idle, Source::Screen);
        }
        Some(State::Idle) if in_turn => {
            let unblocked_at =
                if before == State::Blocked { Some(screen.since) } else { evidence.unblocked_at };
            let resumed = unblocked_at.filter(|_| look.ending.is_none()).map_or(0, |at| at + RESUMING);
            let between = if before == State::Blocked { State::Unknown } else { before };
            let end = gone.max(resumed).max(screen.since + linger);
            return staged(&[(kept, before), (end, between)], State::Idle, Source::Screen);
        }
        Some(State::Idle) if before == State::Blocked => {
            return staged(&[(kept, before)], State::Idle, Source::Screen);
        }
        Some(state) => return staged(&[], state, Source::Screen),
        None => {}
    }

    let (kept, still) = match before {
        State::Idle => (0, screen.stirred_at + STILL),
        State::Unknown => (0, screen.quiet_since() + STILL),
        State::Working | State::Blocked => (kept, screen.quiet_since().max(screen.since) + STILL),
    };
    // A change from before the agent was last found idle is already accounted for.
    let settled = before == State::Idle && screen.stirred_at < screen.since;
    let ready = if settled { 0 } else { still.max(evidence.booting_since.map_or(0, |since| since + BOOT)) };
    let then = if look.dialog_like { State::Unknown } else { State::Idle };
    staged(&[(kept, before), (ready, State::Unknown)], then, Source::Stillness)
}
