//! Where Herdr keeps its files, and which session a command means.

use std::env;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use herdr_proto::text::one_line;
use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// The name of the session that is used when none is asked for.
pub const DEFAULT_SESSION: &str = "default";

/// The longest path that fits `sockaddr_un` on both Linux and macOS.
const MAX_SOCKET_PATH: usize = 103;

pub fn home() -> PathBuf {
    env::home_dir().unwrap_or_else(|| "/".into())
}

/// `$XDG_CONFIG_HOME/herdr`, or `~/.config/herdr`.
pub fn config_dir() -> PathBuf {
    let base = path_variable("XDG_CONFIG_HOME").filter(|path| path.is_absolute());
    base.unwrap_or_else(|| home().join(".config")).join("herdr")
}

/// `$HERDR_CONFIG_PATH`, or `config.toml` in [`config_dir`].
pub fn config_file() -> PathBuf {
    path_variable("HERDR_CONFIG_PATH").unwrap_or_else(|| config_dir().join("config.toml"))
}

/// This program, by the path that it was called through.
///
/// That path is often a link that an upgrade points at the new version, whose own path is another.
pub fn installed_binary() -> std::io::Result<PathBuf> {
    let running = env::current_exe()?.canonicalize()?;
    let called = PathBuf::from(env::args_os().next().unwrap_or_default());
    let candidates = match called.components().count() {
        1 => {
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).map(|dir| dir.join(&called)).collect()
        }
        _ => vec![called],
    };
    let link = candidates.into_iter().find(|path| path.canonicalize().is_ok_and(|path| path == running));
    link.map_or(Ok(running), std::path::absolute)
}

/// Replaces a leading `~` component with the home directory.
pub fn expand_tilde(path: impl AsRef<Path>) -> PathBuf {
    match path.as_ref().strip_prefix("~") {
        Ok(rest) if rest.is_empty() => home(),
        Ok(rest) => home().join(rest),
        Err(_) => path.as_ref().to_owned(),
    }
}

/// Holds the sockets and tokens of open SSH connections. It is not under the home directory, which
/// several machines may share.
pub fn ssh_dir(config_dir: &Path) -> PathBuf {
    short_dir(&config_dir.join("ssh"))
}

/// A short directory of this user's for whatever belongs to `owner`, for sockets whose natural path
/// is too long. It ignores `TMPDIR`, which differs between a desktop login and an SSH one.
fn short_dir(owner: &Path) -> PathBuf {
    format!("/tmp/herdr-{}-{}", rustix::process::geteuid().as_raw(), digest(owner.as_os_str().as_bytes()))
        .into()
}

/// Sixteen hexadecimal digits that stand for `bytes`.
pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..8])
}

fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// One server's name and files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    pub name: String,
    /// Holds its state, lock and logs.
    pub dir: PathBuf,
    pub socket: PathBuf,
}

impl Session {
    /// The session that `--session`, `HERDR_SOCKET_PATH` or `HERDR_SESSION` names, in that order.
    pub fn resolve(flag: Option<&str>) -> Result<Self> {
        if let Some(name) = flag {
            return Self::named(name);
        }
        let name = env::var("HERDR_SESSION").ok().filter(|name| !name.is_empty());
        let named = || Self::named(name.as_deref().unwrap_or(DEFAULT_SESSION));
        let Some(socket) = path_variable("HERDR_SOCKET_PATH") else { return named() };
        // Inside a pane the socket is all there is to tell which session it is.
        let default = Self::named(DEFAULT_SESSION)?;
        if default.socket == socket {
            return Ok(default);
        }
        match Self::list().into_iter().find(|session| session.socket == socket) {
            Some(session) => Ok(session),
            None => Ok(Self { socket, ..named()? }),
        }
    }

    /// Fails with `invalid_session_name`.
    pub fn named(name: &str) -> Result<Self> {
        Self::within(&config_dir(), name)
    }

    /// The session of that name in another config directory.
    pub fn within(config_dir: &Path, name: &str) -> Result<Self> {
        check_session_name(name)?;
        let dir = match name {
            DEFAULT_SESSION => config_dir.to_owned(),
            _ => config_dir.join("sessions").join(name),
        };
        let mut socket = dir.join("herdr.sock");
        if socket.as_os_str().len() > MAX_SOCKET_PATH {
            socket = short_dir(&dir).join("herdr.sock");
        }
        Ok(Self { name: name.to_owned(), dir, socket })
    }

    /// The default session, then every named one that has a directory, by name.
    pub fn list() -> Vec<Self> {
        let entries = fs::read_dir(config_dir().join("sessions")).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter(|entry| entry.path().is_dir())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name != DEFAULT_SESSION)
            .collect();
        names.sort();
        names.insert(0, DEFAULT_SESSION.to_owned());
        names.iter().filter_map(|name| Self::named(name).ok()).collect()
    }

    pub fn is_default(&self) -> bool {
        self.name == DEFAULT_SESSION
    }

    /// Whether anything listens on its socket.
    pub fn is_running(&self) -> bool {
        std::os::unix::net::UnixStream::connect(&self.socket).is_ok()
    }
}

pub(crate) fn check_session_name(name: &str) -> Result<()> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    if (1..=64).contains(&name.len()) && name.bytes().all(allowed) && !matches!(name, "." | "..") {
        return Ok(());
    }
    let rule = "use 1 to 64 ASCII letters, digits, '.', '_' or '-'";
    Err(Error::invalid(
        "invalid_session_name",
        format!("invalid session name '{}': {rule}", one_line(name, 80)),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_the_sessions_directory() {
        for name in ["", ".", "..", "a/b", "a b", "é", &"x".repeat(65)] {
            assert_eq!(Session::within(Path::new("/c"), name).unwrap_err().code, "invalid_session_name");
        }
        let session = Session::within(Path::new("/c"), "a.b-c_1").unwrap();
        assert_eq!(session.socket, Path::new("/c/sessions/a.b-c_1/herdr.sock"));
    }

    #[test]
    fn each_session_of_a_long_home_has_its_own_short_socket() {
        let config_dir = Path::new("/").join("h".repeat(120));
        let [one, two] = ["default", "work"].map(|name| Session::within(&config_dir, name).unwrap());
        assert!(one.socket.as_os_str().len() <= MAX_SOCKET_PATH);
        assert_ne!(one.socket, two.socket);
        assert_eq!(one.dir, config_dir);
    }

    #[test]
    fn only_a_whole_tilde_component_is_expanded() {
        assert_eq!(expand_tilde("~/a"), home().join("a"));
        assert_eq!(expand_tilde("~").as_os_str(), home().as_os_str());
        assert_eq!(expand_tilde("~bob/a"), Path::new("~bob/a"));
    }
}
