//! A server that can be connected to, wherever it runs.

use std::path::Path;
use std::time::Duration;

use crate::ssh::{Prompts, Remote};
use crate::{Client, Error, Result, Session, fleet};

/// The name that stands for this machine.
pub const LOCAL: &str = "local";

/// A session on this machine or on another. Connections to different hosts never wait for each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    name: String,
    place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Place {
    Local(Session),
    Remote(Remote),
}

impl Host {
    pub fn local(session: Session) -> Self {
        Self { name: LOCAL.into(), place: Place::Local(session) }
    }

    pub fn remote(name: &str, remote: Remote) -> Self {
        Self { name: name.into(), place: Place::Remote(remote) }
    }

    /// The host that `--remote` and `--session` name. `remote` is a saved host's name, or else an SSH
    /// destination.
    pub fn resolve(remote: Option<&str>, session: Option<&str>) -> Result<Self> {
        let Some(name) = remote else { return Session::resolve(session).map(Self::local) };
        let saved = Self::saved()?.into_iter().find(|host| host.name == name);
        let (destination, saved_session) = match saved.as_ref().and_then(Self::ssh) {
            Some(remote) => (remote.destination.as_str(), Some(remote.session())),
            None => (name, None),
        };
        Ok(Self::remote(name, Remote::new(destination, session.or(saved_session))?))
    }

    /// The saved fleet, without this machine.
    pub fn saved() -> Result<Vec<Self>> {
        fleet::list()
    }

    /// `local`, a saved host's name, or an SSH destination.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The session's files, if they are on this machine.
    pub fn session(&self) -> Option<&Session> {
        match &self.place {
            Place::Local(session) => Some(session),
            Place::Remote(_) => None,
        }
    }

    /// How it is reached, if it is another machine.
    pub fn ssh(&self) -> Option<&Remote> {
        match &self.place {
            Place::Local(_) => None,
            Place::Remote(remote) => Some(remote),
        }
    }

    pub fn is_remote(&self) -> bool {
        self.ssh().is_some()
    }

    /// Whether both are the same session, whatever their names.
    pub fn is_same(&self, other: &Self) -> bool {
        self.place == other.place
    }

    /// Connects without starting a server or asking the user anything.
    ///
    /// A dead link to a remote host fails its calls and streams with `server_unavailable` within about
    /// eight seconds. That client is then spent: get another from [`Self::reconnect`].
    pub async fn connect(&self) -> Result<Client> {
        self.open(Prompts::Never, None).await
    }

    /// Like [`Self::connect`], but `ssh` may ask for a password on the terminal.
    pub async fn connect_interactively(&self) -> Result<Client> {
        self.open(Prompts::Allowed, None).await
    }

    /// Connects interactively, and starts the server if need be. `binary` is this machine's `herdr`.
    pub async fn connect_or_start(&self, binary: &Path) -> Result<Client> {
        self.open(Prompts::Allowed, Some(binary)).await
    }

    /// Connects after a lost connection, trying for as long as the failure can pass by itself. The
    /// caller sets the deadline.
    pub async fn reconnect(&self) -> Result<Client> {
        let mut backoff = Backoff::default();
        loop {
            backoff.wait().await;
            match self.connect().await {
                Err(error) if can_pass(&error) => {}
                outcome => return outcome,
            }
        }
    }

    async fn open(&self, prompts: Prompts, start_from: Option<&Path>) -> Result<Client> {
        match (&self.place, start_from) {
            (Place::Local(session), None) => Client::connect(session).await,
            (Place::Local(session), Some(binary)) => Client::connect_or_start(session, binary).await,
            (Place::Remote(remote), _) => Box::pin(remote.connect(prompts, start_from.is_some())).await,
        }
    }
}

/// Whether the failure is of the way to the server, so that connecting again may cure it.
pub fn can_pass(error: &Error) -> bool {
    matches!(&*error.code, "server_unavailable" | "server_restarting" | "host_unreachable")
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
