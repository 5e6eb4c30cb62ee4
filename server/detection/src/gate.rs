//! A condition on a screen: the matchers of a rule, and their nesting.

use serde::{Deserialize, Deserializer, de};

use crate::menu::Menu;
use crate::pattern::{MAX_CHARS, Pattern};
use crate::region::{self, Region, View};

const MAX_DEPTH: usize = 8;
const MAX_GATES: usize = 512;
const MAX_MATCHERS: usize = 1024;
const MAX_MATCHERS_IN_GATE: usize = 32;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gate {
    /// Unset for the region of the enclosing gate.
    region: Option<Region>,
    contains: Vec<Phrase>,
    regex: Vec<Pattern>,
    line_regex: Vec<Pattern>,
    menu: bool,
    all: Vec<Gate>,
    any: Vec<Gate>,
    not: Vec<Gate>,
}

/// What a file's gates have used of its limits.
#[derive(Default)]
pub struct Tally {
    gates: usize,
    matchers: usize,
    pub needs_engine_3: bool,
}

impl Gate {
    /// Reads the keys that a table has left over, so that unknown ones are still errors.
    pub fn from_other_keys<'de, D: Deserializer<'de>>(keys: D) -> Result<Self, D::Error> {
        toml::Table::deserialize(keys)?.try_into().map_err(|error| de::Error::custom(error.message()))
    }

    pub fn region_name(&self) -> &str {
        self.region.as_ref().map_or(region::DEFAULT_NAME, |region| &region.name)
    }

    /// The text that this gate sees, inside a gate that sees `outer`.
    pub fn sees<'a>(&self, view: &View<'a>, outer: &'a str) -> Option<&'a str> {
        self.region.as_ref().map_or(Some(outer), |region| view.text(region))
    }

    pub fn matches<'a>(&self, view: &View<'a>, outer: &'a str) -> bool {
        let Some(text) = self.sees(view, outer) else { return false };
        let inner = |gate: &Gate| gate.matches(view, text);
        self.contains.iter().all(|phrase| phrase.occurs_in(text))
            && self.regex.iter().all(|pattern| pattern.matches(text))
            && self.line_regex.iter().all(|pattern| text.lines().any(|line| pattern.matches(line)))
            && self.all.iter().all(inner)
            && (self.any.is_empty() || self.any.iter().any(inner))
            && !self.not.iter().any(inner)
            && (!self.menu || Menu::ending(text).is_some())
    }

    /// Checks the gate of a rule, which must ask for something to be there.
    pub fn check(&self, tally: &mut Tally) -> Result<(), String> {
        self.check_at(0, false, tally)
    }

    /// Checks a gate that only narrows a condition stated elsewhere.
    pub fn check_optional(&self, tally: &mut Tally) -> Result<(), String> {
        if self.asks_for_something() || !self.not.is_empty() { self.check_at(0, true, tally) } else { Ok(()) }
    }

    fn asks_for_something(&self) -> bool {
        self.menu || self.matchers() + self.all.len() + self.any.len() > 0
    }

    fn matchers(&self) -> usize {
        self.contains.len() + self.regex.len() + self.line_regex.len()
    }

    fn check_at(&self, depth: usize, may_only_exclude: bool, tally: &mut Tally) -> Result<(), String> {
        tally.gates += 1;
        tally.matchers += self.matchers();
        tally.needs_engine_3 |= self.region.as_ref().is_some_and(Region::needs_engine_3);
        let longest = self.contains.iter().map(|phrase| phrase.lower.chars().count()).max().unwrap_or(0);
        let limits = [
            (depth, MAX_DEPTH, "levels of nesting"),
            (tally.gates, MAX_GATES, "gates in the file"),
            (tally.matchers, MAX_MATCHERS, "strings and patterns in the file"),
            (self.matchers(), MAX_MATCHERS_IN_GATE, "strings and patterns in one gate"),
            (longest, MAX_CHARS, "characters in a string"),
        ];
        if let Some((_, limit, what)) = limits.iter().find(|(count, limit, _)| count > limit) {
            return Err(format!("more than {limit} {what}"));
        }
        if !self.asks_for_something() && (!may_only_exclude || self.not.is_empty()) {
            return Err("a gate needs one of contains, regex, line_regex, menu, all and any".into());
        }
        self.regex.iter().chain(&self.line_regex).try_for_each(Pattern::check)?;
        self.all.iter().chain(&self.any).try_for_each(|gate| gate.check_at(depth + 1, false, tally))?;
        self.not.iter().try_for_each(|gate| gate.check_at(depth + 1, true, tally))
    }
}

/// Text to find, in any case.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
struct Phrase {
    lower: String,
    /// Folding a screen's ASCII letters is many times cheaper than folding all of them.
    only_ascii_letters: bool,
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        let only_ascii_letters = text.chars().all(|c| c.is_ascii() || !c.is_alphabetic());
        Self { lower: text.to_lowercase(), only_ascii_letters }
    }
}

impl Phrase {
    fn occurs_in(&self, text: &str) -> bool {
        let text = if self.only_ascii_letters { text.to_ascii_lowercase() } else { text.to_lowercase() };
        text.contains(&self.lower)
    }
}
