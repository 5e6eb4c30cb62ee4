//! Starting a session's server in the background.

use std::io::{self, Seek};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep};

use crate::v1::PingRequest;
use crate::{Client, Error, Result, Session};

const PATIENCE: Duration = Duration::from_secs(15);

/// How long the winner of a race to start gets to listen, once our own attempt has given way.
const RIVAL_PATIENCE: Duration = Duration::from_secs(1);

pub async fn start(session: &Session, binary: &Path) -> Result<Client> {
    let failed =
        |cause: String| Error::failed("server_start_failed", format!("cannot start the server: {cause}"));
    let io_failed = |error: io::Error| failed(format!("{}: {error}", binary.display()));
    // Not a pipe: the server outlives its reader.
    let mut complaints = tempfile::tempfile().map_err(io_failed)?;
    let mut command = Command::new(binary);
    command.arg("server").env("HERDR_SOCKET_PATH", &session.socket).env("HERDR_SESSION", &session.name);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(complaints.try_clone().map_err(io_failed)?);
    let mut keeper = detach(&mut command).spawn().map_err(io_failed)?;

    let began = Instant::now();
    let mut deadline = began + PATIENCE;
    while Instant::now() < deadline {
        sleep(began.elapsed() / 8).await;
        match Client::connect(session).await {
            Err(error) if error.code == "server_not_running" => {}
            Err(error) => return Err(error),
            Ok(client) => {
                give_way(&mut keeper, &client).await;
                return Ok(client);
            }
        }
        if keeper.try_wait().map_err(io_failed)?.is_some() {
            deadline = deadline.min(Instant::now() + RIVAL_PATIENCE);
        }
    }
    let said = complaints.rewind().and_then(|()| io::read_to_string(complaints)).map_err(io_failed)?;
    Err(failed(match said.trim() {
        "" => format!("nothing listens on {}", session.socket.display()),
        said => said.to_owned(),
    }))
}

/// Ends our attempt if another has won. It could still be after the lock, and undo a stop that follows.
async fn give_way(ours: &mut Child, client: &Client) {
    let winner =
        client.server().ping(PingRequest {}).await.ok().and_then(|ping| ping.into_inner().keeper_pid);
    if winner.is_some() && winner != ours.id() {
        _ = ours.kill().await;
    }
}

/// Gives the process no controlling terminal, so that it neither prompts there nor dies with it.
pub fn detach(command: &mut Command) -> &mut Command {
    // SAFETY: `setsid` is async-signal-safe.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) }
}
