//! `herdr integration`: works on the agents' files directly, so it needs no server.

use clap::{Arg, Command};
use herdr_integrations::{Environment, INTEGRATIONS, Integration};
use herdr_sdk::v1::{self as pb, IntegrationState};

use crate::catalog::Written;
use crate::invocation::{Invocation, switch};
use crate::output::{Failure, Outcome, print_line, warn};

pub const COMMANDS: &[Written] = &[
    Written::new("integration install", "Install an agent's hook or plugin.", target_arg, install),
    Written::new("integration uninstall", "Remove it, and nothing of your own.", target_arg, uninstall),
    Written::new("integration status", "Show the condition of every integration.", status_args, status),
];

fn target_arg(command: Command) -> Command {
    let targets: Vec<_> = INTEGRATIONS.iter().map(|integration| integration.target).collect();
    command.arg(
        Arg::new("target").value_name("NAME").required(true).help(format!("One of {}.", targets.join(", "))),
    )
}

fn status_args(command: Command) -> Command {
    command.arg(switch("outdated-only", "Print only a notice of what needs installing again, on stderr."))
}

fn install(invocation: &Invocation) -> Outcome {
    change(invocation, Integration::install)
}

fn uninstall(invocation: &Invocation) -> Outcome {
    change(invocation, Integration::uninstall)
}

fn change(
    invocation: &Invocation,
    change: fn(&'static Integration, &Environment) -> herdr_sdk::Result<Vec<String>>,
) -> Outcome {
    invocation.relay_if_remote()?;
    let target = invocation.text("target").unwrap_or_default();
    let integration = herdr_integrations::find(target).map_err(|error| complain(error, 2))?;
    let messages = change(integration, &Environment::of_process()).map_err(|error| complain(error, 1))?;
    print_line(messages.join("\n"))
}

/// Scripts match these messages from their first word, so they get no prefix.
fn complain(error: herdr_sdk::Error, code: u8) -> Failure {
    warn(error);
    Failure::Exit(code)
}

fn status(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let env = Environment::of_process();
    let listed: Vec<_> = INTEGRATIONS.iter().map(|integration| integration.status(&env)).collect();
    if !invocation.has("outdated-only") {
        return listed.iter().try_for_each(|integration| print_line(line(integration)));
    }
    let stale = listed
        .iter()
        .filter(|it| matches!(it.state(), IntegrationState::Outdated | IntegrationState::NeedsRepair));
    let commands: String = stale.map(|it| format!("\n  herdr integration install {}", it.target)).collect();
    if !commands.is_empty() {
        warn(format!("some integrations need installing again:{commands}"));
    }
    Ok(())
}

fn line(integration: &pb::Integration) -> String {
    let pb::Integration { target, path, installed_version, current_version, .. } = integration;
    let version = installed_version.map_or("legacy".into(), |version| format!("v{version}"));
    let state = match integration.state() {
        IntegrationState::Current => format!("current ({version})"),
        IntegrationState::Outdated => format!("outdated ({version} < v{current_version})"),
        IntegrationState::NeedsRepair => format!("needs repair ({version})"),
        IntegrationState::NotInstalled | IntegrationState::Unspecified => "not installed".into(),
    };
    let is_experimental = herdr_integrations::find(target).is_ok_and(|integration| integration.experimental);
    format!("{target}{}: {state} ({path})", if is_experimental { " (experimental)" } else { "" })
}
