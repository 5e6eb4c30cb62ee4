//! Reads the question and the choices of a dialog.

use herdr_proto::v1 as pb;
use serde::Deserialize;

use crate::lines::{Line, above, last_filled, upwards};
use crate::menu::{Menu, unframed};
use crate::pattern::Pattern;
use crate::{Screen, rgb};

const MAX_QUESTION_LINES: usize = 40;
const BUTTON_LINES: usize = 6;
const MAX_PANEL_MARGIN_BYTES: usize = 8;

/// What a blocked agent asks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialog {
    /// With the lines that say what it is about.
    pub question: String,
    /// Empty if there is no menu to read.
    pub choices: Vec<pb::DialogChoice>,
    side_by_side: bool,
}

impl Dialog {
    /// Reads the menu or the yes-or-no question that any program's screen ends in.
    pub fn of_any_program(screen: &Screen) -> Option<Self> {
        looks_like_dialog(screen).then(|| DialogShape::default().read(screen))
    }

    /// The names of the keys that move the cursor to a choice. Enter then picks it, but only send that
    /// once the screen shows the choice selected: some agents drop keys that come in one write.
    pub fn keys_to_select(&self, number: u32) -> Option<Vec<&'static str>> {
        let to = self.choices.iter().position(|choice| choice.number == number)?;
        let keys = if self.side_by_side { ["left", "right"] } else { ["up", "down"] };
        match self.choices.iter().position(|choice| choice.selected) {
            Some(from) => Some(vec![keys[usize::from(to > from)]; to.abs_diff(from)]),
            None if self.side_by_side => None,
            // The only menu without a cursor is a pair that has an arrow key each.
            None => Some(vec![keys.get(to)?]),
        }
    }
}

/// Whether the screen ends in a menu or a yes-or-no question, whatever the program.
pub fn looks_like_dialog(screen: &Screen) -> bool {
    let last = last_filled(screen.text, 1).to_ascii_lowercase();
    let last = unframed(&last).trim_end_matches([' ', ':', '?', '>']);
    ["[y/n]", "(y/n)", "[yes/no]", "(yes/no)"].iter().any(|ending| last.ends_with(ending))
        || Menu::ending(screen.text).is_some()
}

/// How a choice takes the user's own words. Enter then submits them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextEntry {
    /// As soon as it is selected.
    InPlace,
    /// In a field that Enter opens.
    AfterEnter,
}

/// The `[dialog]` table of a rule file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DialogShape {
    top: Option<Pattern>,
    buttons: Option<Pattern>,
    #[serde(default)]
    highlighted: bool,
    #[serde(default)]
    panel: bool,
    free_text: Option<Pattern>,
    #[serde(default)]
    enter_opens_text: bool,
    needs_move: Option<Pattern>,
}

impl DialogShape {
    pub fn check(&self) -> Result<(), String> {
        [&self.top, &self.buttons, &self.free_text, &self.needs_move]
            .into_iter()
            .flatten()
            .try_for_each(Pattern::check)
    }

    pub fn text_entry(&self, label: &str) -> Option<TextEntry> {
        let entry = if self.enter_opens_text { TextEntry::AfterEnter } else { TextEntry::InPlace };
        self.free_text.as_ref()?.matches(label).then_some(entry)
    }

    pub fn needs_move(&self, label: &str) -> bool {
        self.needs_move.as_ref().is_some_and(|pattern| pattern.matches(label))
    }

    pub fn read(&self, screen: &Screen) -> Dialog {
        let clipped = self.panel.then(|| without_side_panels(screen));
        let screen = &Screen { text: clipped.as_deref().unwrap_or(screen.text), ..*screen };
        let buttons = self.read_buttons(screen);
        let side_by_side = buttons.is_some();
        let (before, choices) = match buttons.or_else(|| self.read_menu(screen)) {
            Some(menu) => (above(screen.text, menu.start), menu.choices),
            None => (screen.text, Vec::new()),
        };
        Dialog { question: self.question(before), choices, side_by_side }
    }

    fn read_menu(&self, screen: &Screen) -> Option<Menu> {
        if !self.highlighted {
            return Menu::ending(screen.text);
        }
        Menu::highlighted(screen.text, |at| {
            let before = screen.text.floor_char_boundary(at.saturating_sub(1));
            background(screen, at) != background(screen, before)
        })
    }

    /// From the dialog's top to the end of `text`, or else the last paragraph.
    fn question(&self, text: &str) -> String {
        let nearby: Vec<Line> = upwards(text).take(MAX_QUESTION_LINES).collect();
        let upward = nearby.iter().map(|line| unframed(line.text));
        let mut lines: Vec<&str> =
            match self.top.as_ref().and_then(|top| nearby.iter().position(|line| top.matches(line.text))) {
                Some(top) => upward.take(top + 1).filter(|line| !line.is_empty()).collect(),
                None => {
                    upward.skip_while(|line| line.is_empty()).take_while(|line| !line.is_empty()).collect()
                }
            };
        lines.reverse();
        lines.join("\n")
    }

    /// Choices in one row, where only the background shows which is selected.
    fn read_buttons(&self, screen: &Screen) -> Option<Menu> {
        let pattern = self.buttons.as_ref()?;
        let (line, row) = upwards(screen.text).take(BUTTON_LINES).find_map(|line| {
            let found = pattern.captures(line.text)?;
            Some((line, found.get(1).unwrap_or(found.get_match())))
        })?;
        let background = |at: usize| background(screen, line.start + at);
        let behind = background(row.start() + row.as_str().find("  ")? + 1);
        let mut at = row.start();
        let mut buttons = Vec::new();
        for piece in row.as_str().split("  ") {
            let label = piece.trim_start();
            if !label.is_empty() {
                buttons.push((label, contrast(background(at + piece.len() - label.len()), behind)));
            }
            at += piece.len() + 2;
        }
        let strongest = buttons.iter().map(|&(_, contrast)| contrast).max().filter(|&most| most > 0);
        let choices = (1..).zip(buttons).map(|(number, (label, contrast))| pb::DialogChoice {
            number,
            label: label.trim_end().to_owned(),
            selected: Some(contrast) == strongest,
            takes_text: false,
        });
        Some(Menu { start: line.start, choices: choices.collect() })
    }
}

/// Ends each line where the panel at its left ends, which is where the row's first background resumes.
fn without_side_panels(screen: &Screen) -> String {
    let panel_end = |row: &pb::Row| {
        let runs = row.runs.iter().scan(0, |end, run| {
            let start = std::mem::replace(end, *end + run.text.len());
            Some((start, run.style.as_ref().map_or(0, |style| style.background)))
        });
        let (_, outside) = runs.clone().next()?;
        let mut rest = runs.skip_while(|&(_, background)| background == outside);
        rest.next().filter(|&(start, _)| start <= MAX_PANEL_MARGIN_BYTES)?;
        rest.find(|&(_, background)| background == outside).map(|(start, _)| start)
    };
    let lines = screen.text.split('\n').enumerate().map(|(row, line)| {
        screen.rows.get(row).and_then(panel_end).and_then(|end| line.get(..end)).unwrap_or(line)
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn background(screen: &Screen, offset: usize) -> u32 {
    screen.style_at(offset).map_or(0, |style| style.background)
}

fn contrast(one: u32, other: u32) -> u32 {
    match (rgb(one), rgb(other)) {
        (Some(one), Some(other)) => one.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(b))).sum(),
        _ if one == other => 0,
        _ => u32::MAX,
    }
}
