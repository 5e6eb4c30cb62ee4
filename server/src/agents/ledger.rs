//! How far recent prompts got, so that none is sent twice. It holds no prompt's text.

use std::collections::VecDeque;

use herdr_agents::Echo;
use serde::{Deserialize, Serialize};

const REQUESTS_KEPT: usize = 256;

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

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// By the fingerprint of their ids, the oldest first.
    requests: VecDeque<(u64, Stage)>,
    pub last: Option<Submitted>,
    /// The pane's count of inputs just after a paste that got no Enter.
    #[serde(skip)]
    pub stranded_at: Option<u64>,
}

impl Ledger {
    pub fn stage(&self, request: Option<u64>) -> Option<Stage> {
        self.requests.iter().find(|(id, _)| Some(*id) == request).map(|&(_, stage)| stage)
    }

    pub fn record(&mut self, request: Option<u64>, stage: Stage) {
        let Some(request) = request else { return };
        self.requests.retain(|(id, _)| *id != request);
        if self.requests.len() == REQUESTS_KEPT {
            self.requests.pop_front();
        }
        self.requests.push_back((request, stage));
    }
}
