//! Runs a helper program, such as git, with a deadline and a bound on what is kept of its output.

use std::io;
use std::mem::DropGuard;
use std::process::{Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

pub async fn run(command: &mut Command, deadline: Duration, max_output: usize) -> io::Result<Output> {
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()?;
    // Ends a helper that ran late or is no longer wanted, with whatever it started.
    let group = DropGuard::new(child.id().and_then(|pid| Pid::from_raw(pid as i32)), |leader| {
        leader.map(|leader| kill_process_group(leader, Signal::KILL));
    });
    let (stdout, stderr) =
        (read_start(child.stdout.take(), max_output), read_start(child.stderr.take(), max_output));
    let finished = tokio::time::timeout(deadline, async { tokio::try_join!(child.wait(), stdout, stderr) });
    let late = |_| io::Error::new(io::ErrorKind::TimedOut, format!("it did not finish within {deadline:?}"));
    let (status, stdout, stderr) = finished.await.map_err(late)??;
    DropGuard::dismiss(group);
    Ok(Output { status, stdout, stderr })
}

/// Reads to the end, so that the program is never held up, and keeps the start.
async fn read_start(pipe: Option<impl AsyncRead + Unpin>, limit: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if let Some(mut pipe) = pipe {
        (&mut pipe).take(limit as u64).read_to_end(&mut start).await?;
        tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    }
    Ok(start)
}
