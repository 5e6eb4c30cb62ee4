//! Asks several hosts at once, and merges their answers.

use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::join_all;
use futures_util::stream::FuturesUnordered;
use herdr_sdk::proto::{json, schema};
use herdr_sdk::{Error, Host, Result};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{connect, qualify};
use crate::output::warn;
use crate::rpc;

/// Lets a server's own timeout, which says more, arrive first.
const TIMEOUT_GRACE: Duration = Duration::from_secs(1);

/// Every host's agents, in the fleet's order. Hosts that fail or stay silent are named in `failed_hosts`.
pub async fn list_agents(hosts: &[Host], patience: Duration) -> Value {
    let ask = async |host: &Host| {
        let call = async {
            let client = connect(host, host.connect()).await?;
            json::call(client.transport(), &schema::LIST_AGENTS, &json!({})).await?.last().await
        };
        timeout(patience, call).await.unwrap_or_else(|_| Err(Error::timeout("it did not answer in time")))
    };
    let (mut agents, mut failed_hosts) = (Vec::new(), Vec::new());
    for (host, outcome) in hosts.iter().zip(join_all(hosts.iter().map(ask)).await) {
        match outcome {
            Ok(mut result) => agents.extend(take_agents(&mut result, host)),
            Err(Error { code, message, .. }) => {
                failed_hosts.push(json!({"host": host.name(), "code": code, "message": message}));
            }
        }
    }
    json!({"type": schema::LIST_AGENTS.result, "agents": agents, "failed_hosts": failed_hosts})
}

/// One wait on each host, for its share of the targets. A host with no targets is asked about all its
/// agents, and is passed over if it has none or cannot be reached.
pub async fn wait_for_agents(
    shares: Vec<(Host, Vec<String>)>,
    request: Value,
    needs_all: bool,
) -> Result<Value> {
    let wait = async |(host, targets): (Host, Vec<String>)| {
        let (mut request, is_named) = (request.clone(), !targets.is_empty());
        request["targets"] = targets.into();
        request["mode"] = if needs_all { "all" } else { "any" }.into();
        // Hosts that are connected to at once cannot share the terminal for their prompts.
        let outcome = match connect(&host, host.connect()).await {
            Ok(_) => rpc::call_host(&host, &schema::WAIT_AGENT, request).await,
            Err(error) => Err(error),
        };
        (host, is_named, outcome)
    };
    let mut waits: FuturesUnordered<_> = shares.into_iter().map(wait).collect();
    let merge = async {
        let (mut agents, mut passed_over) = (Vec::new(), None);
        while let Some((host, is_named, outcome)) = waits.next().await {
            match outcome {
                Ok(mut result) => agents.extend(take_agents(&mut result, &host)),
                Err(error) => {
                    let error = Error { message: format!("{}: {error}", host.name()), ..error };
                    let has_no_agents = matches!(&*error.code, "agent_not_found" | "server_not_running");
                    let is_out_of_reach = error.code.starts_with("host_") || error.code == "login_refused";
                    // "All" cannot be known to hold without every host.
                    if is_named || !(has_no_agents || (is_out_of_reach && !needs_all)) {
                        return Err(error);
                    }
                    if is_out_of_reach {
                        warn(format!("warning: {error}"));
                    }
                    passed_over = Some(error);
                }
            }
            if !needs_all && !agents.is_empty() {
                break;
            }
        }
        match (if needs_all { agents.last() } else { agents.first() }, passed_over) {
            (Some(agent), _) => Ok(
                json!({"type": schema::WAIT_AGENT.result, "agent": agent, "agents": agents, "matched": true}),
            ),
            (None, error) => {
                Err(error.unwrap_or_else(|| Error::not_found("agent_not_found", "there is no agent")))
            }
        }
    };
    let Some(limit) = request["timeout_ms"].as_u64().map(Duration::from_millis) else { return merge.await };
    let timed_out = |_| Err(Error::timeout("timed out waiting for agent status"));
    timeout(limit + TIMEOUT_GRACE, merge).await.unwrap_or_else(timed_out)
}

fn take_agents(result: &mut Value, host: &Host) -> Vec<Value> {
    qualify(result, host.name());
    let mut agents = result["agents"].as_array_mut().map_or_default(std::mem::take);
    agents.iter_mut().for_each(|agent| agent["host"] = host.name().into());
    agents
}
