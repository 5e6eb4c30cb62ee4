//! An agent's state, turns and replies, from evidence and time.
//!
//! Processes, screens, rules and clocks are the server's to look at; it hands over what it saw.
//! Only `transcript` reads files.

mod agent;
mod decide;
mod echo;
pub mod metadata;
pub mod pages;
mod presence;
mod program_status;
mod reports;
mod screen;
mod tracker;
pub mod transcript;
mod turns;

use serde::{Deserialize, Serialize};

pub use agent::{Agent, Dialog, LaunchFailure};
pub use decide::Source;
pub use echo::Echo;
pub use presence::{AgentProcess, Foreground};
pub use reports::{Report, Session, SessionReport, Standing};
pub use screen::{Look, Question};
pub use tracker::{Departure, Tracker};
pub use turns::Turns;

/// Milliseconds on a monotonic clock, which each server starts at the wall time.
pub type Millis = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Idle,
    Working,
    Blocked,
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Completed,
    Interrupted,
    Failed,
}

/// The letters and digits of a text: what is left of it after wrapping, borders and markup.
pub fn essence(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Stands in for a text that must not be kept. FNV-1a, which stays the same across upgrades.
pub fn fingerprint(text: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.split_whitespace().flat_map(str::bytes).fold(0xcbf2_9ce4_8422_2325, step)
}

/// The earlier of two optional deadlines.
pub fn sooner(a: Option<Millis>, b: Option<Millis>) -> Option<Millis> {
    a.into_iter().chain(b).min()
}
