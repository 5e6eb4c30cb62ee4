//! What an agent asked the model, in terms that all four formats share.

use std::io::{self, BufRead, BufReader, Read};

use serde_json::Value;

use super::script::SHELL_TOOLS;
use super::wire::Format;

#[derive(Clone, Debug)]
pub struct ModelRequest {
    pub path: String,
    pub body: Value,
    /// `None` while the reply is under way; `Some(false)` if the agent hung up on it.
    pub answered: Option<bool>,
}

/// A piece of the conversation that did not come from the model.
pub(super) enum Part<'a> {
    UserText(&'a str),
    ToolResult,
}

impl ModelRequest {
    pub(super) fn read(connection: impl Read) -> io::Result<Self> {
        let mut reader = BufReader::new(connection);
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut head)? > 0 {}
        let mut headers = [httparse::EMPTY_HEADER; 96];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head).map_err(io::Error::other)?;
        let length = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
        let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
        let body = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
        Ok(Self { path: parsed.path.unwrap_or_default().to_owned(), body, answered: None })
    }

    /// Every text of the user's in the conversation, oldest first, with whatever the agent added.
    pub fn user_texts(&self) -> Vec<&str> {
        let text = |part| if let Part::UserText(text) = part { Some(text) } else { None };
        self.parts().into_iter().filter_map(text).collect()
    }

    /// Whether one of the user's texts contains this.
    pub fn mentions(&self, text: &str) -> bool {
        self.user_texts().iter().any(|said| said.contains(text))
    }

    pub(super) fn format(&self) -> Option<Format> {
        Format::of_path(&self.path)
    }

    pub(super) fn wants_stream(&self) -> bool {
        self.body["stream"] == true || self.path.contains(":streamGenerateContent")
    }

    /// Side requests can repeat the user's prompt, but offer no shell.
    pub(super) fn is_conversation(&self) -> bool {
        self.wants_stream() && self.tool(SHELL_TOOLS).is_some()
    }

    /// The name and the schema of the first offered tool that has one of these names.
    pub(super) fn tool(&self, names: &[&str]) -> Option<(&str, &Value)> {
        let offered = items(&self.body["tools"]).iter().flat_map(|tool| {
            items(&tool["functionDeclarations"]).iter().chain([tool.get("function").unwrap_or(tool)])
        });
        offered.into_iter().find_map(|tool| {
            let schema =
                ["input_schema", "parameters", "parametersJsonSchema"].iter().find_map(|key| tool.get(key));
            Some((tool["name"].as_str().filter(|name| names.contains(name))?, schema?))
        })
    }

    pub(super) fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        for message in ["messages", "input", "contents"].iter().flat_map(|key| items(&self.body[key])) {
            if message["role"] == "tool" || message["type"] == "function_call_output" {
                parts.push(Part::ToolResult);
            } else if message["role"] == "user" {
                parts.extend(message["content"].as_str().map(Part::UserText));
                for block in items(&message["content"]).iter().chain(items(&message["parts"])) {
                    let is_result = block["type"] == "tool_result" || block.get("functionResponse").is_some();
                    parts.extend(
                        block["text"].as_str().map(Part::UserText).or(is_result.then_some(Part::ToolResult)),
                    );
                }
            }
        }
        parts
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
