//! Which process is the pane's agent, and which job has the terminal.

use serde::{Deserialize, Serialize};

use crate::Millis;

/// A job that ends sooner than this was a one-off command, whose report is meant to outlast it.
const ONE_OFF: Millis = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentProcess {
    pub kind: String,
    pub pid: u32,
}

/// What has the pane's terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Foreground {
    /// The process group; `None` while the shell is at its prompt.
    pub job: Option<u32>,
    pub agent: Option<AgentProcess>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub group: u32,
    since: Millis,
}

impl Job {
    pub fn was_one_off(self, now: Millis) -> bool {
        now < self.since + ONE_OFF
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Presence {
    pub job: Option<Job>,
    pub process: Option<AgentProcess>,
    /// The process lives, but something else has the terminal, as after Ctrl+Z.
    pub suspended: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub left: bool,
    pub arrived: bool,
}

impl Presence {
    pub fn update(&mut self, seen: Foreground, alive: impl Fn(u32) -> bool, now: Millis) -> Change {
        let same_job = self.job.map(|job| job.group) == seen.job;
        if !same_job {
            self.job = seen.job.map(|group| Job { group, since: now });
        }
        let living = self.process.as_ref().filter(|process| alive(process.pid));
        // Within one job, a helper that looks like an agent does not displace the agent.
        let in_front = living.is_some() && (same_job && !self.suspended || living == seen.agent.as_ref());
        self.suspended = living.is_some() && !in_front && seen.agent.is_none();
        if in_front || self.suspended {
            return Change::default();
        }
        let left = std::mem::replace(&mut self.process, seen.agent).is_some();
        Change { left, arrived: self.process.is_some() }
    }

    pub fn kind(&self) -> Option<&str> {
        self.process.as_ref().map(|process| process.kind.as_str())
    }
}
