//! Both ends of the exchange that yields a far server's port and token.

use std::path::Path;

use herdr_proto::text::one_line;
use serde::{Deserialize, Serialize};
use tonic::Code;

use super::Destination;
use crate::v1::{OpenTcpRequest, OpenTcpResponse};
use crate::{Client, Error, Result, Session};

/// Sets the reply apart from whatever login scripts print.
const MARK: &str = "herdr-reply ";

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Reply {
    Open { port: u32, token: String },
    Failed { class: i32, code: String, message: String },
}

/// What `herdr open-tcp` prints on the far machine. With `start_from`, it starts the server if need be.
pub async fn reply(session: &Session, start_from: Option<&Path>) -> String {
    let opened = async {
        let client = match start_from {
            Some(binary) => Client::connect_or_start(session, binary).await?,
            None => Client::connect(session).await?,
        };
        Ok(client.server().open_tcp(OpenTcpRequest {}).await?.into_inner())
    };
    let reply = match opened.await {
        Ok(OpenTcpResponse { port, token }) => Reply::Open { port, token },
        Err(Error { class, code, message }) => {
            Reply::Failed { class: class.into(), code: code.into(), message }
        }
    };
    format!("\n{MARK}{}", serde_json::json!(reply))
}

/// The `sh` script that finds the far `herdr` and runs it. A session's name needs no quoting.
pub(super) fn script(session: &str, start: bool) -> String {
    let start = if start { "--start" } else { "" };
    format!("session={session} start={start}\n{}", include_str!("find_herdr.sh"))
}

pub(super) fn read_reply(said: &str, host: &Destination) -> Result<OpenTcpResponse> {
    let reply = said.rsplit_once(MARK).and_then(|(_, rest)| serde_json::from_str(rest.lines().next()?).ok());
    match reply {
        Some(Reply::Open { port, token }) => Ok(OpenTcpResponse { port, token }),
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
