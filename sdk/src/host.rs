//! A server that can be connected to, wherever it runs.

use std::path::Path;

use crate::{Client, Result, Session};

/// A session on this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    name: String,
    session: Session,
}

impl Host {
    pub fn local(session: Session) -> Self {
        Self { name: "local".into(), session }
    }

    /// The host that `--remote` and `--session` name.
    pub fn resolve(remote: Option<&str>, session: Option<&str>) -> Result<Self> {
        match remote {
            Some(_) => Err(crate::Error::refused("not_supported", "this build has no SSH transport")),
            None => Ok(Self::local(Session::resolve(session)?)),
        }
    }

    /// The saved fleet, without this machine.
    pub fn saved() -> Result<Vec<Self>> {
        Ok(Vec::new())
    }

    /// `local`, a saved host's name, or an SSH destination.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The session's files, if they are on this machine.
    pub fn session(&self) -> Option<&Session> {
        Some(&self.session)
    }

    pub fn is_remote(&self) -> bool {
        self.session().is_none()
    }

    /// Connects without starting a server or asking the user anything.
    pub async fn connect(&self) -> Result<Client> {
        Client::connect(&self.session).await
    }

    /// Like [`Self::connect`], but `ssh` may ask for a password on the terminal.
    pub async fn connect_interactively(&self) -> Result<Client> {
        self.connect().await
    }

    /// Connects interactively, and starts the server if need be. `binary` is this machine's `herdr`.
    pub async fn connect_or_start(&self, binary: &Path) -> Result<Client> {
        Client::connect_or_start(&self.session, binary).await
    }
}
