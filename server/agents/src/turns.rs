//! Turns: from the first evidence of work to the next idle.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Millis, Outcome};

const REMEMBERED: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turns {
    /// The running turn, or else the last one; 0 before the first.
    pub number: u64,
    pub running: bool,
    pub began_at: Millis,
    pub ended_at: Millis,
    /// Of the latest finished turns, the newest first.
    outcomes: VecDeque<Outcome>,
}

impl Turns {
    pub(crate) fn begin(&mut self, now: Millis) {
        (self.number, self.running, self.began_at) = (self.number + 1, true, now);
    }

    pub(crate) fn end(&mut self, outcome: Outcome, now: Millis) {
        (self.running, self.ended_at) = (false, now);
        self.outcomes.truncate(REMEMBERED - 1);
        self.outcomes.push_front(outcome);
    }

    /// The number of the last turn that has ended.
    pub fn finished(&self) -> u64 {
        self.number - u64::from(self.running)
    }

    /// `None` if the turn has not ended, or did so too long ago.
    pub fn outcome(&self, turn: u64) -> Option<Outcome> {
        self.outcomes.get(usize::try_from(self.finished().checked_sub(turn)?).ok()?).copied()
    }

    pub fn last_outcome(&self) -> Option<Outcome> {
        self.outcomes.front().copied()
    }
}
