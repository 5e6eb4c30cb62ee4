//! The files through which all of a user's processes share one `ssh`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Remote;
use crate::token::Listener;
use crate::{Client, Error, Result, Token, client, files, paths};

/// Longer than `ssh` takes to notice a dead link by itself.
pub const LINK_PATIENCE: Duration = Duration::from_secs(12);

pub struct Tunnel {
    /// Each file's path, less its extension.
    stem: PathBuf,
}

/// How to get through an open tunnel.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub socket: PathBuf,
    token: Token,
}

impl Tunnel {
    pub fn of(remote: &Remote) -> Result<Self> {
        let dir = paths::ssh_dir(&paths::config_dir());
        let found = files::create_private_dir(&dir).and_then(|()| fs::symlink_metadata(&dir));
        let found = found.map_err(|error| unusable(&dir, error))?;
        if !found.is_dir() || found.uid() != rustix::process::geteuid().as_raw() || found.mode() & 0o077 != 0
        {
            return Err(unusable(&dir, io::Error::other("it is not a private directory of yours")));
        }
        Ok(Self {
            stem: dir.join(paths::digest(format!("{} {}", remote.destination, remote.session).as_bytes())),
        })
    }

    pub fn control_socket(&self) -> PathBuf {
        self.stem.with_extension("control")
    }

    pub fn is_open(&self) -> bool {
        std::os::unix::net::UnixStream::connect(self.control_socket()).is_ok()
    }

    pub fn relay_socket(&self) -> PathBuf {
        self.stem.with_extension("relay")
    }

    /// The right to listen on the relay's socket, unless another process has it.
    pub fn claim_relay(&self) -> Result<Option<File>> {
        self.try_lock("relay-lock")
    }

    /// Makes processes that start together take turns, so that only the first runs `ssh`.
    pub async fn lock(&self) -> Result<File> {
        loop {
            match self.try_lock("lock")? {
                Some(file) => return Ok(file),
                // A blocking lock could not be given up when the caller loses interest.
                None => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    }

    fn try_lock(&self, extension: &str) -> Result<Option<File>> {
        let path = self.stem.with_extension(extension);
        let file = File::options().create(true).append(true).mode(0o600).open(&path);
        let file = file.map_err(|error| unusable(&path, error))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(unusable(&path, error)),
        }
    }

    pub fn ticket(&self) -> Option<Ticket> {
        serde_json::from_slice(&fs::read(self.ticket_file()).ok()?).ok()
    }

    /// Its socket's name is new, since `ssh` will not listen twice on one.
    pub fn new_ticket(&self, token: Token) -> Ticket {
        Ticket { socket: self.stem.with_extension(format!("{:08x}.sock", fastrand::u32(..))), token }
    }

    pub fn keep(&self, ticket: &Ticket) -> Result<()> {
        let path = self.ticket_file();
        let json = serde_json::to_vec(ticket).map_err(io::Error::from);
        json.and_then(|json| files::replace(&path, &json)).map_err(|error| unusable(&path, error))
    }

    pub fn forget(&self) {
        for path in self.ticket().map(|ticket| ticket.socket).into_iter().chain([self.ticket_file()]) {
            let _ = fs::remove_file(path);
        }
    }

    fn ticket_file(&self) -> PathBuf {
        self.stem.with_extension("json")
    }
}

impl Ticket {
    /// A client of the server that gave this ticket; `None` if nothing answers at the far end.
    ///
    /// Neither the token nor any call is sent before that server has proved itself. The client never
    /// dials again, since the next to answer could be someone else.
    pub async fn connect(&self) -> Result<Option<Client>> {
        let Ok(stream) = client::dial(&self.socket).await else { return Ok(None) };
        let client = Client::over(stream, None);
        let listener = tokio::time::timeout(LINK_PATIENCE, self.token.challenge(&client)).await;
        match listener.unwrap_or(Ok(Listener::Absent))? {
            Listener::Proven => Ok(Some(client.with_token(&self.token))),
            Listener::Absent => Ok(None),
            Listener::Stranger => Err(Error::refused(
                "server_unproven",
                "what listens on the far port could not prove that it is your server, so nothing was sent. \
                 A server of version 0.9 cannot: upgrade it, as with `herdr --remote HOST update`",
            )),
        }
    }
}

pub fn unusable(path: &Path, error: io::Error) -> Error {
    Error::failed("ssh_failed", format!("cannot use {}: {error}", path.display()))
}
