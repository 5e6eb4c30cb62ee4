//! Recognises a list of options with a cursor on one, by its structure and in any program's words.

use herdr_proto::v1 as pb;
use herdr_proto::width::text_width;

use crate::lines::{Line, downwards};

const CURSORS: [char; 9] = ['❯', '›', '>', '→', '▶', '▸', '●', '❭', '➜'];
const FRAME_SIDES: [char; 3] = ['│', '┃', '║'];
const MAX_LINES_BELOW: usize = 8;
const WRAP_SLACK: usize = 6;

pub struct Menu {
    /// Where the first option's line starts.
    pub start: usize,
    pub choices: Vec<pb::DialogChoice>,
}

/// A line, less the frame around it.
struct Item<'a> {
    start: usize,
    has_cursor: bool,
    /// Where `text` starts, in bytes and in columns.
    indent: usize,
    column: usize,
    text: &'a str,
}

impl Menu {
    /// The menu that the text ends in, give or take key hints and a footer.
    pub fn ending(text: &str) -> Option<Self> {
        let items: Vec<_> = downwards(text).map(Item::new).collect();
        Self::awaiting_arrow(&items).or_else(|| Self::of_items(items))
    }

    /// The same for a numbered menu that has no cursor mark. `stands_out` is asked about the byte of
    /// `text` where an option's number starts.
    pub fn highlighted(text: &str, stands_out: impl Fn(usize) -> bool) -> Option<Self> {
        let items = downwards(text).map(Item::new);
        let marked = |item: &Item| item.number().is_some() && stands_out(item.start + item.indent);
        Self::of_items(items.map(|item| Item { has_cursor: marked(&item), ..item }).collect())
    }

    /// Two options with no cursor yet, each behind the arrow key that would put the cursor on it.
    fn awaiting_arrow(items: &[Item]) -> Option<Self> {
        let at = items.iter().rposition(|item| item.has_cursor || item.text.starts_with("↑ "))?;
        let [upper, lower, below @ ..] = &items[at..] else { return None };
        let labels = [upper.text.strip_prefix("↑ ")?, lower.text.strip_prefix("↓ ")?];
        let mut below = below.iter().filter(|item| !item.text.is_empty());
        let is_menu = is_key_hint(below.next()?.text) && below.count() < MAX_LINES_BELOW;
        let choice = |(number, label): (u32, &str)| pb::DialogChoice {
            number,
            label: label.into(),
            ..Default::default()
        };
        is_menu.then(|| Self { start: upper.start, choices: (1..).zip(labels).map(choice).collect() })
    }

    fn of_items(items: Vec<Item>) -> Option<Self> {
        let width = items.iter().map(Item::end_column).max()?;
        // The lowest mark decides, so an input line below a quoted menu hides that menu.
        let cursor = items.iter().rposition(|item| item.has_cursor)?;
        let numbered = items[cursor].number().is_some();
        let options =
            if numbered { numbered_options(&items, cursor) } else { aligned_options(&items, cursor) };
        let (&first, &last) = (options.first()?, options.last()?);
        let choices: Vec<_> = (1..)
            .zip(&options)
            .map(|(number, &at)| pb::DialogChoice {
                number,
                label: label(&items[at..], width),
                selected: at == cursor,
                takes_text: false,
            })
            .collect();
        let below = items[last + 1..].iter().filter(|item| !item.text.is_empty());
        let below = below.skip_while(|item| item.column > items[last].column);
        let is_menu = choices.len() >= 2
            && below.count() <= MAX_LINES_BELOW
            && (numbered || items.iter().any(|item| is_key_hint(item.text)) || is_yes_or_no(&choices));
        is_menu.then_some(Self { start: items[first].start, choices })
    }
}

impl<'a> Item<'a> {
    fn new(line: Line<'a>) -> Self {
        let inner = unframed(line.text);
        // A narrow dialog can squeeze out the space between the mark and a number.
        let is_apart = |c: char| c.is_whitespace() || c.is_ascii_digit();
        let after_cursor =
            inner.strip_prefix(CURSORS).filter(|rest| rest.chars().next().is_none_or(is_apart));
        let text = after_cursor.unwrap_or(inner).trim_start();
        let indent = line.text.find(text).unwrap_or(0);
        let column = text_width(&line.text[..indent]);
        Self { start: line.start, has_cursor: after_cursor.is_some(), indent, column, text }
    }

    fn end_column(&self) -> usize {
        self.column + self.text.chars().count()
    }

    /// The number that the text starts with, and the rest.
    fn number(&self) -> Option<(u32, &'a str)> {
        let (digits, rest) = self.text.trim_prefix('[').split_once(['.', ')', ']'])?;
        Some((digits.parse().ok()?, rest.strip_prefix(' ')?.trim_start()))
    }
}

/// A line without the borders and scroll bars at its ends. Empty if it is only a border.
pub fn unframed(line: &str) -> &str {
    let inner = line.trim_matches(|c: char| c.is_whitespace() || FRAME_SIDES.contains(&c) || c == '█');
    if inner.chars().all(|c| matches!(c, '\u{2500}'..='\u{259f}')) { "" } else { inner }
}

/// The lines that count up to the cursor's number and on from it.
fn numbered_options(items: &[Item], cursor: usize) -> Vec<usize> {
    let column = items[cursor].column;
    let numbered =
        |at: usize| Some((at, items[at].number().filter(|_| items[at].column.abs_diff(column) <= 1)?.0));
    let Some((_, own)) = numbered(cursor) else { return Vec::new() };
    let before = (0..cursor).rev().filter_map(numbered).zip((1..own).rev());
    let after = (cursor + 1..items.len()).filter_map(numbered).zip(own.saturating_add(1)..u32::MAX);
    let in_sequence = |((at, number), expected)| (number == expected).then_some(at);
    let mut options: Vec<usize> = before.map_while(in_sequence).collect();
    options.reverse();
    options.push(cursor);
    options.extend(after.map_while(in_sequence));
    options
}

/// The lines around the cursor whose text starts in the same column.
fn aligned_options(items: &[Item], cursor: usize) -> Vec<usize> {
    let column = items[cursor].column;
    let outside = |item: &Item| item.text.is_empty() || item.column < column || is_key_hint(item.text);
    if outside(&items[cursor]) {
        return Vec::new();
    }
    let first = items[..cursor].iter().rposition(outside).map_or(0, |at| at + 1);
    (first..items.len())
        .take_while(|&at| !outside(&items[at]))
        .filter(|&at| items[at].column == column)
        .collect()
}

/// An option's text, with the lines that continue or describe it.
fn label(items: &[Item], width: usize) -> String {
    let option = &items[0];
    let continues = |item: &&Item| {
        let is_level = item.column == option.column && option.number().is_some() && !is_key_hint(item.text);
        let is_next_option = item.number().is_some() && item.column <= option.column + 1;
        (item.column > option.column || is_level) && !item.text.is_empty() && !is_next_option
    };
    let mut label = option.number().map_or(option.text, |(_, rest)| rest).to_owned();
    for (at, item) in items[1..].iter().take_while(continues).enumerate() {
        // A line that was ended with room to spare was not wrapped.
        let next_word = item.text.split(' ').next().map_or(0, |word| word.chars().count());
        let describes = at == 0 && option.end_column() + next_word + WRAP_SLACK < width;
        label += if describes { ": " } else { " " };
        label += item.text;
    }
    label.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_key_hint(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
    has(&["enter", "↵", "↑↓", "↑/↓"]) && has(&["select", "confirm", "navigate", "choose", "continue"])
}

fn is_yes_or_no(choices: &[pb::DialogChoice]) -> bool {
    let starts_with_one_of = |words: &[&str]| {
        let mut first_words = choices.iter().filter_map(|choice| choice.label.split([' ', ',']).next());
        first_words.any(|first| words.iter().any(|word| first.eq_ignore_ascii_case(word)))
    };
    starts_with_one_of(&["yes", "allow", "approve", "ok"])
        && starts_with_one_of(&["no", "deny", "reject", "cancel"])
}
