//! `herdr host`, and the `agent` commands that span hosts.

use std::time::Duration;

use clap::{Arg, Command};
use herdr_sdk::ssh::Remote;
use herdr_sdk::{Host, LOCAL};
use serde_json::{Value, json};

use crate::catalog::Written;
use crate::fleet;
use crate::invocation::{Invocation, block_on, flag, switch};
use crate::output::{Failure, Outcome, plain, print, print_as_is, print_line, table};

const LIST_PATIENCE_MS: u64 = 10_000;

pub const COMMANDS: &[Written] = &[
    Written::new("host add", "Save a host. With --session, that session of it.", add_args, add),
    Written::new("host list", "List the saved hosts.", |it| it.arg(switch("json", "Print JSON.")), list),
    Written::new("host remove", "Forget a saved host. Its server goes on running.", with_name, remove),
    Written::new("host start", "Start a host's server, unless it is running.", with_host, start),
    Written::new("host disconnect", "Close the SSH connection that commands share.", with_host, disconnect),
    Written::extending("agent list", list_agents_args, list_agents),
    Written::extending("agent wait", wait_args, wait),
];

fn with_name(command: Command) -> Command {
    command.arg(Arg::new("NAME").required(true).help("Its name, for --remote and before a target's slash."))
}

fn with_host(command: Command) -> Command {
    command.arg(Arg::new("HOST").required(true).help("A saved host's name, or an SSH destination."))
}

fn add_args(command: Command) -> Command {
    let help = "An SSH alias, user@host or ssh://user@host:port. Default: the name.";
    with_name(command).arg(Arg::new("DESTINATION").help(help))
}

fn add(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let name = invocation.text("NAME").unwrap_or_default();
    let remote = Remote::new(invocation.text("DESTINATION").unwrap_or(name), invocation.text("session"));
    herdr_sdk::fleet::add(name, remote.map_err(Failure::usage)?)?;
    print_line(format!("added host {name}"))
}

fn list(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let record = |host: &Host| {
        let remote = host.ssh()?;
        Some(json!({"name": host.name(), "ssh": remote.destination.as_str(), "session": remote.session()}))
    };
    let hosts: Vec<_> = Host::saved()?.iter().filter_map(record).collect();
    if invocation.has("json") {
        return print_line(json!({"hosts": hosts}));
    }
    let columns = ["name", "ssh", "session"];
    print(table(columns, hosts.iter().map(|host| columns.map(|column| plain(&host[column])))))
}

fn remove(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let name = invocation.text("NAME").unwrap_or_default();
    herdr_sdk::fleet::remove(name)?;
    print_line(format!("removed host {name}"))
}

fn start(invocation: &Invocation) -> Outcome {
    let host = named_host(invocation)?;
    block_on(fleet::start(&host)).map(drop)
}

fn disconnect(invocation: &Invocation) -> Outcome {
    let host = named_host(invocation)?;
    host.ssh().map_or(Ok(()), |remote| block_on(async { Ok(remote.disconnect().await?) }))
}

fn named_host(invocation: &Invocation) -> Outcome<Host> {
    invocation.relay_if_remote()?;
    let remote = invocation.text("HOST").filter(|name| *name != LOCAL);
    Host::resolve(remote, invocation.text("session")).map_err(Failure::usage)
}

fn all_hosts_switch(help: &'static str) -> Arg {
    switch("all-hosts", help)
}

/// The command's own host, then every other saved one.
fn all_hosts(invocation: &Invocation) -> Outcome<Vec<Host>> {
    if invocation.text("remote").is_some() {
        return Err(Failure::usage("--all-hosts cannot be used with --remote"));
    }
    Ok([vec![invocation.host()?], Host::saved()?].concat())
}

fn list_agents_args(command: Command) -> Command {
    let patience = flag("timeout", "MS", "How long a host may take to answer. Default: 10000.");
    command
        .arg(all_hosts_switch("Also list the agents of every saved host."))
        .arg(patience.value_parser(clap::value_parser!(u64)).requires("all-hosts"))
}

fn list_agents(invocation: &Invocation) -> Outcome {
    if !invocation.has("all-hosts") {
        return invocation.rpc().run(invocation);
    }
    let hosts = all_hosts(invocation)?;
    let patience = Duration::from_millis(*invocation.matches.get_one("timeout").unwrap_or(&LIST_PATIENCE_MS));
    print_as_is(invocation, block_on(async { Ok(fleet::list_agents(&hosts, patience).await) })?)
}

fn wait_args(command: Command) -> Command {
    command
        .arg(all_hosts_switch("Wait on every agent of this and every saved host.").conflicts_with("TARGET"))
}

fn wait(invocation: &Invocation) -> Outcome {
    let (rpc, everywhere) = (invocation.rpc(), invocation.has("all-hosts"));
    if !everywhere && fleet::prefixes(&invocation.matches).is_empty() {
        return rpc.run(invocation);
    }
    let request = rpc.request(invocation)?;
    let shares = match everywhere {
        true => all_hosts(invocation)?.into_iter().map(|host| (host, Vec::new())).collect(),
        false => share_targets(invocation)?,
    };
    if shares.len() > 1 && !request["turn"].is_null() {
        return Err(Failure::usage("--turn is for a single agent"));
    }
    let needs_all = request["mode"].as_str().map_or(!everywhere, |mode| mode == "all");
    print_as_is(
        invocation,
        block_on(async { Ok(fleet::wait_for_agents(shares, request, needs_all).await?) })?,
    )
}

fn share_targets(invocation: &Invocation) -> Outcome<Vec<(Host, Vec<String>)>> {
    let mut shares: Vec<(Host, Vec<String>)> = Vec::new();
    for target in invocation.matches.get_many::<Value>("TARGET").into_iter().flatten().map(plain) {
        let (host, target) = match target.split_once('/') {
            Some((name, target)) => {
                (fleet::prefixed_host(name, invocation.text("session"))?, target.to_owned())
            }
            None => (invocation.flagged_host()?, target),
        };
        match shares.iter_mut().find(|(other, _)| other.is_same(&host)) {
            Some((_, targets)) => targets.push(target),
            None => shares.push((host, vec![target])),
        }
    }
    Ok(shares)
}
