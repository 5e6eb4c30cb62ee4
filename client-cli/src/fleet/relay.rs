//! Commands' use of the relay, which spares them two round trips of three.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use herdr_sdk::ssh::{Remote, relay};
use herdr_sdk::{Client, Host, Result};

/// A client for one call: through the host's relay if that runs, and otherwise the `direct` one.
pub async fn connect(host: &Host, direct: impl Future<Output = Result<Client>>) -> Result<Client> {
    let Some(remote) = host.ssh() else { return direct.await };
    if let Some(client) = relay::connect(remote).await? {
        return Ok(client);
    }
    let client = direct.await?;
    // Without it, the next command is only slower.
    _ = start(remote);
    Ok(client)
}

fn start(remote: &Remote) -> std::io::Result<()> {
    // It must not keep a script's pipes or locks.
    herdr_os::seal_inherited_descriptors();
    let mut relay = Command::new(std::env::current_exe()?);
    relay.args(["remote-relay", "--", remote.destination.as_str(), remote.session()]);
    relay.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    relay.current_dir("/").process_group(0).spawn().map(drop)
}
