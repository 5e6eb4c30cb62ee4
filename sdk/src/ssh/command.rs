//! Running `ssh`, and telling why it failed.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use herdr_proto::text::one_line;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tonic::Code;

use super::Destination;
use super::tunnel::Tunnel;
use crate::{Error, Result, config, launch, paths};

/// How much of the end of its output is kept. A login script can print any amount before it.
const KEPT_BYTES: usize = 64 << 10;

/// The exit code of `ssh` itself, as opposed to the far command's.
const SSH_FAILED: i32 = 255;

/// Whether `ssh` may ask for a password or about a host key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompts {
    Allowed,
    Never,
}

fn is_managed() -> bool {
    config::load(&paths::config_file()).config.remote.manage_ssh_config
}

/// How long what commands share is kept after its last use. Even an unmanaged connection has to outlast
/// the command that opens it.
pub fn linger() -> Duration {
    Duration::from_secs(if is_managed() { 600 } else { 5 })
}

pub struct Ssh<'a> {
    destination: &'a Destination,
    control_socket: PathBuf,
    prompts: Prompts,
}

impl<'a> Ssh<'a> {
    pub fn new(destination: &'a Destination, tunnel: &Tunnel, prompts: Prompts) -> Self {
        Self { destination, control_socket: tunnel.control_socket(), prompts }
    }

    /// Runs a line in the host's shell, first opening the shared connection if need be.
    pub async fn run(&self, line: &str, input: &[u8]) -> Result<String> {
        let persist = format!("ControlPersist={}", linger().as_secs());
        let mut options =
            vec!["ControlMaster=auto", &persist, "RemoteCommand=none", "ClearAllForwardings=yes"];
        if is_managed() {
            options.extend(["ConnectTimeout=10", "ServerAliveInterval=2", "ServerAliveCountMax=3"]);
        }
        options.extend((self.prompts == Prompts::Never).then_some("BatchMode=yes"));
        let mut arguments: Vec<_> = options.into_iter().flat_map(|option| ["-o", option]).collect();
        arguments.extend(["-T", "--", self.destination.as_str(), line]);
        self.execute(&arguments, input).await
    }

    pub async fn forward(&self, socket: &Path, port: u32) -> Result<()> {
        self.control(&["-O", "forward", "-L", &format!("{}:127.0.0.1:{port}", socket.display())]).await
    }

    pub async fn exit(&self) -> Result<()> {
        self.control(&["-O", "exit"]).await
    }

    async fn control(&self, request: &[&str]) -> Result<()> {
        // With the user's config, the request would take in that config's own forwardings.
        let arguments = [&["-F", "/dev/null", "-q"], request, &["--", self.destination.as_str()]].concat();
        self.execute(&arguments, b"").await.map(drop)
    }

    async fn execute(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        let failed = |error| Error::failed("ssh_failed", format!("cannot run ssh: {error}"));
        let mut command = Command::new("ssh");
        command.arg("-S").arg(&self.control_socket).args(arguments).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if self.prompts == Prompts::Never {
            // A jump host's `ssh` does not inherit batch mode.
            launch::detach(&mut command).env("SSH_ASKPASS_REQUIRE", "never");
        }
        let mut ssh = command.spawn().map_err(failed)?;
        let (stdin, stdout, stderr) = (ssh.stdin.take(), ssh.stdout.take(), ssh.stderr.take());
        // Some logins need the user to act on what `ssh` prints, such as a link to open.
        let shows_stderr = self.prompts == Prompts::Allowed && std::io::stderr().is_terminal();
        let (mut said, mut complained) = (Vec::new(), Vec::new());
        let status = {
            let mut pipes = std::pin::pin!(async {
                let feed = async { stdin?.write_all(input).await.ok() };
                tokio::join!(
                    feed,
                    keep_end(stdout, &mut said, false),
                    keep_end(stderr, &mut complained, shows_stderr)
                )
            });
            tokio::select! {
                _ = &mut pipes => ssh.wait().await,
                status = ssh.wait() => {
                    // Whatever it left in the background may hold a pipe for good.
                    let _ = tokio::time::timeout(Duration::from_secs(1), pipes).await;
                    status
                }
            }
        };
        let complained = String::from_utf8_lossy(&complained);
        match status.map_err(failed)?.code() {
            Some(0) => Ok(String::from_utf8_lossy_owned(said)),
            Some(SSH_FAILED) | None => Err(explain(self.destination, &complained)),
            Some(code) => Err(Error::failed(
                "ssh_failed",
                format!("a command on {} exited with {code}: {}", self.destination, last_lines(&complained)),
            )),
        }
    }
}

async fn keep_end(pipe: Option<impl AsyncRead + Unpin>, kept: &mut Vec<u8>, show: bool) -> Option<()> {
    let mut pipe = pipe?;
    loop {
        let count = pipe.read_buf(kept).await.ok().filter(|count| *count > 0)?;
        if show {
            let _ = std::io::stderr().write_all(&kept[kept.len() - count..]);
        }
        if kept.len() > 2 * KEPT_BYTES {
            kept.drain(..KEPT_BYTES);
        }
    }
}

/// Sets apart the failures that trying again cannot cure.
fn explain(destination: &Destination, complained: &str) -> Error {
    let cause = last_lines(complained);
    let refused = |code, advice: &str| Error::refused(code, format!("{destination}: {cause}{advice}"));
    if complained.contains("Host key verification failed") {
        refused("host_key_rejected", &format!(" Run `ssh {destination}` to see more."))
    } else if ["Permission denied (", "Too many authentication failures"]
        .iter()
        .any(|words| complained.contains(words))
    {
        refused("login_refused", "")
    } else {
        unreachable(destination, if cause.is_empty() { "ssh ended without a reason" } else { &cause })
    }
}

fn last_lines(text: &str) -> String {
    let lines: Vec<_> = text.trim_end().lines().collect();
    one_line(&lines[lines.len().saturating_sub(2)..].join(" "), 400)
}

pub fn unreachable(destination: &Destination, cause: &str) -> Error {
    Error::new(Code::Unavailable, "host_unreachable", format!("cannot reach {destination}: {cause}"))
}
