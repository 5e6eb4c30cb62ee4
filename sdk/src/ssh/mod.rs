//! Reaching a server through the user's own `ssh`.
//!
//! One `ssh` stays in the background for each host and session. It asks the far `herdr` for a loopback
//! port and its token, and forwards a private Unix socket to that port. Later connections, from any
//! process, find the socket and the token in a file and start no process at all.

mod command;
mod destination;
pub mod far;
pub mod relay;
mod tunnel;

use std::path::Path;
use std::time::Duration;

pub use command::Prompts;
use command::Ssh;
pub use destination::Destination;
use tunnel::{Ticket, Tunnel};

use crate::{Client, Error, Result, Token};

/// How long a connection may take when no person is there to answer prompts.
const UNATTENDED_PATIENCE: Duration = Duration::from_secs(40);

/// A session on another machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub destination: Destination,
    /// A valid session name.
    pub(crate) session: String,
}

impl Remote {
    pub fn new(destination: &str, session: Option<&str>) -> Result<Self> {
        let session = session.unwrap_or(crate::paths::DEFAULT_SESSION);
        crate::paths::check_session_name(session)?;
        Ok(Self { destination: destination.parse()?, session: session.to_owned() })
    }

    pub fn session(&self) -> &str {
        &self.session
    }

    pub(crate) async fn connect(&self, prompts: Prompts, start: bool) -> Result<Client> {
        let connecting = self.connect_through(Tunnel::of(self)?, prompts, start);
        match prompts {
            Prompts::Allowed => connecting.await,
            Prompts::Never => tokio::time::timeout(UNATTENDED_PATIENCE, connecting)
                .await
                .unwrap_or_else(|_| Err(command::unreachable(&self.destination, "it does not answer"))),
        }
    }

    async fn connect_through(&self, tunnel: Tunnel, prompts: Prompts, start: bool) -> Result<Client> {
        let reuse = async |ticket: &Ticket| ticket.connect().await.ok().flatten();
        let old = tunnel.ticket();
        if let Some(ticket) = &old
            && let Some(client) = reuse(ticket).await
        {
            return Ok(client);
        }
        let _turn = tunnel.lock().await?;
        if let Some(ticket) = tunnel.ticket().filter(|ticket| Some(ticket) != old.as_ref())
            && let Some(client) = reuse(&ticket).await
        {
            return Ok(client);
        }
        tunnel.forget();

        let ssh = Ssh::new(&self.destination, &tunnel, prompts);
        let session = format!("--session={}", self.session);
        let arguments: Vec<_> = [&*session].into_iter().chain(start.then_some("--start")).collect();
        let said = ssh.run("sh -s", far::script(&arguments, start).as_bytes()).await?;
        let port: far::Port = far::read_reply(&said, &self.destination)?;
        let ticket = tunnel.new_ticket(Token::from_far_server(port.token));
        ssh.forward(&ticket.socket, port.port).await?;
        tunnel.keep(&ticket)?;
        ticket.connect().await?.ok_or_else(|| match tunnel.is_open() {
            true => Error::refused(
                "forwarding_refused",
                format!(
                    "{} did not forward a connection to its port {}; its sshd must allow that \
                     (AllowTcpForwarding local or yes, and no restriction on the key)",
                    self.destination, port.port
                ),
            ),
            false => command::unreachable(&self.destination, "the connection was lost"),
        })
    }

    /// Runs the far `herdr` with these arguments, for a command that is about its machine's files.
    pub async fn run_herdr(&self, arguments: &[&str]) -> Result<far::Ran> {
        let script = far::script(&[&["--"], arguments].concat(), false);
        far::read_reply(&self.run("sh -s", script.as_bytes()).await?, &self.destination)
    }

    async fn run(&self, line: &str, input: &[u8]) -> Result<String> {
        let tunnel = Tunnel::of(self)?;
        let _turn = tunnel.lock().await?;
        Ssh::new(&self.destination, &tunnel, Prompts::Allowed).run(line, input).await
    }

    /// Whether the host has the same system and processor as this machine.
    pub async fn is_like_this_machine(&self) -> Result<bool> {
        let said = self.run("uname -sm", b"").await?;
        let ours = rustix::system::uname();
        Ok(said.trim_end().ends_with(&format!(
            "{} {}",
            ours.sysname().to_string_lossy(),
            ours.machine().to_string_lossy()
        )))
    }

    /// Copies a binary to `~/.local/bin/herdr` on the host, unless it fails to run there.
    pub async fn install(&self, binary: &Path) -> Result<()> {
        // One line without `!` or `\`, which every login shell passes on unchanged.
        const RECEIVE: &str = r#"sh -c 'mkdir -p ~/.local/bin && cd ~/.local/bin && trap "rm -f .herdr.$$" EXIT && cat >.herdr.$$ && chmod 755 .herdr.$$ && ./.herdr.$$ --version && mv .herdr.$$ herdr'"#;
        let bytes = tokio::fs::read(binary).await.map_err(|error| {
            Error::failed("install_failed", format!("cannot read {}: {error}", binary.display()))
        })?;
        self.run(RECEIVE, &bytes).await.map(drop)
    }

    /// Ends the background `ssh`, if there is one, and with it every connection to this session.
    pub async fn disconnect(&self) -> Result<()> {
        let tunnel = Tunnel::of(self)?;
        tunnel.forget();
        match tunnel.is_open() {
            true => Ssh::new(&self.destination, &tunnel, Prompts::Never).exit().await,
            false => Ok(()),
        }
    }
}
