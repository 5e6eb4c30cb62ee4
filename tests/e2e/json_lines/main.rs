//! The socket: the JSON-lines protocol, and clients of both protocols that others wrote.

mod events;
mod requests;
mod stock_clients;

use herdr_tests::{Session, within};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

/// One connection that has sent its request.
struct Line(BufReader<UnixStream>);

impl Line {
    async fn raw(session: &Session, bytes: impl AsRef<[u8]>) -> Self {
        let mut stream = UnixStream::connect(session.socket()).await.unwrap();
        stream.write_all(bytes.as_ref()).await.unwrap();
        Self(BufReader::new(stream))
    }

    async fn request(session: &Session, method: &str, params: Value) -> Self {
        Self::raw(session, format!("{}\n", json!({"id": "r", "method": method, "params": params}))).await
    }

    /// `null` once the server has closed the connection.
    async fn next(&mut self) -> Value {
        let mut line = String::new();
        within("a line", self.0.read_line(&mut line)).await.unwrap();
        if line.is_empty() { Value::Null } else { line.parse().unwrap() }
    }
}

/// The result of a request that must succeed.
async fn call(session: &Session, method: &str, params: Value) -> Value {
    let mut reply = Line::request(session, method, params).await.next().await;
    assert!(reply["id"] == "r" && reply["result"].is_object(), "{reply}");
    reply["result"].take()
}

fn report(pane: &str, state: &str) -> Value {
    json!({"pane_id": pane, "source": "custom:test", "agent": "bot", "state": state})
}
