//! What the screen has shown, and since when.

use serde::{Deserialize, Serialize};

use crate::{Millis, Outcome, State, essence};

/// A change this soon after input is taken for its echo.
const ECHO: Millis = 500;
/// A longer gap between two frames is a pause, and says nothing of an animation's rate.
const PAUSE: Millis = 600;
/// Effort that shows nothing for longer than this is something that runs in the background.
const LONGEST_EFFORT: Millis = 20_000;

/// A dialog as the screen shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub choices: Vec<String>,
    /// The index of the choice that Enter would pick.
    pub selected: Option<usize>,
    /// The indexes of the choices that ask for the user's own words.
    #[serde(default)]
    pub taking_text: Vec<usize>,
}

impl Question {
    /// Whether both ask the same, however they are wrapped and whichever choice is selected.
    pub fn asks_the_same(&self, other: &Self) -> bool {
        essence(&self.text) == essence(&other.text) && self.choices.len() == other.choices.len()
    }
}

/// What the rules make of one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// `None` if no rule matched.
    pub state: Option<State>,
    /// An overlay hides the live interface.
    pub hold: bool,
    /// The evidence is the live interface itself.
    pub visible: bool,
    pub ending: Option<Outcome>,
    /// The screen has the structure of a dialog, whatever its words.
    pub dialog_like: bool,
    pub question: Option<Question>,
    /// Differs whenever the text does.
    pub text_hash: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub look: Look,
    /// When the rules first read it as they do now.
    pub since: Millis,
    pub changed_at: Millis,
    /// The last change that was not an echo of input.
    pub stirred_at: Millis,
    pub input_at: Option<Millis>,
    /// When the agent was last seen to use the processor.
    pub effort_at: Millis,
    /// How long a frame has lately stayed up.
    pub cadence: Millis,
}

impl Screen {
    pub fn see(&mut self, look: Look, now: Millis) {
        if look.state != self.look.state || look.hold != self.look.hold {
            self.since = now;
        }
        if look.text_hash != self.look.text_hash {
            let gap = now.saturating_sub(self.changed_at);
            self.cadence = if gap > PAUSE { 0 } else { gap.max(self.cadence * 3 / 4) };
            self.changed_at = now;
            if self.input_at.is_none_or(|at| now > at + ECHO) {
                self.stirred_at = now;
            }
        }
        self.look = look;
    }

    /// Since when the agent has given no sign of life.
    pub fn quiet_since(&self) -> Millis {
        self.effort_at.clamp(self.changed_at, self.changed_at + LONGEST_EFFORT)
    }

    pub fn shows_live_dialog(&self) -> bool {
        self.look.state == Some(State::Blocked) && self.look.visible
    }
}
