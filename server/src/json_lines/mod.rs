//! The JSON-lines protocol: one request on a connection, answered by the gRPC handlers.
//!
//! The methods are those that `herdr.proto` names. Only where the protocol differs from the RPCs does
//! it have code of its own, here and in [`events`].

mod connection;
mod events;
mod output_match;

use herdr_proto::json::{self, invalid_request};
use herdr_proto::schema::{self, Method};
use herdr_proto::text::one_line;
use herdr_proto::{Error, Result};
use herdr_sdk::config::Config;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::net::UnixStream;
use tonic::Code;

use self::connection::Connection;
use crate::listen::api::Api;
use crate::listen::bulk;

/// The beginnings of Herdr 0.8.2's methods that have no counterpart here.
const UNSUPPORTED: [&str; 3] = ["plugin.", "pane.graphics.", "agent.view."];

#[derive(Deserialize)]
struct Request {
    id: String,
    method: String,
    #[serde(default)]
    params: Option<Map<String, Value>>,
}

pub async fn serve(stream: UnixStream, api: Api, config: &Config) {
    let connection = Connection::new(stream);
    let request = match connection.read_line().await {
        Ok(None) => return,
        Ok(Some(line)) => serde_json::from_slice(&line).map_err(invalid_request),
        Err(error) => Err(error),
    };
    let (id, outcome) = match request {
        Ok(Request { id, method, params }) => {
            let exchange = Exchange { api, config, connection: &connection, id: &id };
            let outcome = exchange.answer(&method, params.unwrap_or_default().into()).await;
            (id, outcome)
        }
        Err(error) => (String::new(), Err(error)),
    };
    if let Err(error) = outcome {
        _ = connection.send(&json::reply(&id, Err(error))).await;
    }
}

/// A request under way.
struct Exchange<'a> {
    api: Api,
    config: &'a Config,
    connection: &'a Connection,
    id: &'a str,
}

impl Exchange<'_> {
    async fn answer(&self, name: &str, params: Value) -> Result<()> {
        match name {
            "events.subscribe" => self.connection.while_open(events::subscribe(self, &params)).await,
            "events.wait" => self.connection.while_open(events::wait(self, &params)).await,
            _ => {
                let method = find(name)?;
                let params = translate(method, params);
                // A hook may hang up without waiting for its answer, and its report must still count.
                let only_acts = method.request.field(&["request_id"]).is_some() && params["wait"].is_null();
                let call = self.relay(method, &params);
                match method.streams || (method.waits && !only_acts) {
                    true => self.connection.while_open(call).await,
                    false => call.await,
                }
            }
        }
    }

    async fn relay(&self, method: &'static Method, params: &Value) -> Result<()> {
        let mut replies = self.start(method, params).await?;
        if bulk::is_marked(&replies.extensions) {
            let id = self.id.to_owned();
            let line = bulk::aside(async move { connection::line(&json::reply(&id, replies.last().await)) });
            return self.connection.send_line(&line.await).await;
        }
        if !method.streams {
            return self.reply(self.amend(replies.last().await?)).await;
        }
        while let Some(result) = replies.next().await? {
            self.reply(result).await?;
        }
        Ok(())
    }

    /// Where a method's result is not its RPC's.
    fn amend(&self, mut result: Value) -> Value {
        if result["type"] == schema::PING.result {
            result["protocol"] = self.config.advanced.json_protocol.into();
        } else if let Some(Value::Array(manifests)) = result.get_mut("manifests") {
            // Typed clients require it. No rules are downloaded, so there are none to shadow.
            manifests.iter_mut().for_each(|it| it["local_override_shadowing_remote"] = false.into());
        }
        result
    }

    async fn start(&self, method: &'static Method, params: &Value) -> Result<json::Replies> {
        let started: futures_util::future::BoxFuture<_> =
            Box::pin(json::call(self.api.clone(), method, params));
        started.await
    }

    async fn call(&self, method: &'static Method, params: &Value) -> Result<Value> {
        self.start(method, params).await?.last().await
    }

    async fn reply(&self, result: Value) -> Result<()> {
        self.connection.send(&json::reply(self.id, Ok(result))).await
    }
}

fn find(name: &str) -> Result<&'static Method> {
    Method::named(name).ok_or_else(|| {
        let name = one_line(name, 80);
        match UNSUPPORTED.iter().any(|start| name.starts_with(start)) {
            true => Error::new(Code::Unimplemented, "not_supported", format!("{name} is not supported")),
            false => {
                invalid_request(format!("unknown method {name:?}; `herdr api schema` lists the methods"))
            }
        }
    })
}

/// Where a method's parameters are not its RPC's.
fn translate(method: &Method, mut params: Value) -> Value {
    match method.name {
        "agent.start" if params["no_wait"].is_null() => params["no_wait"] = true.into(),
        "agent.wait" if !params["target"].is_null() => params["targets"] = json!([params["target"]]),
        _ => {}
    }
    params
}
