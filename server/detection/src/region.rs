//! The parts of a screen that rules can look at.

use std::cell::OnceCell;

use serde::Deserialize;

use crate::Screen;
use crate::input_box::{BoxPlace, BoxShape};
use crate::lines::{Line, above, below, downwards, last_filled, upwards};

pub const DEFAULT_NAME: &str = "whole_recent";

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Region {
    pub name: String,
    part: Part,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Whole,
    Title,
    Progress,
    Bottom(usize),
    BottomFilled(usize),
    TopFilled(usize),
    AfterLastRule,
    BetweenRules,
    AboveRules,
    LineAboveRules,
    AfterLastPrompt,
    BeforeCurrentPrompt,
    WholeWithoutCurrentPrompt,
    CurrentBlockLine,
    FromCurrentBlock,
    InputBox,
    BelowInputBox,
    AboveInputBox(usize),
    InsteadOfInputBox(usize),
}

impl TryFrom<String> for Region {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let part = Part::named(name.trim()).ok_or_else(|| format!("unknown region `{name}`"))?;
        Ok(Self { name, part })
    }
}

impl Part {
    fn named(name: &str) -> Option<Self> {
        if let Some((name, digits)) = name.strip_suffix(')').and_then(|call| call.split_once('(')) {
            let count = digits.parse().ok()?;
            return match name {
                "bottom_lines" => Some(Self::Bottom(count)),
                "bottom_non_empty_lines" => Some(Self::BottomFilled(count)),
                "top_non_empty_lines" if !digits.starts_with(['0', '+']) && count <= 0xffff => {
                    Some(Self::TopFilled(count))
                }
                "above_input_box" => Some(Self::AboveInputBox(count)),
                "instead_of_input_box" => Some(Self::InsteadOfInputBox(count)),
                _ => None,
            };
        }
        Some(match name {
            DEFAULT_NAME => Self::Whole,
            "osc_title" => Self::Title,
            "osc_progress" => Self::Progress,
            "after_last_horizontal_rule" => Self::AfterLastRule,
            "prompt_box_body" => Self::BetweenRules,
            "above_prompt_box" => Self::AboveRules,
            "last_non_empty_above_prompt_box" => Self::LineAboveRules,
            "after_last_prompt_marker" => Self::AfterLastPrompt,
            "before_current_prompt_marker" => Self::BeforeCurrentPrompt,
            "whole_recent_without_current_prompt_marker" => Self::WholeWithoutCurrentPrompt,
            "current_prompt_block_marker" => Self::CurrentBlockLine,
            "after_current_prompt_block_marker" => Self::FromCurrentBlock,
            "input_box" => Self::InputBox,
            "below_input_box" => Self::BelowInputBox,
            _ => return None,
        })
    }
}

impl Region {
    pub fn needs_engine_3(&self) -> bool {
        matches!(self.part, Part::TopFilled(_))
    }
}

/// A screen during one reading. The input box is looked for at most once.
pub struct View<'a> {
    /// Its text ends with the last character that shows.
    pub screen: Screen<'a>,
    shape: Option<&'a BoxShape>,
    place: OnceCell<Option<BoxPlace>>,
}

impl<'a> View<'a> {
    pub fn new(screen: &Screen<'a>, shape: Option<&'a BoxShape>) -> Self {
        Self { screen: Screen { text: screen.text.trim_end(), ..*screen }, shape, place: OnceCell::new() }
    }

    pub fn input_box(&self) -> Option<&BoxPlace> {
        self.place.get_or_init(|| self.shape?.locate(&self.screen)).as_ref()
    }

    /// The region's text; `None` if the region needs an input box, or its absence, and the screen differs.
    pub fn text(&self, region: &Region) -> Option<&'a str> {
        let text = self.screen.text;
        let above_rules = || rules(text).nth(1).map_or(text, |rule| above(text, rule.start));
        Some(match region.part {
            Part::Whole => text,
            Part::Title => self.screen.title,
            Part::Progress => self.screen.progress,
            Part::Bottom(count) => upwards(text).take(count).last().map_or("", |line| &text[line.start..]),
            Part::BottomFilled(count) => last_filled(text, count),
            Part::TopFilled(count) => {
                let last = downwards(text).filter(|line| !line.is_blank()).take(count).last();
                last.map_or("", |line| &text[..line.end()])
            }
            Part::AfterLastRule => rules(text).next().map_or(text, |rule| below(text, rule.end())),
            Part::BetweenRules => match (rules(text).nth(1), rules(text).next()) {
                (Some(top), Some(bottom)) => below(above(text, bottom.start), top.end()),
                _ => "",
            },
            Part::AboveRules => above_rules(),
            Part::LineAboveRules => {
                upwards(above_rules()).find(|line| !line.is_blank()).map_or("", |line| line.text)
            }
            Part::AfterLastPrompt => {
                upwards(text).find(is_prompt).map_or(text, |line| below(text, line.end()))
            }
            Part::BeforeCurrentPrompt => current_prompt(text).map_or(text, |line| above(text, line.start)),
            Part::WholeWithoutCurrentPrompt => current_prompt(text).map_or(text, |_| ""),
            Part::CurrentBlockLine => current_block(text).map_or("", |line| line.text),
            Part::FromCurrentBlock => current_block(text).map_or("", |line| &text[line.start..]),
            Part::InputBox => &text[self.input_box()?.whole.clone()],
            Part::BelowInputBox => below(text, self.input_box()?.whole.end),
            Part::AboveInputBox(count) => last_filled(above(text, self.input_box()?.whole.start), count),
            Part::InsteadOfInputBox(_) if self.input_box().is_some() => return None,
            Part::InsteadOfInputBox(count) => last_filled(text, count),
        })
    }
}

/// The horizontal rules, lowest first.
fn rules(text: &str) -> impl Iterator<Item = Line<'_>> {
    upwards(text).filter(|line| {
        let line = line.text.trim();
        line.starts_with("───") || (!line.is_empty() && line.chars().all(|c| c == '─'))
    })
}

fn is_prompt(line: &Line) -> bool {
    line.text == "›" || line.text.starts_with("› ")
}

fn is_block(line: &Line) -> bool {
    line.text.starts_with(['•', '■', '✗', '✓'])
}

fn current_prompt(text: &str) -> Option<Line<'_>> {
    upwards(text).take_while(|line| !is_block(line)).find(is_prompt)
}

fn current_block(text: &str) -> Option<Line<'_>> {
    upwards(above(text, current_prompt(text)?.start)).find(is_block)
}
