//! Calls that outlast a restart of the server.

use std::time::{Duration, Instant};

use herdr_sdk::proto::json::{self, Replies};
use herdr_sdk::proto::schema::{Method, START_AGENT};
use herdr_sdk::{Error, Host, Result};
use serde_json::Value;

use crate::fleet;
use crate::invocation::{Invocation, block_on};
use crate::output::Outcome;

/// How often in a row a call may be lost before the server is taken to be broken.
const ATTEMPTS: u32 = 10;

/// A call that lasted this long had a working server.
const SETTLED: Duration = Duration::from_secs(5);

/// `agent start` refuses a shorter timeout.
const SHORTEST_START_MS: u64 = 3001;

/// Where a request can have its timeout.
const TIMEOUTS: [&str; 2] = ["/timeout_ms", "/wait/timeout_ms"];

/// Makes one call to the invocation's server, and returns its result.
pub fn call(invocation: &Invocation, method: &'static Method, request: Value) -> Outcome<Value> {
    let host = invocation.host()?;
    block_on(async { Ok(call_host(&host, method, request).await?) })
}

/// A wait that loses its server is made again, with the time that it has left.
pub async fn call_host(host: &Host, method: &'static Method, mut request: Value) -> Result<Value> {
    if method.request.field(&["request_id"]).is_some() && request["request_id"].is_null() {
        request["request_id"] = format!("cli-{}-{:016x}", std::process::id(), fastrand::u64(..)).into();
    }
    let mut losses = 0;
    loop {
        let began = Instant::now();
        let outcome = async { start(host, method, &request).await?.last().await }.await;
        losses = if began.elapsed() < SETTLED { losses + 1 } else { 1 };
        match outcome {
            Err(error) if losses < ATTEMPTS && may_repeat(method, &error.code) => {}
            outcome => return outcome,
        }
        tokio::time::sleep(Duration::from_millis(1 << losses)).await;
        if host.is_remote() {
            await_link(host, time_left(&request).saturating_sub(began.elapsed())).await?;
        }
        let least = if method.name == START_AGENT.name { SHORTEST_START_MS } else { 1 };
        spend(&mut request, began.elapsed(), least);
    }
}

/// A link can be down for far longer than a server takes to restart.
async fn await_link(host: &Host, patience: Duration) -> Result<()> {
    let timed_out = |_| Error::timeout(format!("timed out while the link to {} was down", host.name()));
    tokio::time::timeout(patience, host.reconnect()).await.map_err(timed_out)?.map(drop)
}

fn time_left(request: &Value) -> Duration {
    let millis = TIMEOUTS.iter().find_map(|pointer| request.pointer(pointer)?.as_u64());
    millis.map_or(Duration::MAX, Duration::from_millis)
}

/// Connects and starts a call.
pub async fn start(host: &Host, method: &'static Method, request: &Value) -> Result<Replies> {
    json::call(fleet::connect(host, host.connect_interactively()).await?.transport(), method, request).await
}

fn may_repeat(method: &Method, code: &str) -> bool {
    // A restarting server refuses a call before it runs; one that vanished may have run it.
    code == "server_restarting" || (method.waits && code == "server_unavailable")
}

fn spend(request: &mut Value, elapsed: Duration, least: u64) {
    for pointer in TIMEOUTS {
        if let Some(timeout) = request.pointer_mut(pointer) {
            *timeout = timeout
                .as_u64()
                .map(|left| left.saturating_sub(elapsed.as_millis() as u64).max(least))
                .into();
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_repeated_wait_has_only_the_time_that_is_left() {
        for (mut request, left) in [
            (json!({"timeout_ms": 1000}), json!({"timeout_ms": 600})),
            (json!({"wait": {"timeout_ms": 100}}), json!({"wait": {"timeout_ms": 1}})),
            (json!({"wait": {}}), json!({"wait": {}})),
        ] {
            spend(&mut request, Duration::from_millis(400), 1);
            assert_eq!(request, left);
        }
    }
}
