//! What a command prints, and how it ends.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use herdr_sdk::Error;
use herdr_sdk::proto::json;
use serde_json::Value;

use crate::fleet;
use crate::invocation::Invocation;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A line of JSON on stderr, and exit code 1.
    Call(Error),
    /// Text on stderr, and exit code 1.
    Text(String),
    /// Text on stderr, and exit code 2.
    Usage(String),
    /// There is nothing more to say.
    Exit(u8),
}

impl Failure {
    pub fn text(message: impl Display) -> Self {
        Self::Text(message.to_string())
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }
}

/// Mistakes in the arguments that only the server can see.
const USAGE_CODES: [&str; 4] =
    ["unsupported_agent_kind", "invalid_metadata_request", "invalid_state_label", "invalid_pane_swap"];

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if USAGE_CODES.contains(&&*error.code) { Self::Usage(error.message) } else { Self::Call(error) }
    }
}

impl From<tonic::Status> for Failure {
    fn from(status: tonic::Status) -> Self {
        Error::from(status).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::text(error)
    }
}

/// Writes to stdout at once. A reader that has gone ends the command quietly.
pub fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::Exit(0),
        _ => Failure::text(format!("cannot write the output: {error}")),
    })
}

pub fn print_line(line: impl Display) -> Outcome {
    print(format!("{line}\n"))
}

/// Prints a call's result in its envelope. Its ids get the host prefix that the command's targets had.
pub fn print_result(invocation: &Invocation, mut result: Value) -> Outcome {
    if let [host] = fleet::prefixes(&invocation.matches)[..] {
        fleet::qualify(&mut result, host);
    }
    print_as_is(invocation, result)
}

pub fn print_as_is(invocation: &Invocation, result: Value) -> Outcome {
    print_line(json::reply(&request_id(invocation), Ok(result)))
}

/// Writes a line to stderr, if anyone is reading.
pub fn warn(line: impl Display) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Lays rows out in columns, each as wide as its longest cell.
pub fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = [heading.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}

/// A JSON value as a person reads it: a string without quotes, and nothing for `null`.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn finish(invocation: &Invocation, outcome: Outcome) -> ExitCode {
    let (code, complaint) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Exit(code)) => return code.into(),
        Err(Failure::Call(error)) => (1, json::reply(&request_id(invocation), Err(error)).to_string()),
        Err(Failure::Text(message)) => (1, format!("error: {message}")),
        Err(Failure::Usage(message)) => (2, format!("error: {message}")),
    };
    warn(complaint);
    code.into()
}

fn request_id(invocation: &Invocation) -> String {
    format!("cli:{}", invocation.node.path.replace(' ', ":"))
}
