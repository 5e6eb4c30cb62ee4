//! Finds the box that an agent takes prompts in, and reads the draft in it.

use std::ops::Range;

use herdr_proto::v1 as pb;
use herdr_proto::width::{clusters, text_width};
use serde::Deserialize;

use crate::gate::{Gate, Tally};
use crate::lines::{Line, downwards, upwards};
use crate::pattern::Pattern;
use crate::region::View;
use crate::{Screen, rgb};

/// What an agent's input box holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputBox {
    /// The draft as drawn, a line a row. Empty if the box shows only a hint or a suggestion.
    pub text: String,
    /// Whether the draft has the label that the agent shows in place of a long paste.
    pub pasted_placeholder: bool,
}

/// The `[input_box]` table of a rule file.
#[derive(Clone, Debug, Deserialize)]
pub struct BoxShape {
    top: Option<Pattern>,
    prompt: Option<Pattern>,
    margin: Option<Pattern>,
    bottom: Pattern,
    footer_lines: usize,
    #[serde(default)]
    ends_with_status: bool,
    placeholder: Option<Pattern>,
    pasted: Option<Pattern>,
    /// Sees the box and all below it.
    #[serde(flatten, deserialize_with = "Gate::from_other_keys")]
    gate: Gate,
}

/// Where the box lies in the screen's text.
pub struct BoxPlace {
    /// With its borders.
    pub whole: Range<usize>,
    /// The lines between them, with the last one's newline.
    inside: Range<usize>,
}

impl BoxShape {
    pub fn check(&self, tally: &mut Tally) -> Result<(), String> {
        if self.top.is_none() && self.prompt.is_none() && self.margin.is_none() {
            return Err("needs one of top, prompt and margin".into());
        }
        let optional = [&self.top, &self.prompt, &self.margin, &self.placeholder, &self.pasted];
        optional.into_iter().flatten().chain([&self.bottom]).try_for_each(Pattern::check)?;
        self.gate.check_optional(tally)
    }

    /// Only the lowest candidate counts: anything above it is transcript.
    pub fn locate(&self, screen: &Screen) -> Option<BoxPlace> {
        let mut lines = upwards(screen.text);
        let mut footer = 0;
        let bottom = loop {
            let line = lines.next().filter(|_| footer <= self.footer_lines)?;
            if self.bottom.matches(line.text) {
                break line;
            }
            footer += usize::from(!line.is_blank());
        };
        let in_margin = |line: &Line| self.margin.as_ref().is_none_or(|margin| margin.matches(line.text));
        let first = match (&self.prompt, &self.top) {
            (Some(prompt), _) => {
                let first = lines.find(|line| prompt.matches(line.text) || !in_margin(line))?;
                prompt.matches(first.text).then_some(first)?
            }
            (None, top) => {
                let is_top = |line: &Line| top.as_ref().is_some_and(|top| top.matches(line.text));
                lines.take_while(|line| !is_top(line) && in_margin(line)).last()?
            }
        };
        let start = match &self.top {
            Some(top) => {
                upwards(&screen.text[..first.start]).next().filter(|line| top.matches(line.text))?.start
            }
            None => first.start,
        };
        let place = BoxPlace { whole: start..bottom.end(), inside: first.start..bottom.start };
        self.gate.matches(&View::new(screen, None), &screen.text[start..]).then_some(place)
    }

    pub fn read(&self, screen: &Screen, place: &BoxPlace) -> InputBox {
        let spans = self.text_spans(screen.text, place);
        let rows: Vec<&str> = spans.iter().map(|span| &screen.text[span.clone()]).collect();
        let text = rows.join("\n").trim().to_owned();
        // A narrow pane can wrap either label, at a space or inside a word.
        let shows = |label: &Option<Pattern>| {
            let unwrapped =
                [" ", ""].map(|gap| rows.iter().map(|row| row.trim()).collect::<Vec<_>>().join(gap));
            label.as_ref().is_some_and(|label| unwrapped.iter().any(|text| label.matches(text.trim())))
        };
        let pasted_placeholder = shows(&self.pasted);
        if !pasted_placeholder && (shows(&self.placeholder) || is_suggestion(screen, &spans)) {
            return InputBox::default();
        }
        InputBox { text, pasted_placeholder }
    }

    /// Each row's text, less the prompt, the frame and whatever is drawn beside the box.
    fn text_spans(&self, text: &str, place: &BoxPlace) -> Vec<Range<usize>> {
        let border = &text[place.inside.end..place.whole.end];
        let columns =
            self.bottom.find(border).map_or(0, |found| text_width(border[..found.end()].trim_end()));
        let mut spans = Vec::new();
        for line in downwards(&text[place.inside.clone()]) {
            let prefix = self.prompt.as_ref().filter(|_| spans.is_empty()).or(self.margin.as_ref());
            let from = prefix.and_then(|prefix| prefix.find(line.text)).map_or(0, |found| found.end());
            let shown = if columns > 0 { clip(line.text, columns) } else { line.text };
            let shown = if border.contains('╯') { shown.trim_suffix('│') } else { shown };
            let start = place.inside.start + line.start;
            spans.push(start + from..start + shown.trim_end().len().max(from));
        }
        if self.ends_with_status {
            spans.truncate(spans.iter().rposition(Range::is_empty).unwrap_or(0));
        }
        spans
    }
}

fn clip(line: &str, columns: usize) -> &str {
    let mut used = 0;
    let fitting = clusters(line).take_while(|(_, width)| {
        used += width;
        used <= columns
    });
    &line[..fitting.map(|(cluster, _)| cluster.len()).sum()]
}

/// Whether all the text is drawn as a hint. Grey can also be a theme's ordinary text, so it counts
/// only with the cursor in front of it.
fn is_suggestion(screen: &Screen, spans: &[Range<usize>]) -> bool {
    let mut offsets = spans.iter().flat_map(|span| {
        let letters = screen.text[span.clone()].char_indices().filter(|(_, c)| !c.is_whitespace());
        letters.map(|(at, _)| span.start + at)
    });
    let Some(first) = offsets.next() else { return false };
    let (row, before) = screen.position(first);
    let column = text_width(&screen.text[first - before..first]);
    let cursor_in_front = screen.cursor.is_some_and(|at| at.row as usize == row && at.col as usize <= column);
    let is_faint = |offset| screen.style_at(offset).is_some_and(|s| s.dim || (cursor_in_front && is_grey(s)));
    let mut rest = offsets.peekable();
    // An agent that draws its own cursor inverts the first letter.
    let under_cursor = rest.peek().is_some() && screen.style_at(first).is_some_and(|style| style.inverse);
    (under_cursor || is_faint(first)) && rest.all(is_faint)
}

fn is_grey(style: &pb::Style) -> bool {
    match rgb(style.foreground) {
        Some(mut channels) => {
            channels.sort_unstable();
            channels[0] >= 0x58 && channels[2] <= 0xb8 && channels[2] - channels[0] <= 0x28
        }
        None => matches!(style.foreground.to_be_bytes(), [1, 0, 0, 8 | 240..=249]),
    }
}
