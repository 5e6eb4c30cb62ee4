//! `events.subscribe` and `events.wait`, on one `WatchEvents` stream, so that order holds across types.

use std::time::Duration;

use futures_util::future::{try_join, try_join_all};
use herdr_proto::json::{self, Replies, invalid_request};
use herdr_proto::text::one_line;
use herdr_proto::{Error, Result, schema};
use serde_json::{Map, Value, json};
use tokio::sync::Mutex;

use super::Exchange;
use super::output_match::OutputMatch;

const MAX_SUBSCRIPTIONS: usize = 4096;

const STATUS_CHANGED: &str = "pane_agent_status_changed";

/// These are about one pane, and keep the dot in their name.
const PANE_SUBSCRIPTIONS: [&str; 2] = [STATUS_CHANGED, "pane_scroll_changed"];

/// The events of one type whose data has certain values.
struct Pattern {
    kind: &'static str,
    wanted: Map<String, Value>,
}

impl Pattern {
    /// `keys` are those of `given` that the data must agree with.
    fn new(name: &Value, given: &Value, keys: &[&str]) -> Result<Self> {
        let spelled = name.as_str().unwrap_or_default().replace('.', "_");
        let unknown = || invalid_request(format!("unknown event type {}", one_line(&name.to_string(), 80)));
        let kind = schema::EVENT.variants().find(|case| case.name == spelled).ok_or_else(unknown)?.name;
        let stated = keys.iter().filter(|key| !given[key].is_null());
        let wanted: Map<_, _> = stated.map(|&key| (key.into(), given[key].clone())).collect();
        json::to_wire(&schema::AGENT_STATUS_EVENT, &wanted.clone().into())?;
        Ok(Self { kind, wanted })
    }

    /// Checks that the pane exists, and returns its present state as an event if that is what is awaited.
    async fn probe(&mut self, exchange: &Exchange<'_>) -> Result<Option<Value>> {
        let Some(id) = self.wanted.get_mut("pane_id") else { return Ok(None) };
        let pane = exchange.call(&schema::GET_PANE, &json!({"pane_id": id})).await?["pane"].take();
        // The request may have used the id that the pane had before a move.
        *id = pane["pane_id"].clone();
        let fields = schema::AGENT_STATUS_EVENT.fields.iter().filter(|field| !pane[field.name].is_null());
        let mut present: Value = fields.map(|field| (field.name, pane[field.name].clone())).collect();
        present["type"] = STATUS_CHANGED.into();
        Ok((self.wanted.contains_key("agent_status") && self.matches(&present)).then_some(present))
    }

    fn matches(&self, event: &Value) -> bool {
        // An event that carries a whole record has its ids in that.
        let has = |key: &String, value: &Value| {
            [event, &event["pane"], &event["tab"], &event["workspace"]].iter().any(|it| it[key] == *value)
        };
        event["type"] == self.kind && self.wanted.iter().all(|(key, value)| has(key, value))
    }

    fn follow_move(&mut self, event: &Value) {
        if let Some(id) = self.wanted.get_mut("pane_id").filter(|id| **id == event["previous_pane_id"]) {
            *id = event["pane"]["pane_id"].clone();
        }
    }
}

/// The events that any of some patterns match, and the notices of gaps.
struct Matching {
    events: Replies,
    patterns: Vec<Pattern>,
}

impl Matching {
    async fn start(exchange: &Exchange<'_>, patterns: Vec<Pattern>) -> Result<Self> {
        let mut types: Vec<_> = patterns.iter().map(|pattern| pattern.kind).chain(["pane_moved"]).collect();
        types.sort_unstable();
        types.dedup();
        Ok(Self { events: exchange.start(&schema::WATCH_EVENTS, &json!({"types": types})).await?, patterns })
    }

    async fn next(&mut self) -> Result<Value> {
        while let Some(mut event) = self.events.next().await? {
            if event["type"] == "missed" {
                event["type"] = "events_missed".into();
                return Ok(event);
            } else if event["type"] == "pane_moved" {
                self.patterns.iter_mut().for_each(|pattern| pattern.follow_move(&event));
            }
            if self.patterns.iter().any(|pattern| pattern.matches(&event)) {
                return Ok(event);
            }
        }
        Err(Error::unavailable("the event stream ended"))
    }
}

pub async fn subscribe(exchange: &Exchange<'_>, params: &Value) -> Result<()> {
    let entries = params["subscriptions"]
        .as_array()
        .ok_or_else(|| invalid_request("`subscriptions` must be a list"))?;
    if entries.len() > MAX_SUBSCRIPTIONS {
        return Err(Error::limit(format!("a request can have {MAX_SUBSCRIPTIONS} subscriptions")));
    }
    let is_output = |entry: &Value| entry["type"] == "pane.output_matched";
    let patterns =
        entries.iter().filter(|entry| !is_output(entry)).map(subscription).collect::<Result<_>>()?;
    // The stream starts before the panes are looked at, so that no change falls between the two.
    let mut matching = Matching::start(exchange, patterns).await?;
    let (mut patterns, mut present, mut outputs) = (matching.patterns.iter_mut(), Vec::new(), Vec::new());
    for (index, entry) in entries.iter().enumerate() {
        let probed = match if is_output(entry) { None } else { patterns.next() } {
            Some(pattern) => pattern.probe(exchange).await.map(|event| present.extend(event)),
            None => OutputMatch::start(exchange, entry).await.map(|output| outputs.push(output)),
        };
        match probed {
            Err(error) if error.code == "pane_not_found" => {
                let id = format!("{}:sub:{index}:probe", exchange.id);
                return exchange.connection.send(&json::reply(&id, Err(error))).await;
            }
            probed => probed?,
        }
    }

    exchange.reply(json!({"type": "subscription_started"})).await?;
    // A line that the socket takes in parts must not have another put inside it.
    let writer = &Mutex::new(exchange.connection);
    let relay_events = async {
        let mut present = present.into_iter();
        loop {
            let event = if let Some(event) = present.next() { event } else { matching.next().await? };
            writer.lock().await.send(&subscription_envelope(event)).await?;
        }
    };
    let relay_outputs = outputs.into_iter().map(|mut output| async move {
        while let Some(data) = output.next(exchange).await? {
            writer.lock().await.send(&json!({"event": "pane.output_matched", "data": data})).await?;
        }
        Ok(())
    });
    try_join(relay_events, try_join_all(relay_outputs)).await.map(|((), _)| ())
}

fn subscription(entry: &Value) -> Result<Pattern> {
    let mut pattern = Pattern::new(&entry["type"], entry, &["pane_id", "agent_status"])?;
    if !PANE_SUBSCRIPTIONS.contains(&pattern.kind) {
        pattern.wanted.clear();
    }
    Ok(pattern)
}

fn subscription_envelope(mut event: Value) -> Value {
    let Some(kind) = PANE_SUBSCRIPTIONS.iter().find(|&kind| event["type"] == *kind) else {
        return envelope(event);
    };
    event.as_object_mut().map(|data| data.remove("type"));
    Value::from_iter([("event", kind.replacen('_', ".", 1).into()), ("data", event)])
}

fn envelope(event: Value) -> Value {
    Value::from_iter([("event", event["type"].clone()), ("data", event)])
}

pub async fn wait(exchange: &Exchange<'_>, params: &Value) -> Result<()> {
    let given = &params["match_event"];
    let keys = ["workspace_id", "tab_id", "pane_id", "agent", "agent_status", "label"];
    let limit = match &params["timeout_ms"] {
        Value::Null => Duration::MAX,
        ms => Duration::from_millis(
            ms.as_u64().ok_or_else(|| invalid_request("`timeout_ms` must be a whole number"))?,
        ),
    };
    let mut patterns = vec![Pattern::new(&given["event"], given, &keys)?];
    if !given["pane_id"].is_null() {
        patterns.push(Pattern::new(&"pane_closed".into(), given, &["pane_id"])?);
    }
    let mut matching = Matching::start(exchange, patterns).await?;
    let awaited = async {
        loop {
            for pattern in &mut matching.patterns {
                if let Some(present) = pattern.probe(exchange).await? {
                    return Ok(present);
                }
            }
            // After a gap, or the pane's end, the probes say how things stand.
            let event = matching.next().await?;
            if matching.patterns[0].matches(&event) {
                return Result::<_>::Ok(event);
            }
        }
    };
    let event = tokio::time::timeout(limit, awaited)
        .await
        .map_err(|_| Error::timeout("no such event came in time"))??;
    exchange.reply(json!({"type": "wait_matched", "event": envelope(event)})).await
}
