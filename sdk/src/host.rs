//! A server that can be connected to, wherever it runs.

use std::path::Path;
use std::time::Duration;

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

    /// Connects after a lost connection, trying for as long as the failure can pass by itself. The
    /// caller sets the deadline.
    pub async fn reconnect(&self) -> Result<Client> {
        let mut backoff = Backoff::default();
        loop {
            backoff.wait().await;
            match self.connect().await {
                Err(error) if matches!(&*error.code, "server_unavailable" | "host_unreachable") => {}
                outcome => return outcome,
            }
        }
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

/// Pauses between attempts, which double from 50 ms to 5 s.
#[derive(Debug, Default)]
pub struct Backoff {
    last: Duration,
}

impl Backoff {
    pub async fn wait(&mut self) {
        self.last = (self.last * 2).clamp(Duration::from_millis(50), Duration::from_secs(5));
        // Clients that lost a server together should not come back together.
        tokio::time::sleep(self.last.mul_f64(1.0 - fastrand::f64() / 4.0)).await;
    }
}
