//! An agent's last answer, from the record that it keeps on disk.
//!
//! A record is used only if the agent itself named it, or if it alone holds this turn's prompt.

mod formats;
mod lines;
mod opencode;
mod places;

use std::collections::HashMap;
use std::path::PathBuf;

use crate::{Session, essence, fingerprint};
use places::Conversation;

/// The variables that move an agent's records.
pub const VARIABLES: [&str; 8] = [
    "HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "PI_CODING_AGENT_DIR",
    "GEMINI_CLI_HOME",
    "QWEN_HOME",
    "QWEN_RUNTIME_DIR",
    "XDG_DATA_HOME",
];

/// How much of a reply's end must be on the screen to prove that it is this pane's.
const PROOF_CHARS: usize = 48;

/// What is known of the agent's processes.
#[derive(Clone, Debug, Default)]
pub struct Whereabouts {
    pub kind: String,
    pub cwd: PathBuf,
    /// Its values of [`VARIABLES`].
    pub env: HashMap<&'static str, String>,
    pub pids: Vec<u32>,
    pub open_files: Vec<PathBuf>,
    pub session: Option<Session>,
}

/// The turn whose answer is wanted. Times are milliseconds since the Unix epoch.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// When its prompt can have been recorded; `None` if no turn has been seen.
    pub asked: Option<std::ops::RangeInclusive<i64>>,
    /// The [`fingerprint`] of its prompt, if that went through us.
    pub prompt: Option<u64>,
    pub screen: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    Reply(String),
    /// The agent's record ends with this answer to an earlier prompt.
    Earlier(String),
    /// The record has no answer, or no record is certain. It may be about to be written.
    Nothing,
}

/// A conversation's last prompt, and its answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Exchange {
    /// `None` if it lies further back than was read.
    prompt: Option<String>,
    asked_at: Option<i64>,
    /// `None` if unfinished or failed.
    reply: Option<String>,
}

pub fn is_supported(kind: &str) -> bool {
    kind == "opencode" || formats::reader(kind).is_some()
}

pub fn find_reply(agent: &Whereabouts, turn: &Turn) -> Found {
    let has_prompt = |exchange: &Exchange| exchange.prompt.as_deref().map(fingerprint) == turn.prompt;
    let named = places::named(agent).and_then(|conversation| conversation.last_exchange(&agent.kind));
    // A hook can misname a conversation, as when one daemon serves several panes.
    let doubtful = named.as_ref().is_none_or(|exchange| turn.prompt.is_some() && !has_prompt(exchange));
    let Some(exchange) = doubtful.then(|| search(agent, turn)).flatten().or(named) else {
        return Found::Nothing;
    };
    let is_earlier =
        exchange.asked_at.zip(turn.asked.as_ref()).is_some_and(|(at, asked)| at < *asked.start());
    match exchange.reply {
        Some(reply) if is_earlier => Found::Earlier(reply),
        Some(reply) => Found::Reply(reply),
        None => Found::Nothing,
    }
}

/// The one exchange, of all in the agent's directory, that can be this turn's.
fn search(agent: &Whereabouts, turn: &Turn) -> Option<Exchange> {
    let asked = turn.asked.as_ref()?;
    let screen = essence(&turn.screen);
    let is_on_screen = |reply: &String| {
        let reply = essence(reply);
        let start = reply.char_indices().nth_back(PROOF_CHARS - 1).map_or(0, |(at, _)| at);
        !reply.is_empty() && screen.contains(&reply[start..])
    };
    let recent = places::changed_since(agent, *asked.start());
    let mut fitting = recent
        .iter()
        .filter_map(|conversation: &Conversation| conversation.last_exchange(&agent.kind))
        .filter(|exchange| exchange.asked_at.is_some_and(|at| asked.contains(&at)))
        .filter(|exchange| match turn.prompt {
            Some(prompt) => exchange.prompt.as_deref().map(fingerprint) == Some(prompt),
            None => exchange.reply.as_ref().is_some_and(is_on_screen),
        });
    fitting.next().filter(|_| fitting.next().is_none())
}
