//! The ends of a link to another machine: `herdr forward` and the relay here, and the helper there.

use clap::{Arg, Command};
use herdr_sdk::ssh::{self, Remote, far};
use herdr_sdk::{Forward, Host};
use serde_json::json;

use crate::catalog::Written;
use crate::fleet;
use crate::invocation::{Invocation, block_on, flag, switch};
use crate::output::{Outcome, print_line};

pub const COMMANDS: &[Written] = &[
    Written::new(
        "forward",
        "Keep a local port open that leads to the server, for any gRPC client.",
        args,
        forward,
    ),
    Written::new("remote-helper", "Answer another machine's herdr.", helper_args, helper),
    Written::new("remote-relay", "Keep a connection for this machine's commands.", relay_args, relay),
];

fn args(command: Command) -> Command {
    command.args([
        flag("port", "N", "The port on 127.0.0.1. Default: a free one.")
            .value_parser(clap::value_parser!(u16)),
        switch("start", "Start the server if it is not running."),
        switch("until-eof", "End when standard input does, as when the calling program exits."),
        switch("json", "Print the address and the token as JSON."),
    ])
}

fn forward(invocation: &Invocation) -> Outcome {
    let host = invocation.host()?;
    block_on(async {
        let forward = Forward::bind(invocation.matches.get_one("port").copied().unwrap_or(0)).await?;
        let client = match invocation.has("start") {
            true => fleet::start(&host).await?,
            false => host.connect_interactively().await?,
        };
        announce(invocation, &host, &forward)?;
        let (mut input, mut nowhere) = (tokio::io::stdin(), tokio::io::sink());
        tokio::select! {
            never = forward.serve(host, client) => match never {},
            _ = tokio::io::copy(&mut input, &mut nowhere), if invocation.has("until-eof") => Ok(()),
        }
    })
}

fn announce(invocation: &Invocation, host: &Host, forward: &Forward) -> Outcome {
    let (address, token) = (forward.address, forward.token.as_str());
    if invocation.has("json") {
        return print_line(json!({"address": address.to_string(), "port": address.port(), "token": token}));
    }
    print_line(format!(
        "Forwarding to {} until this is interrupted. Use plain-text gRPC with:\n  \
         address:  {address}\n  \
         metadata: authorization: Bearer {token}",
        host.name()
    ))
}

fn helper_args(command: Command) -> Command {
    command.hide(true).arg(switch("start", "")).arg(Arg::new("ARGUMENT").num_args(1..).last(true))
}

fn helper(invocation: &Invocation) -> Outcome {
    let (session, binary) = (invocation.local_session()?, std::env::current_exe()?);
    print_line(block_on(async {
        Ok(match invocation.matches.get_many::<String>("ARGUMENT") {
            Some(arguments) => far::run(&binary, arguments).await,
            None => far::open(&session, invocation.has("start").then_some(&binary)).await,
        })
    })?)
}

fn relay_args(command: Command) -> Command {
    command.hide(true).args(["DESTINATION", "NAME"].map(|name| Arg::new(name).required(true)))
}

fn relay(invocation: &Invocation) -> Outcome {
    let remote = Remote::new(invocation.text("DESTINATION").unwrap_or_default(), invocation.text("NAME"))?;
    // Each command that waits has a connection.
    herdr_os::raise_open_files();
    block_on(async { Ok(ssh::relay::run(&remote).await?) })
}
