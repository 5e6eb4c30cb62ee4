//! `[ui.sidebar]`: the lines that stand for an agent or a workspace.

use serde::Deserialize;
use serde::de::{self, Deserializer, IntoDeserializer};

use super::read::{ByKind, sections};
use super::theme::ThemeColor;

const MAX_ROWS: usize = 16;
const MAX_TOKENS: usize = 16;

sections! {
    pub struct Sidebar {
        agents: AgentRows,
        spaces: SpaceRows,
    }

    pub struct AgentRows {
        rows: Rows = Rows::plain([
            &[Token::StateIcon, Token::Name, Token::Workspace, Token::Spacer, Token::Age],
            &[Token::Task],
        ]),
        /// Replaces `rows` for that kind.
        rows_by_agent: ByKind<Rows>,
        row_gap: u16 => 0..=16,
    }

    pub struct SpaceRows {
        rows: Rows = Rows::plain([&[
            Token::StateIcon, Token::Workspace, Token::Spacer, Token::Branch, Token::GitStatus, Token::Changes,
        ]]),
        row_gap: u16 => 0..=16,
    }
}

impl AgentRows {
    pub fn rows_for(&self, kind: &str) -> &Rows {
        self.rows_by_agent.get(kind).unwrap_or(&self.rows)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<Vec<toml::Value>>")]
pub struct Rows(pub Vec<Vec<StyledToken>>);

impl Rows {
    fn plain<const N: usize>(rows: [&[Token]; N]) -> Self {
        Self(rows.iter().map(|row| row.iter().cloned().map(StyledToken::from).collect()).collect())
    }
}

impl TryFrom<Vec<Vec<toml::Value>>> for Rows {
    type Error = String;

    fn try_from(rows: Vec<Vec<toml::Value>>) -> Result<Self, String> {
        if rows.len() > MAX_ROWS || rows.iter().any(|row| row.len() > MAX_TOKENS) {
            return Err(format!("the limit is {MAX_ROWS} rows of {MAX_TOKENS} tokens"));
        }
        let token = |value: toml::Value| match value.is_table() {
            true => value.try_into(),
            false => value.try_into::<Token>().map(StyledToken::from),
        };
        let rows = rows.into_iter().map(|row| row.into_iter().map(token).collect());
        rows.collect::<Result<_, _>>().map(Self).map_err(|error| error.message().to_owned())
    }
}

/// A style that is unset is inherited.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StyledToken {
    pub token: Token,
    pub fg: Option<ThemeColor>,
    pub bold: Option<bool>,
    pub dim: Option<bool>,
}

impl From<Token> for StyledToken {
    fn from(token: Token) -> Self {
        Self { token, fg: None, bold: None, dim: None }
    }
}

/// A token that does not apply to its row, such as `task` for a workspace, is empty.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(remote = "Self", rename_all = "snake_case")]
pub enum Token {
    StateIcon,
    StateText,
    Workspace,
    Host,
    /// Pushes what follows to the right edge.
    Spacer,
    Tab,
    Pane,
    /// The agent's kind, or the name that it reports for itself.
    Agent,
    /// The name that the user gave the agent, or else as [`Self::Agent`].
    Name,
    /// How long the agent has been in its state.
    Age,
    /// What the agent is working on or asking.
    Task,
    TerminalTitle,
    TerminalTitleStripped,
    Branch,
    GitStatus,
    /// Lines added and removed, or else how many files have changed.
    Changes,
    /// `$name`: a reported value.
    #[serde(skip)]
    Reported(String),
}

impl<'de> Deserialize<'de> for Token {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        match word.strip_prefix('$') {
            Some("") => Err(de::Error::custom("`$` needs a token's name after it")),
            Some(name) => Ok(Self::Reported(name.to_owned())),
            None => Self::deserialize(word.into_deserializer()),
        }
    }
}
