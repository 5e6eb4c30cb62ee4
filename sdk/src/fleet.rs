//! The saved hosts, in `hosts.toml` beside the config.

use std::path::PathBuf;

use herdr_proto::text::one_line;
use toml_edit::Item;

use crate::config::TomlFile;
use crate::host::LOCAL;
use crate::ssh::Remote;
use crate::{Error, Host, Result, paths};

const MAX_HOSTS: usize = 256;

pub fn file() -> PathBuf {
    paths::config_dir().join("hosts.toml")
}

/// Every saved host, in the file's order.
pub fn list() -> Result<Vec<Host>> {
    let path = file();
    let file = TomlFile::open(&path)?;
    let host = |(name, entry): (&str, &Item)| {
        let text = |key| entry.get(key).map(|value: &Item| value.as_str().unwrap_or_default());
        let remote =
            check_name(name).and_then(|()| Remote::new(text("ssh").unwrap_or(name), text("session")));
        remote.map(|remote| Host::remote(name, remote)).map_err(|error| {
            Error::refused("invalid_config", format!("{}: [{}]: {error}", path.display(), one_line(name, 80)))
        })
    };
    file.document.iter().take(MAX_HOSTS).map(host).collect()
}

/// A saved host by name. Fails with `host_not_found`.
pub fn find(name: &str) -> Result<Host> {
    list()?.into_iter().find(|host| host.name() == name).ok_or_else(|| not_found(name))
}

/// Fails with `invalid_host_name` or `host_name_taken`.
pub fn add(name: &str, remote: Remote) -> Result<Host> {
    check_name(name)?;
    let path = file();
    let mut file = TomlFile::open(&path)?;
    if file.document.contains_key(name) {
        return Err(Error::refused("host_name_taken", format!("there is already a host named {name}")));
    }
    if file.document.len() >= MAX_HOSTS {
        return Err(Error::limit(format!("a fleet has at most {MAX_HOSTS} hosts")));
    }
    file.set(&[name, "ssh"], remote.destination.as_str().into())?;
    if remote.session != paths::DEFAULT_SESSION {
        file.set(&[name, "session"], remote.session().into())?;
    }
    file.save().map(|()| Host::remote(name, remote))
}

/// Forgets a host. Its server goes on running.
pub fn remove(name: &str) -> Result<()> {
    let path = file();
    let mut file = TomlFile::open(&path)?;
    file.document.remove(name).ok_or_else(|| not_found(name))?;
    file.save()
}

fn check_name(name: &str) -> Result<()> {
    if name != LOCAL && !name.starts_with('-') && paths::check_session_name(name).is_ok() {
        return Ok(());
    }
    let rule = "use 1 to 64 ASCII letters, digits, '.', '_' or '-', other than 'local'";
    Err(Error::invalid("invalid_host_name", format!("invalid host name '{}': {rule}", one_line(name, 80))))
}

fn not_found(name: &str) -> Error {
    Error::not_found(
        "host_not_found",
        format!("no host is named {}; see `herdr host list`", one_line(name, 80)),
    )
}
