//! What everything that the server starts finds in its environment.

use std::path::Path;
use std::{env, fs};

use herdr_sdk::files::create_private_dir;
use herdr_sdk::paths::Session;

use crate::mux::records::shown;

type Variable = (String, String);

pub struct SessionEnv {
    path: Option<Variable>,
    fixed: [Variable; 3],
}

impl SessionEnv {
    pub fn new(session: &Session, binary: &Path) -> Self {
        let fixed = [
            ("HERDR_ENV", "1".to_owned()),
            ("HERDR_BIN_PATH", shown(binary)),
            ("HERDR_SOCKET_PATH", shown(&session.socket)),
        ];
        Self {
            path: path_with_herdr(&session.dir, binary).map(|path| ("PATH".to_owned(), path)),
            fixed: fixed.map(|(name, value)| (name.to_owned(), value)),
        }
    }

    /// Later entries win, so a process's `own` variables can replace `PATH` and none of ours.
    pub fn around(&self, own: impl IntoIterator<Item = Variable>) -> Vec<Variable> {
        self.path.iter().cloned().chain(own).chain(self.fixed.clone()).collect()
    }
}

/// If `PATH` has no `herdr`, as after a copy to a remote host, one that ends in a directory with just a
/// link to it. The binary's own directory might hold anything, or be open to other users.
fn path_with_herdr(session_dir: &Path, binary: &Path) -> Option<String> {
    let path = env::var_os("PATH").filter(|_| which::which("herdr").is_err())?;
    let dir = session_dir.join("pane-path");
    create_private_dir(&dir).ok()?;
    _ = fs::remove_file(dir.join("herdr"));
    std::os::unix::fs::symlink(binary, dir.join("herdr")).ok()?;
    env::join_paths(env::split_paths(&path).chain([dir])).ok()?.into_string().ok()
}
