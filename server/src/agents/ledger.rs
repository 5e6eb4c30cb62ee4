//! How far recent prompts and answers got, so that none is sent twice. It holds no text that was typed.

use std::collections::VecDeque;

use herdr_agents::{Echo, State, fingerprint};
use serde::{Deserialize, Serialize};

/// What a request is known by, if its caller gave it an id.
pub fn request_key(id: Option<&str>) -> Option<u64> {
    id.filter(|id| !id.is_empty()).map(fingerprint)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    Pasted,
    /// Enter was about to be sent, for this turn.
    Entered(u64),
    /// The agent took it, in this turn.
    Taken(u64),
}

/// The last prompt that was submitted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Submitted {
    pub agent: u64,
    pub turn: u64,
    pub echo: Echo,
    pub at_ms: u64,
}

/// The choice that an answer means, and how far it got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub dialog: String,
    /// The agent's state while it showed that dialog.
    pub state: State,
    pub choices: usize,
    pub number: u32,
    pub label: String,
    pub stage: AnswerStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AnswerStage {
    Chosen,
    /// Its text was about to be typed.
    Typed,
    /// The last Enter was about to be sent.
    Entered,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    #[serde(rename = "requests")]
    pub prompts: Recent<Stage, 256>,
    pub answers: Recent<Answer, 16>,
    pub last: Option<Submitted>,
    /// The pane's count of inputs just after a paste that got no Enter.
    #[serde(skip)]
    pub stranded_at: Option<u64>,
}

/// The last `KEPT` requests by their keys, the oldest first.
#[derive(Serialize, Deserialize)]
pub struct Recent<T, const KEPT: usize>(VecDeque<(u64, T)>);

impl<T, const KEPT: usize> Default for Recent<T, KEPT> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Clone, const KEPT: usize> Recent<T, KEPT> {
    pub fn get(&self, request: Option<u64>) -> Option<T> {
        self.0.iter().find(|(key, _)| Some(*key) == request).map(|(_, entry)| entry.clone())
    }

    pub fn record(&mut self, request: Option<u64>, entry: T) {
        let Some(request) = request else { return };
        self.0.retain(|(key, _)| *key != request);
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back((request, entry));
    }
}
