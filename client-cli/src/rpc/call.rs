//! Calls that outlast a restart of the server.

use std::time::{Duration, Instant};

use herdr_sdk::proto::json::{self, Replies};
use herdr_sdk::proto::schema::Method;
use herdr_sdk::{Host, Result};
use serde_json::Value;

use crate::invocation::{Invocation, block_on};
use crate::output::Outcome;

/// How often in a row a call may be lost before the server is taken to be broken.
const ATTEMPTS: u32 = 10;

/// A call that lasted this long had a working server.
const SETTLED: Duration = Duration::from_secs(5);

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
        spend(&mut request, began.elapsed());
    }
}

/// Connects and starts a call.
pub async fn start(host: &Host, method: &'static Method, request: &Value) -> Result<Replies> {
    json::call(host.connect_interactively().await?.transport(), method, request).await
}

fn may_repeat(method: &Method, code: &str) -> bool {
    // A restarting server refuses a call before it runs; one that vanished may have run it.
    code == "server_restarting" || (method.waits && code == "server_unavailable")
}

fn spend(request: &mut Value, elapsed: Duration) {
    for pointer in ["/timeout_ms", "/wait/timeout_ms"] {
        if let Some(timeout) = request.pointer_mut(pointer) {
            *timeout =
                timeout.as_u64().map(|left| left.saturating_sub(elapsed.as_millis() as u64).max(1)).into();
        }
    }
}
