//! The files through which all of a user's processes share one `ssh`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::net::{RecvFlags, recv};
use serde::{Deserialize, Serialize};
use tokio::io::Interest;

use super::Remote;
use crate::{Client, Error, Result, client, files, paths};

/// Longer than `ssh` takes to notice a dead link by itself.
const GREETING_PATIENCE: Duration = Duration::from_secs(12);

pub struct Tunnel {
    /// Each file's path, less its extension.
    stem: PathBuf,
}

/// How to get through an open tunnel.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub socket: PathBuf,
    token: String,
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

    /// Makes processes that start together take turns, so that only the first runs `ssh`.
    pub async fn lock(&self) -> Result<File> {
        let path = self.stem.with_extension("lock");
        let file = File::options().create(true).append(true).mode(0o600).open(&path);
        let file = file.map_err(|error| unusable(&path, error))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                // A blocking lock could not be given up when the caller loses interest.
                Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(20)).await,
                Err(TryLockError::Error(error)) => return Err(unusable(&path, error)),
            }
        }
    }

    pub fn ticket(&self) -> Option<Ticket> {
        serde_json::from_slice(&fs::read(self.ticket_file()).ok()?).ok()
    }

    /// Its socket's name is new, since `ssh` will not listen twice on one.
    pub fn new_ticket(&self, token: String) -> Ticket {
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
    /// `None` if no server is at the far end any more.
    ///
    /// An HTTP/2 server speaks first, and its greeting comes right behind SSH's own confirmation of the
    /// channel. So waiting for it costs no round trip, and no call is ever sent down a stale tunnel.
    pub async fn connect(&self) -> Option<Client> {
        let stream = client::dial(&self.socket).await.ok()?;
        let peek = stream.async_io(Interest::READABLE, || Ok(recv(&stream, &mut [0], RecvFlags::PEEK)?.0));
        let greeted = tokio::time::timeout(GREETING_PATIENCE, peek).await.ok()?.ok()? > 0;
        greeted.then(|| Client::over(stream, self.socket.clone()).with_token(&self.token))
    }
}

fn unusable(path: &Path, error: io::Error) -> Error {
    Error::failed("ssh_failed", format!("cannot use {}: {error}", path.display()))
}
