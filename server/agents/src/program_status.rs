//! The records that programs keep about themselves with OSC 7501.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use herdr_proto::text::one_line;
use serde::{Deserialize, Serialize};

const MAX_RECORDS: usize = 256;
/// The whole sequence may take 4096 bytes, nine of them around the body.
const MAX_BODY_BYTES: usize = 4096 - 9;
const SHOWN_CHARS: usize = 300;
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// In rising order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    Idle,
    Done,
    Error,
    Working,
    Blocked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Empty for the root.
    id: String,
    app: Option<String>,
    pub phase: Phase,
    /// `permission`, `question` or `auth`.
    pub kind: Option<String>,
    pub progress: Option<u8>,
    /// The detail, or else the label.
    pub message: Option<String>,
}

enum Command {
    Set(Record),
    Clear(String),
}

/// A pane's records, the stalest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Records(Vec<Record>);

impl Records {
    /// Takes a report's body, and returns whether it was well formed.
    pub fn apply(&mut self, body: &str) -> bool {
        match parse(body) {
            Some(Command::Set(record)) => {
                self.0.retain(|old| old.id != record.id);
                if self.0.len() == MAX_RECORDS {
                    self.0.remove(0);
                }
                self.0.push(record);
            }
            Some(Command::Clear(id)) => self.0.retain(|record| !is_within(&record.id, &id)),
            None => return false,
        }
        true
    }

    /// The reporter is gone; only its results still hold.
    pub fn keep_results(&mut self) {
        self.0.retain(|record| matches!(record.phase, Phase::Done | Phase::Error));
    }

    /// The record that speaks for the pane. A child that needs the user outranks the root;
    /// other children do not, since a background task can outlast every turn.
    pub fn leading(&self) -> Option<&Record> {
        let rank = |record: &&Record| (record.phase == Phase::Blocked, record.id.is_empty(), record.phase);
        self.0.iter().max_by_key(rank)
    }

    /// The program that the leading record names, itself or through its nearest ancestor.
    pub fn app(&self) -> Option<&str> {
        let id = &self.leading()?.id;
        let named = self.0.iter().filter(|record| record.app.is_some() && is_within(id, &record.id));
        named.max_by_key(|record| record.id.len())?.app.as_deref()
    }
}

fn is_within(id: &str, ancestor: &str) -> bool {
    ancestor.is_empty()
        || id.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn consists_of(text: &str, punctuation: &[u8]) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte))
}

fn is_name(text: &str) -> bool {
    (1..=32).contains(&text.len()) && consists_of(text, b"_.+-")
}

fn parse(body: &str) -> Option<Command> {
    let pairs: Vec<_> = body
        .split(':')
        .filter_map(|pair| pair.split_once('='))
        .map(|(key, value)| (key.trim(), value.trim()))
        .filter(|(key, _)| key.bytes().all(|byte| byte.is_ascii_lowercase()))
        // A malformed id is kept, to fail below: skipping it would aim the report at the root.
        .filter(|&(key, value)| key == "id" || consists_of(value, b"_.,+/=-"))
        .collect();
    let value = |wanted: &str| pairs.iter().rev().find(|(key, _)| *key == wanted).map(|&(_, value)| value);
    let is_id = |id: &str| id.len() <= 128 && id.split('/').count() <= 8 && id.split('/').all(is_name);
    if body.len() > MAX_BODY_BYTES
        || pairs.iter().any(|(key, _)| key.len() > 16)
        || value("app").is_some_and(|app| app.len() > 32)
        || !value("id").is_none_or(is_id)
    {
        return None;
    }
    let id = value("id").unwrap_or_default().to_owned();
    let title = decode(value("title").unwrap_or_default(), 192)?;
    let detail = decode(value("msg").unwrap_or_default(), 2048)?;
    let phase = match value("state")? {
        "idle" => Phase::Idle,
        "working" => Phase::Working,
        "blocked" => Phase::Blocked,
        "done" => Phase::Done,
        "error" => Phase::Error,
        "clear" => return Some(Command::Clear(id)),
        _ => return None,
    };
    Some(Command::Set(Record {
        id,
        app: value("app").filter(|app| is_name(app)).map(str::to_owned),
        phase,
        kind: value("kind")
            .filter(|kind| phase == Phase::Blocked && ["permission", "question", "auth"].contains(kind))
            .map(str::to_owned),
        progress: value("progress")
            .filter(|digits| phase >= Phase::Working && !digits.starts_with('+'))
            .and_then(|digits| digits.parse().ok())
            .filter(|&percent| percent <= 100),
        message: [detail, title].into_iter().find(|text| !text.is_empty()),
    }))
}

fn decode(encoded: &str, max_bytes: usize) -> Option<String> {
    let text = String::from_utf8(BASE64.decode(encoded).ok()?).ok()?;
    (text.len() <= max_bytes && !text.contains(char::is_control)).then(|| one_line(&text, SHOWN_CHARS))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn after(bodies: &[&str]) -> Records {
        let mut records = Records::default();
        for body in bodies {
            records.apply(body);
        }
        records
    }

    fn ids(records: &Records) -> Vec<&str> {
        records.0.iter().map(|record| record.id.as_str()).collect()
    }

    #[test]
    fn a_report_replaces_its_record_whole() {
        let blocked = after(&["state=blocked:kind=auth:msg=SGk:progress=7"]).0.remove(0);
        assert_eq!(blocked.kind.as_deref(), Some("auth"));
        assert_eq!((blocked.message.as_deref(), blocked.progress), (Some("Hi"), Some(7)));
        assert_eq!(after(&["state=working:progress=7", "state=working"]).0[0].progress, None);
    }

    #[test]
    fn junk_is_skipped_and_the_last_duplicate_wins() {
        let record = after(&["state=idle:x:zz=1: state = done :kind=auth:progress=5:app=a,b"]).0.remove(0);
        assert_eq!((record.phase, record.kind, record.progress, record.app), (Phase::Done, None, None, None));
    }

    #[test]
    fn a_faulty_report_changes_nothing() {
        let long_title = format!("state=done:title={}", BASE64.encode("x".repeat(193)));
        let faulty = [
            "state=paused",
            "app=k",
            "state=done:msg=YQpi",
            "state=done:msg=/w",
            "state=clear:id=a//b",
            "state=clear:id=",
            "state=done:id=a b",
            "state=done:id=a/a/a/a/a/a/a/a/a",
            "state=done:abcdefghijklmnopq=1",
            &long_title,
        ];
        for body in faulty {
            assert_eq!(after(&["state=idle", body]).0, after(&["state=idle"]).0, "{body}");
        }
    }

    #[test]
    fn clear_takes_descendants_but_not_namesakes() {
        let records =
            after(&["state=done:id=a", "state=done:id=a/b", "state=done:id=ab", "state=clear:id=a"]);
        assert_eq!(ids(&records), ["ab"]);
    }

    #[test]
    fn only_a_blocked_child_outranks_the_root_and_it_inherits_the_app() {
        let mut records = after(&["state=done:app=k", "state=working:id=a"]);
        assert_eq!(records.leading().unwrap().phase, Phase::Done);
        records.apply("state=blocked:id=a/b");
        assert_eq!((records.leading().unwrap().phase, records.app()), (Phase::Blocked, Some("k")));
    }

    #[test]
    fn results_outlive_their_reporter() {
        let mut records = after(&["state=working", "state=error:id=t"]);
        records.keep_results();
        assert_eq!(ids(&records), ["t"]);
    }

    #[test]
    fn the_stalest_record_is_evicted() {
        let mut records = Records::default();
        for n in (0..MAX_RECORDS).chain([0, MAX_RECORDS]) {
            records.apply(&format!("state=idle:id={n}"));
        }
        assert_eq!((records.0.len(), ids(&records)[0]), (MAX_RECORDS, "2"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7501), ..Default::default() })]

        #[test]
        fn messages_are_always_safe_to_show(text in ".{0,40}", junk in "[a-z=:/ é]{0,20}") {
            let records = after(&[&format!("{junk}:state=done:msg={}", BASE64.encode(text))]);
            for message in records.0.iter().filter_map(|record| record.message.as_ref()) {
                prop_assert!(!message.contains(herdr_proto::text::is_unsafe));
            }
        }
    }
}
