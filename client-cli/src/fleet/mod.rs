//! Commands that involve other machines: targets with a host prefix, and calls that span hosts.

mod prefix;
mod relay;
mod span;

use std::io::{IsTerminal, stderr, stdin};
use std::path::PathBuf;

use herdr_sdk::{Client, Host};

pub use self::prefix::{prefixed_host, prefixes, qualify, without_prefix};
pub use self::relay::connect;
pub use self::span::{list_agents, wait_for_agents};
use crate::output::{Outcome, warn};

/// Connects, starting the server if need be. At a terminal it offers this binary to a host without one.
pub async fn start(host: &Host) -> Outcome<Client> {
    let ours = std::env::current_exe()?;
    let (missing, remote) = match (host.connect_or_start(&ours).await, host.ssh()) {
        (Err(error), Some(remote)) if error.code == "herdr_not_installed" => (error, remote),
        (outcome, _) => return Ok(outcome?),
    };
    if !stdin().is_terminal() || !stderr().is_terminal() {
        return Err(missing.into());
    }
    let binary = match std::env::var_os("HERDR_REMOTE_BINARY") {
        Some(binary) => PathBuf::from(binary),
        None if remote.is_like_this_machine().await? => ours.clone(),
        None => {
            let message = format!(
                "{} has no herdr, and cannot run this one; install herdr there, or set \
                 HERDR_REMOTE_BINARY to a build for it",
                remote.destination
            );
            return Err(herdr_sdk::Error { message, ..missing }.into());
        }
    };
    warn(format!(
        "{} has no herdr. Copy {} to ~/.local/bin there? [y/N]",
        remote.destination,
        binary.display()
    ));
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        return Err(missing.into());
    }
    remote.install(&binary).await?;
    Ok(host.connect_or_start(&ours).await?)
}
