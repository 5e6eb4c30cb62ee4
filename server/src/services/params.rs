//! Checks the values that requests carry.

use std::collections::BTreeMap;
use std::path::PathBuf;

use herdr_proto::text::one_line;
use herdr_proto::v1::{self as pb, AgentStatus, Direction, SplitDirection, input};
use herdr_proto::{Error, Result};

use crate::mux::{Axis, Side, TerminalId, Tree, clamp_ratio};
use crate::panes::create::{self, NewPane};

const MAX_LABEL_CHARS: usize = 1024;

pub fn invalid(message: impl std::fmt::Display) -> Error {
    Error::invalid("invalid_params", message)
}

/// A label as one safe line; `None` if it is blank.
pub fn label(text: Option<&str>) -> Result<Option<String>> {
    let text = text.unwrap_or_default();
    if text.chars().nth(MAX_LABEL_CHARS).is_some() {
        return Err(Error::limit(format!("a label can have {MAX_LABEL_CHARS} characters")));
    }
    Ok(Some(one_line(text, MAX_LABEL_CHARS)).filter(|label| !label.is_empty()))
}

pub fn cwd(path: Option<&str>) -> Result<Option<PathBuf>> {
    path.map(|path| create::directory(path.as_ref())).transpose()
}

pub fn new_pane(cwd: Option<&str>, env: BTreeMap<String, String>, command: Vec<String>) -> Result<NewPane> {
    let bad = |(name, value): &(&String, &String)| {
        name.is_empty() || name.contains(['=', '\0']) || value.contains('\0')
    };
    if let Some((name, _)) = env.iter().find(bad) {
        let message =
            format!("cannot set {name:?}: a variable needs a name without `=`, and can hold no NUL");
        return Err(Error::invalid("invalid_env", message));
    }
    if command.first().is_some_and(String::is_empty) || command.iter().any(|word| word.contains('\0')) {
        return Err(invalid("a command needs a program, and its arguments can hold no NUL"));
    }
    Ok(NewPane { cwd: self::cwd(cwd)?, env, command, ..NewPane::default() })
}

pub fn axis(direction: SplitDirection) -> Result<Axis> {
    match direction {
        SplitDirection::Right => Ok(Axis::Right),
        SplitDirection::Down => Ok(Axis::Down),
        SplitDirection::Unspecified => Err(invalid("a split needs a direction: right or down")),
    }
}

pub fn side(direction: Direction) -> Result<Side> {
    let axis = match direction {
        Direction::Left | Direction::Right => Axis::Right,
        Direction::Up | Direction::Down => Axis::Down,
        Direction::Unspecified => return Err(invalid("a direction is needed: left, right, up or down")),
    };
    Ok(Side { axis, forward: matches!(direction, Direction::Right | Direction::Down) })
}

pub fn finite(number: f64) -> Result<f64> {
    number
        .is_finite()
        .then_some(number)
        .ok_or_else(|| Error::invalid("invalid_ratio", format!("{number} is no share")))
}

pub fn ratio(ratio: Option<f64>) -> Result<f64> {
    finite(ratio.unwrap_or(0.5)).map(clamp_ratio)
}

/// Where something at `from` ends up when it is put before what is now at `insert_index`.
pub fn insertion(insert_index: u32, from: usize, len: usize, code: &'static str) -> Result<usize> {
    match insert_index as usize {
        index if index > len => {
            Err(Error::invalid(code, format!("insert_index {index} is past the end, {len}")))
        }
        index => Ok(index - usize::from(index > from)),
    }
}

pub fn keys(names: &[String]) -> Result<Vec<pb::Input>> {
    let press =
        |name: &String| Ok(pb::Input { kind: Some(input::Kind::Key(herdr_proto::keys::parse_key(name)?)) });
    names.iter().map(press).collect()
}

/// Refuses to end a working or blocked agent in a pane that the caller did not name.
pub fn spare_busy_agents(tree: &Tree, panes: &[TerminalId], force: bool) -> Result<()> {
    let busy = panes.iter().map(|&pane| &tree[pane]);
    let busy = busy.filter(|pane| matches!(pane.agent.status(), AgentStatus::Working | AgentStatus::Blocked));
    let busy: Vec<_> = busy.map(|pane| pane.id.to_string()).collect();
    confirm(force || busy.is_empty(), &format!("end the working or blocked agent in {}", busy.join(", ")))
}

pub fn confirm(confirmed: bool, consequence: &str) -> Result<()> {
    let refusal = || {
        Error::refused("confirmation_required", format!("this would {consequence}; pass --force to go ahead"))
    };
    confirmed.ok_or_else(refusal)
}
