//! Both ends of the exchange with `herdr remote-helper`, which `ssh` runs on the far machine.

use std::path::Path;

use herdr_proto::text::one_line;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tonic::Code;

use super::Destination;
use crate::v1::OpenTcpRequest;
use crate::{Client, Error, Result, Session};

/// Sets the reply apart from whatever login scripts print.
const MARK: &str = "herdr-reply ";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply<T> {
    Done(T),
    Failed { class: i32, code: String, message: String },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Port {
    pub port: u32,
    pub token: String,
}

/// How a command on the far machine ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ran {
    pub exit_code: u8,
    pub stdout: String,
    pub stderr: String,
}

/// The reply with the server's port and token. With `start_from`, it starts the server if need be.
pub async fn open(session: &Session, start_from: Option<&Path>) -> String {
    let opened = async {
        let client = match start_from {
            Some(binary) => Client::connect_or_start(session, binary).await?,
            None => Client::connect(session).await?,
        };
        let opened = client.server().open_tcp(OpenTcpRequest {}).await?.into_inner();
        Ok(Port { port: opened.port, token: opened.token })
    };
    write_reply(opened.await)
}

/// The reply with the output of a command that needs no server, such as `session list`.
pub async fn run(binary: &Path, arguments: impl IntoIterator<Item = &String>) -> String {
    let output = tokio::process::Command::new(binary).args(arguments).output().await;
    write_reply(output.map_err(|error| Error::failed("ssh_failed", error)).map(|output| Ran {
        exit_code: output.status.code().and_then(|code| code.try_into().ok()).unwrap_or(1),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }))
}

fn write_reply(outcome: Result<impl Serialize>) -> String {
    let reply = match outcome {
        Ok(done) => Reply::Done(done),
        Err(Error { class, code, message }) => {
            Reply::Failed { class: class.into(), code: code.into(), message }
        }
    };
    format!("\n{MARK}{}", serde_json::json!(reply))
}

/// The `sh` script that finds the far `herdr` and gives its helper these arguments.
pub(super) fn script(arguments: &[&str], wants_login: bool) -> String {
    let arguments = shell_words::quote(&shell_words::join(arguments)).into_owned();
    format!("arguments={arguments} login={wants_login}\n{}", include_str!("find_herdr.sh"))
}

pub(super) fn read_reply<T: DeserializeOwned>(said: &str, host: &Destination) -> Result<T> {
    let line = said.lines().rev().find_map(|line| line.strip_prefix(MARK));
    match line.and_then(|json| serde_json::from_str(json).ok()) {
        Some(Reply::Done(done)) => Ok(done),
        Some(Reply::Failed { class, code, message }) => Err(Error {
            class: Code::from(class),
            code: one_line(&code, 64).into(),
            message: format!("on {host}: {}", one_line(&message, 1000)),
        }),
        None => Err(Error::refused(
            "herdr_not_installed",
            format!(
                "{host} has no herdr of version 0.9 or later; install one there, or run \
                 `herdr --remote {host}` in a terminal to copy this one"
            ),
        )),
    }
}
