//! Editors that splice text, so that whatever they do not change stays byte for byte.

use std::fmt::Display;
use std::ops::Range;

pub mod json;
pub mod toml;
pub mod yaml;

/// What is wrong with a file, and where.
#[derive(Debug, PartialEq)]
pub struct Flaw {
    pub line: usize,
    pub cause: String,
}

impl Flaw {
    fn at(text: &str, offset: usize, cause: impl Display) -> Self {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { line, cause: cause.to_string() }
    }
}

/// A range of the text, and what takes its place.
type Splice = (Range<usize>, String);

fn insertion(at: usize, text: impl Into<String>) -> Splice {
    (at..at, text.into())
}

fn cut(range: Range<usize>) -> Splice {
    (range, String::new())
}

/// Cuts may overlap. Insertions at one place keep their order.
fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| range.start);
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in splices {
        result += &text[copied..range.start.max(copied)];
        result += &replacement;
        copied = copied.max(range.end);
    }
    result + &text[copied..]
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the line's newline is, or the end of the text.
fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// The white space that opens the line that holds `offset`.
fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
