//! Each agent's records, as an exchange. Unknown records are skipped.

use std::collections::HashMap;

use serde_json::Value;

use super::Exchange;

pub fn reader(kind: &str) -> Option<fn(&[Value]) -> Exchange> {
    Some(match kind {
        "claude" => claude,
        "codex" => codex,
        "pi" => pi,
        "gemini" => gemini,
        "qwen" => qwen,
        _ => return None,
    })
}

/// What a record means for the exchange.
pub enum Entry {
    Prompt(String, Option<i64>),
    Answer(String),
    /// A tool call or an error: what came before it was not the last word.
    Unfinished,
}

pub fn exchange(newest_first: impl Iterator<Item = Entry>) -> Exchange {
    let mut last_word = None;
    let mut found = Exchange::default();
    for entry in newest_first {
        match entry {
            Entry::Prompt(text, at) => {
                (found.prompt, found.asked_at) = (Some(text), at);
                break;
            }
            Entry::Answer(text) if text.is_empty() => {}
            Entry::Answer(text) => _ = last_word.get_or_insert(Some(text)),
            Entry::Unfinished => _ = last_word.get_or_insert(None),
        }
    }
    found.reply = last_word.flatten();
    found
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Content that is a string, or a list of parts of which the spoken ones count.
pub fn text(content: &Value) -> String {
    let spoken = |part: &&Value| {
        part["thought"] != true && part["type"].as_str().is_none_or(|kind| kind.ends_with("text"))
    };
    match content.as_str() {
        Some(text) => text.to_owned(),
        None => items(content).filter(spoken).filter_map(|part| part["text"].as_str()).collect(),
    }
}

/// `None` for a user record without words, which carries a tool's result.
fn prompt(record: &Value, content: &Value) -> Option<Entry> {
    let at = record["timestamp"].as_str().and_then(|time| time.parse::<jiff::Timestamp>().ok());
    Some(text(content))
        .filter(|text| !text.is_empty())
        .map(|text| Entry::Prompt(text, at.map(|at| at.as_millisecond())))
}

/// The newest record and its ancestors, since a tree also holds abandoned branches.
fn branch<'a>(records: &'a [Value], id: &str, parent: &'a str) -> impl Iterator<Item = &'a Value> {
    let main = || records.iter().filter(|record| record["isSidechain"] != true);
    let by_id: HashMap<_, _> = main().filter_map(|record| Some((record[id].as_str()?, record))).collect();
    let newest = main().rfind(|record| record[id].is_string());
    std::iter::successors(newest, move |record| by_id.get(record[parent].as_str()?).copied())
        .take(records.len())
}

fn claude(records: &[Value]) -> Exchange {
    let is_spoken =
        |record: &&Value| ["isSidechain", "isMeta", "isCompactSummary"].iter().all(|key| record[key] != true);
    let spoken: Vec<_> =
        records.iter().filter(is_spoken).filter(|record| record["message"].is_object()).collect();
    // One answer is written as a line for each of its blocks.
    let same_message =
        |a: &&Value, b: &&Value| a["message"]["id"].is_string() && a["message"]["id"] == b["message"]["id"];
    exchange(spoken.chunk_by(same_message).rev().filter_map(|lines| {
        let contents = || lines.iter().map(|line| &line["message"]["content"]);
        let calls_tool = contents().flat_map(items).any(|block| block["type"] == "tool_use");
        match lines[0]["type"].as_str()? {
            "user" => prompt(lines[0], &lines[0]["message"]["content"]),
            "assistant" if calls_tool || lines[0]["isApiErrorMessage"] == true => Some(Entry::Unfinished),
            "assistant" => Some(Entry::Answer(contents().map(text).collect())),
            _ => None,
        }
    }))
}

fn codex(records: &[Value]) -> Exchange {
    exchange(records.iter().rev().filter_map(|record| {
        let payload = &record["payload"];
        match (record["type"].as_str()?, payload["type"].as_str()?) {
            ("event_msg", "task_complete" | "turn_complete") => Some(
                payload["last_agent_message"]
                    .as_str()
                    .map_or(Entry::Unfinished, |text| Entry::Answer(text.into())),
            ),
            ("event_msg", "task_started" | "turn_started" | "turn_aborted") => Some(Entry::Unfinished),
            ("event_msg", "user_message") => prompt(record, &payload["message"]),
            ("response_item", "message") if payload["role"] == "user" => prompt(record, &payload["content"]),
            _ => None,
        }
    }))
}

fn pi(records: &[Value]) -> Exchange {
    exchange(branch(records, "id", "parentId").filter_map(|record| {
        let message = &record["message"];
        match (message["role"].as_str()?, message["stopReason"].as_str()) {
            ("user", _) => prompt(record, &message["content"]),
            ("assistant", Some("toolUse" | "error" | "aborted")) => Some(Entry::Unfinished),
            ("assistant", _) => Some(Entry::Answer(text(&message["content"]))),
            _ => None,
        }
    }))
}

fn gemini(records: &[Value]) -> Exchange {
    let mut messages: Vec<&Value> = Vec::new();
    let mut places = HashMap::new();
    for record in records {
        let listed = [&record["$set"]["messages"], &record["messages"]].into_iter().find_map(Value::as_array);
        if listed.is_some() {
            messages.clear();
        }
        let place_of = |id: &Value, messages: &[&Value], places: &HashMap<&str, usize>| {
            places
                .get(id.as_str()?)
                .copied()
                .filter(|&at| messages.get(at).is_some_and(|old| old["id"] == *id))
        };
        if record["$rewindTo"].is_string() {
            messages.truncate(place_of(&record["$rewindTo"], &messages, &places).unwrap_or(0));
        }
        for message in listed.map_or(std::slice::from_ref(record), Vec::as_slice) {
            match (message["id"].as_str(), place_of(&message["id"], &messages, &places)) {
                (_, Some(at)) => messages[at] = message,
                (Some(id), None) => {
                    places.insert(id, messages.len());
                    messages.push(message);
                }
                (None, None) => {}
            }
        }
    }
    exchange(messages.into_iter().rev().filter_map(|message| match message["type"].as_str()? {
        "user" => prompt(message, &message["content"]),
        "gemini" if items(&message["toolCalls"]).next().is_some() => Some(Entry::Unfinished),
        "gemini" => Some(Entry::Answer(text(&message["content"]))),
        _ => None,
    }))
}

fn qwen(records: &[Value]) -> Exchange {
    exchange(branch(records, "uuid", "parentUuid").filter_map(|record| {
        let parts = &record["message"]["parts"];
        match record["type"].as_str()? {
            "user" => prompt(record, parts),
            "assistant" if items(parts).any(|part| part["functionCall"].is_object()) => {
                Some(Entry::Unfinished)
            }
            "assistant" => Some(Entry::Answer(text(parts))),
            _ => None,
        }
    }))
}
