//! What keeper and server say to each other.
//!
//! An old keeper runs newer servers, so this only grows: a new field has a default, an unknown message
//! is ignored, and a server asks only for what the keeper's [`VERSION`] has.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// A process to start on a new PTY.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spawn {
    pub terminal_id: String,
    pub argv: Vec<String>,
    /// Whether to mark `argv[0]` with a dash, as a login shell expects.
    pub login: bool,
    #[serde(with = "path_bytes")]
    pub cwd: PathBuf,
    /// Added to the keeper's own environment. The last value of a name wins.
    pub env: Vec<(String, String)>,
    pub cols: u16,
    pub rows: u16,
}

/// Serde refuses a path that is not UTF-8, and a shell can be in one.
mod path_bytes {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(deserializer).map(PathBuf::from)
    }
}

/// The end of a pane's process. Code and signal are both unknown if an earlier keeper started it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exit {
    pub terminal_id: String,
    pub code: Option<i32>,
    pub signal: Option<i32>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// Opens the inheritance, which one `Pane` for each of `panes` completes.
    /// Carries the listening socket, the lock and the session's shared memory.
    Session(SessionFacts),
    /// Carries the PTY master and the pane's shared memory. Also answers `Spawn`.
    Pane {
        terminal_id: String,
        pid: u32,
    },
    Spawn(Spawn),
    SpawnFailed {
        terminal_id: String,
        errno: Option<i32>,
        reason: String,
    },
    /// Repeated to each new server until one sends `Close`.
    Exited(Exit),
    Close {
        terminal_id: String,
    },
    /// The server has taken up its inheritance. A successor then waits for `HandedOver`.
    Ready,
    /// Asks for a successor, from this binary.
    HandOver {
        exe: PathBuf,
    },
    HandedOver {
        failure: Option<String>,
    },
    Stop,
    Stopped,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionFacts {
    pub version: u32,
    pub keeper_pid: u32,
    pub socket: PathBuf,
    pub server_argv: Vec<String>,
    /// What makes the server's binary a keeper.
    pub keeper_args: Vec<String>,
    /// The soft limit on open files that the session was started with, which panes get.
    pub pane_open_files: Option<u64>,
    /// Whether the first keeper led its own process session, as one started in the background does.
    pub detached: bool,
    /// Whether another server has the session until the receiver is ready.
    pub successor: bool,
    pub panes: usize,
}
