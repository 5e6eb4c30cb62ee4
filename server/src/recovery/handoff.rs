//! Moving the session to another binary.
//!
//! This server lets its work settle, freezes every pane at an exact checkpoint, and then stands still
//! while the keeper starts the new one. Until that is ready, nothing has been given up.

use std::path::{Path, PathBuf};
use std::time::Duration;

use herdr_proto::text::one_line;
use herdr_proto::v1::LiveHandoffRequest;
use herdr_proto::{Error, Result};
use serde::Deserialize;
use tokio::process::Command;
use tokio::time::{Instant, sleep, timeout_at};

use crate::helper;
use crate::hub::Hub;

const PROBE_PATIENCE: Duration = Duration::from_secs(10);
/// Lets connections that were just accepted make their call.
const GRACE: Duration = Duration::from_millis(20);
/// How long new panes and half-typed prompts get to finish.
const SETTLING: Duration = Duration::from_secs(2);

/// After success, this server only says its farewells.
pub async fn hand_over(hub: &Hub, request: LiveHandoffRequest) -> Result<()> {
    let exe = request.import_exe.as_ref().map_or_else(|| hub.launcher.keeper.server_exe(), PathBuf::from);
    let explain = |cause: String| {
        tracing::warn!("no hand-over to {}: {cause}", exe.display());
        Error::failed("handoff_failed", format!("cannot hand over to {}: {cause}", exe.display()))
    };
    probe(&exe, &request).await.map_err(explain)?;

    let gate = hub.gate.close()?;
    let deadline = Instant::now() + SETTLING;
    sleep(GRACE).await;
    let typing = hub.launcher.running();
    let mut turns = Vec::new();
    for (.., pty) in &typing {
        turns.extend(timeout_at(deadline, pty.lock_input()).await);
    }
    _ = timeout_at(deadline, hub.launcher.settled()).await;
    if hub.stopping.is_cancelled() {
        return Err(explain("the server is stopping".to_owned()));
    }

    // No await from here on: nothing else runs between the checkpoints and the outcome.
    drop(turns);
    let panes = hub.launcher.running();
    panes.iter().for_each(|(.., pty)| pty.freeze());
    hub.save();
    match hub.launcher.keeper.hand_over(&exe) {
        Ok(()) => {
            tracing::info!("handed {} panes over to {}", panes.len(), exe.display());
            hub.store.close();
            gate.retire();
            Ok(())
        }
        Err(error) => {
            panes.iter().for_each(|(.., pty)| pty.thaw());
            hub.store.reassert();
            hub.save();
            Err(explain(format!("{error}; the old one carries on")))
        }
    }
}

/// Asks the binary what it is, while the session still runs freely.
async fn probe(exe: &Path, expected: &LiveHandoffRequest) -> Result<(), String> {
    #[derive(Deserialize)]
    struct Identity {
        version: String,
        protocol: u32,
    }

    if exe.is_relative() {
        return Err("the path must be absolute".to_owned());
    }
    let mut command = Command::new(exe);
    let asked = helper::run(command.args(["status", "client", "--json"]), PROBE_PATIENCE, 64 << 10).await;
    let output = asked.map_err(|error| error.to_string())?;
    let Ok(Identity { version, protocol }) = serde_json::from_slice(&output.stdout) else {
        let said = one_line(&String::from_utf8_lossy(&output.stderr), 300);
        return Err(format!("it does not answer as herdr does ({}) {said}", output.status)
            .trim_end()
            .to_owned());
    };
    match (&expected.expected_version, expected.expected_protocol) {
        (Some(wanted), _) if *wanted != version => Err(format!("its version is {version}, not {wanted}")),
        (_, Some(wanted)) if wanted != protocol => Err(format!("its protocol is {protocol}, not {wanted}")),
        _ => Ok(()),
    }
}
