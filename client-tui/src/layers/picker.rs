//! A list that narrows as one types, for going somewhere or finding a key.

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::{Deed, Flow, Input, Layer, dismiss};
use crate::canvas::{Canvas, after, padded, take_rows};
use crate::context::Context;
use crate::press::Press;
use crate::target::Target;
use crate::text;
use crate::widgets::{self, Editor, Hint, List};

/// Matching costs the query's length for every item, and no name is this long.
const MAX_QUERY_BYTES: usize = 200;

pub struct Item {
    /// Drawn first, and not searched.
    pub mark: Span<'static>,
    pub label: String,
    pub detail: String,
    pub right: String,
    pub deed: Deed,
}

pub struct Picker {
    title: &'static str,
    verb: &'static str,
    items: Vec<Item>,
    /// The columns that labels are padded to.
    label_width: u16,
    query: Editor,
    /// Indexes of the items that match, best first.
    matches: Vec<usize>,
    list: List,
    matcher: Matcher,
}

impl Picker {
    pub fn new(title: &'static str, verb: &'static str, items: Vec<Item>) -> Self {
        let (query, list, matcher) = Default::default();
        let label_width = items.iter().map(|item| text::width(&item.label)).max().unwrap_or(0).min(32);
        Self { title, verb, matches: (0..items.len()).collect(), items, label_width, query, list, matcher }
    }

    fn filter(&mut self) {
        let query = &self.query.text()[..self.query.text().floor_char_boundary(MAX_QUERY_BYTES)];
        let pattern = Pattern::new(query, CaseMatching::Smart, Normalization::Smart, AtomKind::Fuzzy);
        let mut buffer = Vec::new();
        let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut buffer), &mut self.matcher);
        let scored = self.items.iter().enumerate().filter_map(|(index, item)| {
            let overall = score(&format!("{} {} {}", item.label, item.detail, item.right))?;
            Some((std::cmp::Reverse(overall + score(&item.label).unwrap_or(0)), index))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_unstable();
        self.matches = scored.into_iter().map(|(_, index)| index).collect();
        self.list.chosen = 0;
    }

    fn pick(&self, position: usize, cx: &mut Context) -> Flow {
        let Some(&index) = self.matches.get(position) else { return Flow::Keep };
        (self.items[index].deed)(cx);
        Flow::Close
    }
}

impl Layer for Picker {
    fn shades(&self) -> bool {
        true
    }

    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        match input {
            Input::Key(Press::Enter, _) => return self.pick(self.list.chosen, cx),
            Input::Click(&Target::Item(position)) => return self.pick(position, cx),
            Input::Key(press, _) if self.query.press(press) => self.filter(),
            Input::Key(press, _) | Input::Wheel(press) if self.list.press(press, self.matches.len()) => {}
            Input::Paste(text) => {
                cx.paste_into(&mut self.query, text);
                self.filter();
            }
            _ => return dismiss(input),
        }
        Flow::Keep
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let theme = &cx.prefs.theme;
        let rows = self.items.len().clamp(3, usize::from(canvas.area().height * 3 / 5).max(3)) as u16;
        let foot = [
            Hint::new("↑↓", "choose"),
            Hint::key(Press::Enter, self.verb),
            Hint::key(Press::Escape, "close"),
        ];
        let mut area = widgets::dialog(canvas, theme, self.title, (68, rows + 2), &foot);
        let query = take_rows(&mut area, 1);
        canvas.line(query, " › ".fg(theme.accent));
        let total = canvas.line_right(query, format!(" {} ", self.matches.len()).fg(theme.faint));
        let field = after(Rect { width: query.width - total.width, ..query }, 3);
        self.query.draw(canvas, field, theme, "Type to search", true);
        widgets::rule(canvas, take_rows(&mut area, 1), theme);
        if self.matches.is_empty() {
            canvas.line(after(area, 3), "Nothing matches".fg(theme.faint));
        }
        for (row, position) in area.rows().zip(self.list.window(self.matches.len(), area.height.into())) {
            let item = &self.items[self.matches[position]];
            if position == self.list.chosen {
                widgets::highlight(canvas, row, theme);
            }
            let (label, detail) = (item.label.as_str().fg(theme.text), item.detail.as_str().fg(theme.muted));
            let mut left = Line::from(vec![item.mark.clone(), " ".into(), label]);
            if !item.detail.is_empty() && row.width > 50 {
                left.extend([
                    " ".repeat(usize::from(self.label_width.saturating_sub(text::width(&item.label))) + 2)
                        .into(),
                    detail,
                ]);
            }
            canvas.split_line(padded(row, 1), left, item.right.as_str().fg(theme.subtext).into(), 22);
            canvas.target(row, Target::Item(position));
        }
    }
}
