//! The variables that say where agents live, and the agents' own programs.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const MAX_OUTPUT_BYTES: u64 = 4 << 20;

/// A set of environment variables. An empty one counts as unset.
pub struct Environment(HashMap<OsString, OsString>);

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Environment {
    pub fn of_process() -> Self {
        std::env::vars_os().collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(OsStr::new(name))?.to_str().filter(|value| !value.is_empty())
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.get("HOME").map(PathBuf::from).or_else(std::env::home_dir).unwrap_or_else(|| "/".into())
    }

    /// The absolute form of the path in a variable.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        let path = Path::new(self.get(name)?);
        match path.strip_prefix("~") {
            Ok(rest) => Some(self.home().join(rest)),
            Err(_) => std::path::absolute(path).ok(),
        }
    }

    /// The path in the variable `name`, or else `default` under the home directory.
    pub(crate) fn path_or(&self, name: &str, default: &str) -> PathBuf {
        self.path(name).unwrap_or_else(|| self.home().join(default))
    }

    pub(crate) fn which(&self, program: &str) -> Option<PathBuf> {
        which::which_in_global(program, self.get("PATH")).ok()?.find(|path| path.is_absolute())
    }

    /// What a program on `PATH` prints, unless it cannot be run or takes longer than `limit`.
    pub(crate) fn output(&self, program: &str, args: &[&str], cwd: &Path, limit: Duration) -> Option<String> {
        let mut command = Command::new(self.which(program)?);
        command.args(args).current_dir(cwd).env_clear().envs(&self.0);
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let stdout = child.stdout.take()?;
        let (sender, printed) = mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::read_to_string(stdout.take(MAX_OUTPUT_BYTES))));
        let printed = printed.recv_timeout(limit);
        let _ = child.kill();
        let _ = child.wait();
        printed.ok()?.ok()
    }
}
