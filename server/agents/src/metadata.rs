//! Reported text to show for panes and workspaces. It never affects states, waits or restore.

use std::collections::BTreeMap;

use herdr_proto::text::one_line;
use herdr_proto::{Error, Result, v1 as pb};
use serde::{Deserialize, Serialize};

use crate::{Millis, sooner};

const MAX_VALUE_CHARS: usize = 80;
const MAX_TOKENS_PER_REPORT: usize = 16;
const MAX_TOKENS: usize = 32;
const MAX_SOURCES: usize = 32;
const MAX_TTL: Millis = 86_400_000;
const STATES: [&str; 5] = ["idle", "working", "blocked", "done", "unknown"];

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Value {
    text: String,
    expires: Option<Millis>,
}

impl Value {
    fn new(text: &str, expires: Option<Millis>) -> Option<Self> {
        Some(Self { text: one_line(text, MAX_VALUE_CHARS), expires }).filter(|value| !value.text.is_empty())
    }

    fn is_live(&self, now: Millis) -> bool {
        self.expires.is_none_or(|at| now < at)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Field {
    Title,
    DisplayAgent,
    StateLabel(String),
}

/// One source's value for one field.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Caption {
    source: String,
    field: Field,
    value: Value,
    only_agent: Option<String>,
    only_source: Option<String>,
}

/// The words to show for a pane's agent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Presentation {
    pub title: Option<String>,
    pub display_agent: Option<String>,
    pub state_labels: BTreeMap<String, String>,
}

/// The metadata of one pane or workspace.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    tokens: BTreeMap<String, Value>,
    /// The oldest first.
    captions: Vec<Caption>,
    seqs: BTreeMap<String, u64>,
}

impl Metadata {
    pub fn report_workspace(
        &mut self,
        report: pb::ReportWorkspaceMetadataRequest,
        now: Millis,
    ) -> Result<()> {
        let pb::ReportWorkspaceMetadataRequest { source, tokens, seq, ttl_ms, .. } = report;
        self.report(&pb::ReportPaneMetadataRequest { source, tokens, seq, ttl_ms, ..Default::default() }, now)
    }

    /// Applies a report whole, or not at all. A stale one is ignored.
    pub fn report(&mut self, report: &pb::ReportPaneMetadataRequest, now: Millis) -> Result<()> {
        validate(report)?;
        let source = report.source.trim();
        if self.seqs.get(source).is_some_and(|&last| report.seq.is_some_and(|seq| seq <= last)) {
            return Ok(());
        }
        let expires = report.ttl_ms.map(|ttl| now + ttl);
        let mut next = self.clone();
        next.expire(now);
        next.seqs.extend(report.seq.map(|seq| (source.to_owned(), seq)));
        for (name, text) in &report.tokens {
            next.tokens.remove(name);
            next.tokens.extend(Value::new(text, expires).map(|value| (name.clone(), value)));
        }
        next.captions.retain(|old| {
            let replaced = match &old.field {
                Field::Title => report.clear_title || report.title.is_some(),
                Field::DisplayAgent => report.clear_display_agent || report.display_agent.is_some(),
                Field::StateLabel(state) => {
                    report.clear_state_labels || report.state_labels.contains_key(state)
                }
            };
            !(replaced && old.source == source)
        });
        let fields = (report.title.iter().map(|text| (Field::Title, text)))
            .chain(report.display_agent.iter().map(|text| (Field::DisplayAgent, text)))
            .chain(report.state_labels.iter().map(|(state, text)| (Field::StateLabel(state.clone()), text)));
        next.captions.extend(fields.filter_map(|(field, text)| {
            Some(Caption {
                source: source.to_owned(),
                field,
                value: Value::new(text, expires)?,
                only_agent: report.agent.clone(),
                only_source: report.applies_to_source.clone(),
            })
        }));
        if next.tokens.len() > MAX_TOKENS {
            return Err(Error::refused(
                "metadata_token_limit",
                format!("at most {MAX_TOKENS} tokens are kept"),
            ));
        }
        if next.seqs.len() > MAX_SOURCES {
            let message = format!("at most {MAX_SOURCES} sources may number their metadata reports");
            return Err(Error::refused("metadata_sequence_source_limit", message));
        }
        // The oldest are covered by newer ones, so they are the least missed.
        next.captions.drain(..next.captions.len().saturating_sub(MAX_SOURCES * (2 + STATES.len())));
        *self = next;
        Ok(())
    }

    /// Drops what has expired, and returns when the next value does.
    pub fn expire(&mut self, now: Millis) -> Option<Millis> {
        self.tokens.retain(|_, value| value.is_live(now));
        self.captions.retain(|caption| caption.value.is_live(now));
        let values = self.tokens.values().chain(self.captions.iter().map(|caption| &caption.value));
        values.map(|value| value.expires).fold(None, sooner)
    }

    pub fn tokens<M: FromIterator<(String, String)>>(&self) -> M {
        self.tokens.iter().map(|(name, value)| (name.clone(), value.text.clone())).collect()
    }

    /// The newest words that apply while `agent` is in the pane and `sources` report for it.
    pub fn presentation(&self, agent: Option<&str>, sources: &[&str]) -> Presentation {
        let mut shown = Presentation::default();
        for caption in &self.captions {
            if caption.only_agent.as_deref().is_none_or(|only| Some(only) == agent)
                && caption.only_source.as_deref().is_none_or(|only| sources.contains(&only))
            {
                let text = caption.value.text.clone();
                match &caption.field {
                    Field::Title => shown.title = Some(text),
                    Field::DisplayAgent => shown.display_agent = Some(text),
                    Field::StateLabel(state) => drop(shown.state_labels.insert(state.clone(), text)),
                }
            }
        }
        shown
    }
}

fn is_word(text: &str, max: usize, punctuation: &[u8]) -> bool {
    (1..=max).contains(&text.len())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || punctuation.contains(&b))
}

fn validate(report: &pb::ReportPaneMetadataRequest) -> Result<()> {
    let check = |holds, code, message: &str| if holds { Ok(()) } else { Err(Error::invalid(code, message)) };
    for source in [&report.source].into_iter().chain(&report.applies_to_source) {
        let message =
            "a metadata source is 1 to 80 ASCII letters, digits, colons, dots, underscores and hyphens";
        check(is_word(source.trim(), 80, b":._-"), "invalid_metadata_source", message)?;
    }
    let in_range = report.ttl_ms.is_none_or(|ttl| (1..=MAX_TTL).contains(&ttl));
    check(in_range, "invalid_metadata_ttl", "ttl_ms must be from 1 to 86400000")?;
    let few = report.tokens.len() <= MAX_TOKENS_PER_REPORT;
    check(few, "invalid_metadata_token", "a report may change at most 16 tokens")?;
    let named = report.tokens.keys().all(|name| is_word(name, 32, b"_-"));
    check(
        named,
        "invalid_metadata_token",
        "a token's name is 1 to 32 ASCII letters, digits, underscores and hyphens",
    )?;
    let known = report.state_labels.keys().all(|state| STATES.contains(&state.as_str()));
    check(known, "invalid_state_label", "state labels are for idle, working, blocked, done and unknown")?;
    let fields = [
        (report.title.is_some(), report.clear_title),
        (report.display_agent.is_some(), report.clear_display_agent),
        (!report.state_labels.is_empty(), report.clear_state_labels),
        (!report.tokens.is_empty(), false),
    ];
    check(
        !fields.contains(&(true, true)),
        "invalid_metadata_request",
        "a field cannot be both set and cleared",
    )?;
    check(fields != [(false, false); 4], "invalid_metadata_request", "the report sets and clears nothing")
}

#[cfg(test)]
mod tests {
    use super::*;

    type Request = pb::ReportPaneMetadataRequest;

    fn from(source: &str) -> Request {
        Request { source: source.into(), ..Default::default() }
    }

    fn token(name: &str, text: &str) -> Request {
        Request { tokens: [(name.into(), text.into())].into(), ..from("s") }
    }

    fn title(source: &str, text: &str) -> Request {
        Request { title: Some(text.into()), ..from(source) }
    }

    fn after(reports: impl IntoIterator<Item = Request>) -> Metadata {
        let mut metadata = Metadata::default();
        reports.into_iter().for_each(|report| metadata.report(&report, 0).unwrap());
        metadata
    }

    fn texts(metadata: &Metadata) -> Vec<String> {
        metadata.tokens::<Vec<_>>().into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn each_token_expires_by_itself() {
        let mut metadata =
            after([Request { ttl_ms: Some(50), ..token("a", "brief") }, token("b", " lasting\x1b ")]);
        assert_eq!(metadata.expire(49), Some(50));
        assert_eq!((metadata.expire(50), texts(&metadata)), (None, vec!["lasting".into()]));
    }

    #[test]
    fn an_empty_value_clears_and_a_stale_report_is_ignored() {
        let numbered = |seq, text| Request { seq: Some(seq), ..token("a", text) };
        assert_eq!(
            texts(&after([numbered(2, "new"), numbered(1, "old"), token("b", "x"), token("b", "")])),
            ["new"]
        );
    }

    #[test]
    fn clearing_uncovers_the_older_title_and_guards_hide_one() {
        let guarded = Request { agent: Some("claude".into()), ..title("c", "guarded") };
        let mut metadata = after([title("a", "older"), title("b", "newer"), guarded]);
        assert_eq!(metadata.presentation(Some("claude"), &[]).title.unwrap(), "guarded");
        assert_eq!(metadata.presentation(Some("pi"), &[]).title.unwrap(), "newer");
        metadata.report(&Request { clear_title: true, ..from("b") }, 0).unwrap();
        assert_eq!(metadata.presentation(None, &[]).title.unwrap(), "older");
    }

    #[test]
    fn a_refused_report_leaves_nothing_behind() {
        let mut metadata = after((0..MAX_TOKENS).map(|n| token(&format!("t{n}"), "x")));
        let refusals = [
            (Request { title: Some("x".into()), ..token("extra", "x") }, "metadata_token_limit"),
            (title("bad source", "x"), "invalid_metadata_source"),
            (Request { ttl_ms: Some(0), ..title("s", "x") }, "invalid_metadata_ttl"),
            (token("a b", "x"), "invalid_metadata_token"),
            (Request { clear_title: true, ..title("s", "x") }, "invalid_metadata_request"),
            (from("s"), "invalid_metadata_request"),
        ];
        for (report, code) in refusals {
            assert_eq!(metadata.report(&report, 0).unwrap_err().code, code);
        }
        assert_eq!(
            (texts(&metadata).len(), metadata.presentation(None, &[])),
            (MAX_TOKENS, Presentation::default())
        );
    }
}
