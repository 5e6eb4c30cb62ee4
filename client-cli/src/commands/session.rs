//! `herdr session`: the named sessions on this machine.

use std::io::ErrorKind;

use clap::{Arg, Command};
use herdr_sdk::{Error, Host, Session};
use serde_json::{Value, json};

use super::{launch, server};
use crate::catalog::Written;
use crate::invocation::{Invocation, block_on, switch};
use crate::output::{Failure, Outcome, print, print_line, table};

pub const COMMANDS: &[Written] = &[
    Written::new("session list", "List sessions.", with_json, list),
    Written::new("session attach", "Open a session, and create it if need be.", with_name, attach),
    Written::new("session stop", "End a session's server and panes. Its layout stays.", with_both, stop),
    Written::new("session delete", "Erase a stopped session.", with_both, delete),
];

fn with_name(command: Command) -> Command {
    command.arg(Arg::new("NAME").required(true).help("The session; `default` is the unnamed one."))
}

fn with_json(command: Command) -> Command {
    command.arg(switch("json", "Print JSON."))
}

fn with_both(command: Command) -> Command {
    with_json(with_name(command))
}

fn list(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let sessions = Session::list();
    if invocation.has("json") {
        return print_line(json!({"sessions": sessions.iter().map(record).collect::<Vec<_>>()}));
    }
    let rows = sessions.iter().map(|session| {
        let status = if session.is_running() { "running" } else { "stopped" };
        [
            session.name.clone(),
            status.into(),
            session.dir.display().to_string(),
            session.socket.display().to_string(),
        ]
    });
    print(table(["name", "status", "directory", "socket"], rows))
}

fn attach(invocation: &Invocation) -> Outcome {
    launch::open(Host::resolve(invocation.text("remote"), invocation.text("NAME")).map_err(Failure::usage)?)
}

fn stop(invocation: &Invocation) -> Outcome {
    let session = named(invocation)?;
    let failed =
        |cause| Error::failed("session_stop_failed", format!("cannot stop {}: {cause}", session.name));
    block_on(async { Ok(server::stop(&Host::local(session.clone())).await.map_err(failed)?) })?;
    report(invocation, "stopped", &session)
}

fn delete(invocation: &Invocation) -> Outcome {
    let session = named(invocation)?;
    let Session { name, dir, .. } = &session;
    let cause = if session.is_default() {
        "the default session's directory holds your config".into()
    } else if session.is_running() {
        format!("it is running; run `herdr session stop {name}` first")
    } else {
        match std::fs::remove_dir_all(dir) {
            Err(error) if error.kind() != ErrorKind::NotFound => format!("{}: {error}", dir.display()),
            _ => return report(invocation, "deleted", &session),
        }
    };
    Err(Error::refused("session_delete_failed", format!("cannot delete {name}: {cause}")).into())
}

fn named(invocation: &Invocation) -> Outcome<Session> {
    invocation.relay_if_remote()?;
    Ok(Session::named(invocation.text("NAME").unwrap_or_default())?)
}

fn report(invocation: &Invocation, done: &str, session: &Session) -> Outcome {
    match invocation.has("json") {
        true => print_line(json!({done: true, "session": record(session)})),
        false => print_line(format!("{done} session {}", session.name)),
    }
}

fn record(session: &Session) -> Value {
    json!({
        "name": session.name,
        "default": session.is_default(),
        "running": session.is_running(),
        "session_dir": session.dir.to_string_lossy(),
        "socket_path": session.socket.to_string_lossy(),
    })
}
