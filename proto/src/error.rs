//! A failed call: a stable code for programs and a message for people.

use std::borrow::Cow;
use std::fmt::Display;

use tonic::{Code, Status};

const ERROR_CODE_KEY: &str = "herdr-error-code";

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The broad class, for gRPC clients that know nothing of our codes.
    pub class: Code,
    /// Stable, such as `pane_not_found`.
    pub code: Cow<'static, str>,
    pub message: String,
}

impl Error {
    pub fn new(class: Code, code: &'static str, message: impl Display) -> Self {
        Self { class, code: code.into(), message: message.to_string() }
    }

    /// The request names something that does not exist.
    pub fn not_found(code: &'static str, message: impl Display) -> Self {
        Self::new(Code::NotFound, code, message)
    }

    /// The request is wrong whatever the session's state.
    pub fn invalid(code: &'static str, message: impl Display) -> Self {
        Self::new(Code::InvalidArgument, code, message)
    }

    /// The request does not fit the session's present state.
    pub fn refused(code: &'static str, message: impl Display) -> Self {
        Self::new(Code::FailedPrecondition, code, message)
    }

    /// The request was sound, but carrying it out went wrong.
    pub fn failed(code: &'static str, message: impl Display) -> Self {
        Self::new(Code::Aborted, code, message)
    }

    /// A stated limit would be passed.
    pub fn limit(message: impl Display) -> Self {
        Self::new(Code::ResourceExhausted, "limit_exceeded", message)
    }

    pub fn timeout(message: impl Display) -> Self {
        Self::new(Code::DeadlineExceeded, "timeout", message)
    }

    /// The server went away; the call may or may not have taken effect.
    pub fn unavailable(message: impl Display) -> Self {
        Self::new(Code::Unavailable, "server_unavailable", message)
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        // Messages travel in a header, and stock clients refuse those past 8 KiB once escaped.
        let end = error.message.floor_char_boundary(2400);
        let mut status = Self::new(error.class, &error.message[..end]);
        if let Ok(code) = error.code.parse() {
            status.metadata_mut().insert(ERROR_CODE_KEY, code);
        }
        status
    }
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        let stated = status.metadata().get(ERROR_CODE_KEY).and_then(|code| code.to_str().ok());
        let code = match (stated, status.code()) {
            (Some(code), _) => code.to_owned().into(),
            (None, Code::Unimplemented) => "not_supported".into(),
            (None, Code::OutOfRange | Code::ResourceExhausted) => "limit_exceeded".into(),
            (None, Code::DeadlineExceeded) => "timeout".into(),
            // Every handler states a code, so the connection itself failed.
            (None, _) => return Self::unavailable(format!("lost the server: {}", status.message())),
        };
        Self { class: status.code(), code, message: status.message().to_owned() }
    }
}
