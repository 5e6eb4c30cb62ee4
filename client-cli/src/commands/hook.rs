//! `herdr hook`: what the installed hooks and plugins run.

use std::io::{self, IsTerminal, Read};
use std::time::{Duration, SystemTime};

use clap::{Arg, Command};
use herdr_integrations::{Environment, HookCall, Report};
use herdr_sdk::{Client, Result, Session};
use serde_json::Value;

use crate::catalog::Written;
use crate::invocation::{Invocation, block_on};
use crate::output::{Outcome, print};

/// Payloads hold tools' whole output. A larger one is read to its end and counts as empty.
const MAX_PAYLOAD_BYTES: u64 = 16 << 20;
/// The agent waits for its hook, so a server that is stuck must not hold it up.
const PATIENCE: Duration = Duration::from_millis(900);

pub const COMMANDS: &[Written] =
    &[Written::new("hook", "Report an agent's hook payload, read from stdin. Always exits 0.", args, run)];

fn args(command: Command) -> Command {
    let target = Arg::new("target").value_name("INTEGRATION").help("The integration whose hook this is.");
    let event =
        Arg::new("event").value_name("EVENT").help("session (the default), working, blocked or idle.");
    // To an agent, the exit code of a usage error is a veto.
    command.args([target, event]).ignore_errors(true)
}

fn run(invocation: &Invocation) -> Outcome {
    // Taken first, since hooks that run side by side are put in order by it.
    let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
    let (payload, env) = (read_payload(), Environment::of_process());
    let Ok(integration) = herdr_integrations::find(invocation.text("target").unwrap_or_default()) else {
        return Ok(());
    };
    _ = print(integration.reply);
    if env.get("HERDR_ENV") != Some("1") || env.get("HERDR_SOCKET_PATH").is_none() {
        return Ok(());
    }
    let event = invocation.text("event").unwrap_or("session");
    let reports =
        integration.reports(&HookCall { env: &env, event, payload, started, pid: std::process::id() });
    let deliver_all = async {
        for report in reports {
            _ = deliver(report).await;
        }
    };
    _ = block_on(async { Ok(tokio::time::timeout(PATIENCE, deliver_all).await) });
    Ok(())
}

fn read_payload() -> Value {
    let (mut stdin, mut bytes) = (io::stdin().lock(), Vec::new());
    if !stdin.is_terminal() {
        _ = (&mut stdin).take(MAX_PAYLOAD_BYTES).read_to_end(&mut bytes);
        _ = io::copy(&mut stdin, &mut io::sink());
    }
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// A server that is being replaced refuses calls before they run, and its successor takes them.
async fn deliver(report: Report) -> Result<()> {
    loop {
        let mut panes = Client::connect(&Session::resolve(None)?).await?.panes();
        let sent = match &report {
            Report::Session(request) => panes.report_agent_session(request.clone()).await.map(drop),
            Report::State(request) => panes.report_agent(request.clone()).await.map(drop),
        };
        match sent.map_err(herdr_sdk::Error::from) {
            Err(error) if herdr_sdk::can_pass(&error) => tokio::time::sleep(Duration::from_millis(20)).await,
            outcome => return outcome,
        }
    }
}
