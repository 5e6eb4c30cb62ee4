//! A regular expression that is compiled when it is first needed.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use serde::Deserialize;

pub const MAX_CHARS: usize = 512;
const MAX_COMPILED_BYTES: usize = 2 << 20;

/// Most patterns of a file belong to screens that never come up, and a compiled one takes tens of
/// kilobytes.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    source: String,
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl Pattern {
    /// Files are checked before use, so a pattern that does not compile never gets to match.
    pub fn check(&self) -> Result<(), String> {
        if self.source.chars().count() > MAX_CHARS {
            return Err(format!("a pattern is longer than {MAX_CHARS} characters"));
        }
        self.regex().map(drop).map_err(|error| format!("bad pattern `{}`: {error}", self.source))
    }

    pub fn matches(&self, text: &str) -> bool {
        self.regex().is_ok_and(|regex| regex.is_match(text))
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<regex::Match<'t>> {
        self.regex().ok()?.find(text)
    }

    pub fn captures<'t>(&self, text: &'t str) -> Option<regex::Captures<'t>> {
        self.regex().ok()?.captures(text)
    }

    fn regex(&self) -> Result<&Regex, &regex::Error> {
        let compile = || RegexBuilder::new(&self.source).size_limit(MAX_COMPILED_BYTES).build();
        self.compiled.get_or_init(compile).as_ref()
    }
}
