//! Runs the user's own `git`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::process::Command;

use crate::helper;

/// For a question.
pub const QUICK: Duration = Duration::from_secs(30);
/// For writing or deleting a whole checkout.
pub const SLOW: Duration = Duration::from_secs(15 * 60);

const MAX_OUTPUT: usize = 64 << 20;

pub struct Git(Command);

impl Git {
    pub fn within(directory: &Path, args: &[&str]) -> Self {
        Self::started_by(Command::new("git"), directory, args)
    }

    /// The same at a low priority: a look at a large checkout takes every core, and would hold up typing.
    pub fn glance(directory: &Path, args: &[&str]) -> Self {
        let mut nice = Command::new("nice");
        nice.arg("git");
        Self::started_by(nice, directory, args)
    }

    fn started_by(mut command: Command, directory: &Path, args: &[&str]) -> Self {
        // A server started from a git hook inherits these, and they would override the directory.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            command.env_remove(name);
        }
        // Without optional locks, looking never gets in the way of an agent's own git commands.
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C");
        command.arg("-C").arg(directory).args(args);
        Self(command)
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.0.args(args);
        self
    }

    /// What it printed, or what it gave as the cause of its failure.
    pub async fn run(mut self, deadline: Duration) -> Result<Vec<u8>, String> {
        match helper::run(&mut self.0, deadline, MAX_OUTPUT).await {
            Ok(output) if output.status.success() => Ok(output.stdout),
            Ok(output) => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
            Err(error) => Err(format!("could not run git: {error}")),
        }
    }
}

pub fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// The top of the checkout that a directory is in, found without starting git.
pub fn checkout_root(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|ancestor| ancestor.join(".git").exists())
}
