//! `herdr server`, and those of its commands that are more than a call.

use std::time::{Duration, Instant};

use herdr_keeper::KeeperOptions;
use herdr_sdk::proto::schema;
use herdr_sdk::{Error, Host, paths};
use serde_json::json;

use super::no_args;
use crate::catalog::Written;
use crate::invocation::{Invocation, block_on, switch};
use crate::output::{Failure, Outcome, plain, print, table, warn};
use crate::rpc;

const STOP_PATIENCE: Duration = Duration::from_secs(15);

pub const COMMANDS: &[Written] = &[
    Written::new(
        "server",
        "Run the server in the foreground, or control a running one.",
        |command| command.arg(switch("serve", "Be the keeper's child.").hide(true)),
        serve,
    ),
    Written::extending("server stop", no_args, stop_command),
    Written::extending(
        "server agent-manifests",
        |command| command.mut_arg("json", |it| it.hide(false)),
        manifests,
    ),
];

fn serve(invocation: &Invocation) -> Outcome {
    let session = invocation.local_session()?;
    if invocation.has("serve") {
        return herdr_server::run(&session).map_err(Failure::text);
    }
    let binary = paths::installed_binary()?.into_os_string().into_string();
    let mut server_argv = vec![binary.map_err(|path| Failure::text(format!("{path:?} is not UTF-8")))?];
    // Without the flag, the server finds the session in the environment, as this process did.
    server_argv.extend(invocation.text("session").map(|name| format!("--session={name}")));
    server_argv.extend(["server".into(), "--serve".into()]);
    herdr_keeper::run(KeeperOptions { dir: session.dir, socket: session.socket, server_argv })
        .map_err(Failure::text)
}

fn stop_command(invocation: &Invocation) -> Outcome {
    let host = invocation.host()?;
    block_on(async { stop(&host).await.map_err(Failure::text) })?;
    invocation.rpc().print(invocation, json!({"type": "ok"}))
}

/// Stops a server and, if it is on this machine, waits until it has gone.
pub async fn stop(host: &Host) -> herdr_sdk::Result<()> {
    rpc::call_host(host, &schema::STOP_SERVER, json!({})).await?;
    let Some(session) = host.session() else { return Ok(()) };
    let deadline = Instant::now() + STOP_PATIENCE;
    // The socket goes first, and the lock once every pane has ended. A socket after that is a new server's.
    let mut was_silent = false;
    while herdr_keeper::is_claimed(&session.dir) && !(was_silent && session.socket.exists()) {
        was_silent |= !session.socket.exists();
        tokio::time::sleep(Duration::from_millis(2)).await;
        if Instant::now() >= deadline {
            return Err(Error::timeout(format!("the server is still there after {STOP_PATIENCE:?}")));
        }
    }
    Ok(())
}

fn manifests(invocation: &Invocation) -> Outcome {
    if invocation.has("json") {
        return invocation.rpc().run(invocation);
    }
    let result = rpc::call(invocation, &schema::LIST_AGENT_MANIFESTS, json!({}))?;
    let manifests = || result["manifests"].as_array().into_iter().flatten();
    let columns = ["agent", "active_version", "installed", "source"];
    let rows = manifests().map(|manifest| columns.map(|column| plain(&manifest[column])));
    print(table(["agent", "version", "installed", "source"], rows))?;
    manifests()
        .filter_map(|manifest| manifest["warning"].as_str())
        .for_each(|it| warn(format!("warning: {it}")));
    Ok(())
}
