//! The `pane.output_matched` subscription: it fires when a pane's text goes from not matching to matching.

use herdr_proto::json::{self, Replies, invalid_request};
use herdr_proto::v1::{self as pb, output_match::Kind};
use herdr_proto::{Error, Result, schema};
use regex::Regex;
use serde_json::{Value, json};

use super::Exchange;

pub struct OutputMatch {
    pattern: Regex,
    /// The request that reads the text.
    read: Value,
    /// A frame comes when the text has changed, and one at the start.
    frames: Replies,
    matched: bool,
}

impl OutputMatch {
    pub async fn start(exchange: &Exchange<'_>, entry: &Value) -> Result<Self> {
        let request: pb::WaitForOutputRequest = json::parse(&schema::WAIT_FOR_OUTPUT_REQUEST, entry)?;
        let pattern = match request.r#match.as_ref().and_then(|test| test.kind.as_ref()) {
            Some(Kind::Substring(text)) => Regex::new(&regex::escape(text)),
            Some(Kind::Regex(pattern)) => Regex::new(pattern),
            None => return Err(invalid_request("`match` must be given")),
        };
        let source = match request.source() {
            pb::ReadSource::Unspecified | pb::ReadSource::Recent => "recent_unwrapped".into(),
            _ => entry["source"].clone(),
        };
        Ok(Self {
            pattern: pattern.map_err(|error| Error::invalid("invalid_regex", error))?,
            read: json!({"pane_id": request.pane_id, "source": source, "lines": request.lines}),
            frames: exchange.start(&schema::WATCH_SCREEN, entry).await?,
            matched: false,
        })
    }

    /// The data of the next event; `None` once the pane has closed.
    pub async fn next(&mut self, exchange: &Exchange<'_>) -> Result<Option<Value>> {
        match self.next_match(exchange).await {
            Err(error) if error.code == "pane_not_found" || error.code == "pane_closed" => Ok(None),
            outcome => outcome,
        }
    }

    async fn next_match(&mut self, exchange: &Exchange<'_>) -> Result<Option<Value>> {
        while self.frames.skip().await? {
            let read = exchange.call(&schema::READ_PANE, &self.read).await?["read"].take();
            let line =
                read["text"].as_str().unwrap_or_default().lines().find(|line| self.pattern.is_match(line));
            if !std::mem::replace(&mut self.matched, line.is_some()) && self.matched {
                return Ok(Some(json!({"pane_id": read["pane_id"], "matched_line": line, "read": read})));
            }
        }
        Ok(None)
    }
}
