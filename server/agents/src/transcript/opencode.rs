//! OpenCode's database, which all of a user's sessions share.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, Result};
use serde_json::Value;

use super::Exchange;
use super::formats::{Entry, exchange, items, text};

fn open(database: &Path) -> Result<Connection> {
    Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn json(text: String) -> Value {
    serde_json::from_str(&text).unwrap_or_default()
}

/// The root sessions of a directory that changed at or after `since`.
pub fn sessions(database: &Path, directory: &Path, since: i64) -> Result<Vec<String>> {
    let query = "SELECT id FROM session WHERE directory = ?1 AND parent_id IS NULL AND time_updated >= ?2";
    open(database)?
        .prepare(query)?
        .query_map((directory.to_string_lossy(), since), |row| row.get(0))?
        .collect()
}

pub fn last_exchange(database: &Path, session: &str) -> Result<Exchange> {
    let connection = open(database)?;
    // A database can have both layouts' tables; the session continues in one of them.
    let layouts = [version_1(&connection, session), version_2(&connection, session)];
    Ok(layouts
        .into_iter()
        .flatten()
        .max_by_key(|found| (found.asked_at, found.reply.is_some()))
        .unwrap_or_default())
}

fn entry(role: &str, message: &Value, parts: &Value) -> Option<Entry> {
    let is_cut = message["finish"] == "tool-calls" || !message["error"].is_null();
    match role {
        "user" => Some(Entry::Prompt(text(parts), message["time"]["created"].as_i64())),
        "assistant" if is_cut || items(parts).any(|part| part["type"] == "tool") => Some(Entry::Unfinished),
        "assistant" if message["time"].is_object() && message["time"]["completed"].is_null() => {
            Some(Entry::Unfinished)
        }
        "assistant" => Some(Entry::Answer(text(parts))),
        _ => None,
    }
}

fn version_1(connection: &Connection, session: &str) -> Result<Exchange> {
    let mut messages = connection
        .prepare("SELECT id, data FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC")?;
    let mut parts = connection.prepare("SELECT data FROM part WHERE message_id = ?1 ORDER BY id")?;
    let rows = messages.query_map([session], |row| Ok((row.get::<_, String>(0)?, json(row.get(1)?))))?;
    Ok(exchange(rows.map_while(Result::ok).filter_map(|(id, message)| {
        let parts = parts.query_map([id], |row| row.get(0).map(json)).ok()?.map_while(Result::ok);
        entry(message["role"].as_str()?, &message, &parts.filter(|part| part["synthetic"] != true).collect())
    })))
}

fn version_2(connection: &Connection, session: &str) -> Result<Exchange> {
    let mut messages = connection
        .prepare("SELECT type, data FROM session_message WHERE session_id = ?1 ORDER BY seq DESC")?;
    let rows = messages.query_map([session], |row| Ok((row.get::<_, String>(0)?, json(row.get(1)?))))?;
    Ok(exchange(rows.map_while(Result::ok).filter_map(|(role, message)| {
        entry(&role, &message, message.get("content").unwrap_or(&message["text"]))
    })))
}
