//! `herdr status`: this binary, its server, and whether they match.

use std::fmt::Write;

use clap::{Arg, Command};
use herdr_sdk::proto::{PROTOCOL, VERSION, schema};
use herdr_sdk::{Host, config, paths};
use serde_json::{Value, json};

use crate::catalog::Written;
use crate::invocation::{Invocation, switch};
use crate::output::{Failure, Outcome, plain, print, print_line};
use crate::rpc;

pub const COMMANDS: &[Written] =
    &[Written::new("status", "Show the versions of this binary and of the running server.", args, run)];

/// The blocks of the text form, and their lines.
const BLOCKS: [(&str, &[&str]); 3] = [
    ("client", &["version", "channel", "protocol"]),
    ("server", &["status", "version", "protocol", "compatible", "host", "socket"]),
    ("update", &["restart_needed"]),
];

fn args(command: Command) -> Command {
    command
        .arg(Arg::new("PART").value_parser(["server", "client"]).help("Only this part."))
        .arg(switch("json", "Print JSON."))
}

fn run(invocation: &Invocation) -> Outcome {
    let (host, part) = (invocation.host()?, invocation.text("PART"));
    let server = if part == Some("client") { Value::Null } else { server(invocation, &host)? };
    let update = json!({"restart_needed": server["restart_needed"]});
    let status = json!({"client": client(&host), "server": server, "update": update});
    if invocation.has("json") {
        return print_line(part.map_or(&status, |part| &status[part]));
    }
    let blocks = BLOCKS.iter().filter(|(name, _)| part.is_none_or(|part| part == *name));
    let blocks = blocks.map(|(name, keys)| match part {
        Some(_) => lines(&status[name], keys, ""),
        None => format!("{name}:\n{}", lines(&status[name], keys, "  ")),
    });
    print(blocks.collect::<Vec<_>>().join("\n"))
}

fn client(host: &Host) -> Value {
    json!({
        "version": VERSION,
        "channel": config::load(&paths::config_file()).config.update.channel.as_str(),
        "protocol": PROTOCOL,
        "binary": std::env::current_exe().unwrap_or_default().to_string_lossy(),
        "session": session_name(host),
    })
}

fn server(invocation: &Invocation, host: &Host) -> Outcome<Value> {
    let pong = match rpc::call(invocation, &schema::PING, json!({})) {
        Err(Failure::Call(error)) if error.code == "server_not_running" => Value::Null,
        outcome => outcome?,
    };
    let running = !pong.is_null();
    let mut server = json!({
        "status": if running { "running" } else { "not_running" },
        "running": running,
        // Any client and server of herdr.v1 work together.
        "compatible": running.then_some(true),
        "restart_needed": running && pong["version"] != VERSION,
        "session": session_name(host),
    });
    for key in ["version", "protocol", "capabilities", "pid", "keeper_pid", "warnings"] {
        server[key] = pong[key].clone();
    }
    match host.session() {
        Some(session) => server["socket"] = session.socket.to_string_lossy().into(),
        None => server["host"] = host.name().into(),
    }
    Ok(server)
}

fn session_name(host: &Host) -> Option<&str> {
    host.session().filter(|session| !session.is_default()).map(|session| session.name.as_str())
}

fn lines(block: &Value, keys: &[&str], indent: &str) -> String {
    let warnings = block["warnings"].as_array().into_iter().flatten().map(|warning| ("warning", warning));
    let mut text = String::new();
    for (key, value) in keys.iter().map(|&key| (key, &block[key])).chain(warnings) {
        let value = match value {
            Value::Null => continue,
            Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
            _ if key == "status" => plain(value).replace('_', " "),
            _ => plain(value),
        };
        _ = writeln!(text, "{indent}{key}: {value}");
    }
    text
}
