//! A dialog of labelled fields.

use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;

use super::{Flow, Input, Layer};
use crate::canvas::{Canvas, after, padded, take_rows};
use crate::context::Context;
use crate::press::Press;
use crate::target::Target;
use crate::text;
use crate::theme::Theme;
use crate::widgets::{self, Editor, Hint};

pub struct Field {
    label: &'static str,
    value: Value,
    pub hidden: bool,
}

enum Value {
    Text { editor: Editor, placeholder: String, rows: u16 },
    Choice { options: Vec<String>, chosen: usize },
}

impl Field {
    pub fn text(label: &'static str, text: &str, placeholder: &str) -> Self {
        let value = Value::Text { editor: Editor::with_text(text), placeholder: placeholder.into(), rows: 1 };
        Self { label, value, hidden: false }
    }

    pub fn paragraph(label: &'static str, placeholder: &str) -> Self {
        let value = Value::Text { editor: Editor::multiline(), placeholder: placeholder.into(), rows: 4 };
        Self { label, value, hidden: false }
    }

    pub fn choice(label: &'static str, options: Vec<String>) -> Self {
        Self { label, value: Value::Choice { options, chosen: 0 }, hidden: false }
    }

    /// The trimmed text or the chosen option, unless that is empty.
    pub fn get(&self) -> Option<String> {
        let text = match &self.value {
            Value::Text { editor, .. } => editor.text().trim(),
            Value::Choice { options, chosen } => options.get(*chosen)?,
        };
        (!text.is_empty()).then(|| text.into())
    }

    fn rows(&self) -> u16 {
        if let Value::Text { rows, .. } = self.value { rows } else { 1 }
    }

    fn press(&mut self, press: Press) {
        match (&mut self.value, press) {
            (Value::Text { editor, .. }, _) => _ = editor.press(press),
            (Value::Choice { options, .. }, _) if options.is_empty() => {}
            (Value::Choice { options, chosen }, Press::Left) => {
                *chosen = (*chosen + options.len() - 1) % options.len()
            }
            (Value::Choice { options, chosen }, Press::Right | Press::Char(' ')) => {
                *chosen = (*chosen + 1) % options.len();
            }
            (Value::Choice { options, chosen }, Press::Char(initial)) => {
                let mut later = (1..=options.len()).map(|step| (*chosen + step) % options.len());
                *chosen = later.find(|&index| options[index].starts_with(initial)).unwrap_or(*chosen);
            }
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, theme: &Theme, focused: bool) {
        match &self.value {
            Value::Text { editor, placeholder, .. } => {
                canvas.tint(area, Style::new().bg(theme.field));
                editor.draw(canvas, padded(area, 1), theme, placeholder, focused);
            }
            Value::Choice { options, chosen } => {
                let arrows = if focused { theme.accent } else { theme.faint };
                let option = options.get(*chosen).map_or("none", String::as_str);
                let line = Line::from(vec![" ‹ ".fg(arrows), option.fg(theme.text).bold(), " › ".fg(arrows)]);
                let used = canvas.line(area, line);
                let others = options.iter().cycle().skip(chosen + 1).take(options.len().saturating_sub(1));
                let others: Vec<_> = others.map(String::as_str).collect();
                canvas.line(after(area, used.width + 1), others.join(" · ").fg(theme.faint));
                if focused {
                    canvas.target(Rect { width: used.width.min(3), ..used }, Target::Press(Press::Left));
                }
            }
        }
    }
}

/// The fields and their focus, for a layer that decides what submitting means.
pub struct Form {
    pub title: String,
    pub verb: &'static str,
    pub fields: Vec<Field>,
    pub focus: usize,
    /// Why it was not accepted.
    pub problem: String,
}

impl Form {
    pub fn new(title: &str, verb: &'static str, fields: Vec<Field>) -> Self {
        Self { title: title.into(), verb, fields, focus: 0, problem: String::new() }
    }

    /// `None` when the user submits it. A click outside does not close it, since typing would be lost.
    pub fn input(&mut self, input: Input, cx: &mut Context) -> Option<Flow> {
        let count = self.fields.len();
        let step = |by: usize| {
            let mut others = (1..=count).map(|steps| (self.focus + steps * by) % count);
            others.find(|&index| !self.fields[index].hidden).unwrap_or(self.focus)
        };
        match input {
            Input::Key(Press::Enter, _) => return None,
            Input::Key(press, _) if press.cancels() => return Some(Flow::Close),
            Input::Key(Press::Tab | Press::Down, _) => self.focus = step(1),
            Input::Key(Press::BackTab | Press::Up, _) => self.focus = step(count - 1),
            Input::Key(press, _) => self.fields[self.focus].press(press),
            Input::Paste(text) => {
                if let Value::Text { editor, .. } = &mut self.fields[self.focus].value {
                    cx.paste_into(editor, text);
                }
            }
            Input::Click(&Target::Item(index)) if index < count => {
                self.focus = index;
                if matches!(self.fields[index].value, Value::Choice { .. }) {
                    self.fields[index].press(Press::Right);
                }
            }
            _ => {}
        }
        Some(Flow::Keep)
    }

    pub fn draw(&self, canvas: &mut Canvas, theme: &Theme) {
        let shown = || self.fields.iter().enumerate().filter(|(_, field)| !field.hidden);
        let columns = widgets::dialog_columns(canvas, if self.fields.len() > 1 { 60 } else { 44 });
        let problem_rows = text::wrap(&self.problem, columns).len().min(6) as u16;
        let gap = u16::from(canvas.area().height >= 20);
        let rows = shown().map(|(_, field)| field.rows() + gap).sum::<u16>() + problem_rows;
        let mut foot = vec![Hint::key(Press::Enter, self.verb)];
        foot.extend((self.fields.len() > 1).then(|| Hint::key(Press::Tab, "next")));
        foot.extend((self.fields[self.focus].rows() > 1).then(|| Hint::new("alt+enter", "new line")));
        foot.push(Hint::key(Press::Escape, "cancel"));
        let mut area = widgets::dialog(canvas, theme, &self.title, (columns, rows), &foot);
        let labels = self.fields.iter().map(|field| text::width(field.label)).max().unwrap_or(0);
        for (index, field) in shown() {
            take_rows(&mut area, gap);
            let row = take_rows(&mut area, field.rows());
            let focused = index == self.focus;
            canvas.target(row, Target::Item(index));
            canvas.line(row, field.label.fg(if focused { theme.accent } else { theme.muted }));
            field.draw(canvas, after(row, labels + 2), theme, focused);
        }
        widgets::paragraph(canvas, area, &self.problem, theme.red);
    }
}

type Submit = Box<dyn Fn(&mut Context, &[Field])>;

/// A form that closes when it is submitted.
pub struct Ask {
    form: Form,
    submit: Submit,
}

impl Ask {
    pub fn new(form: Form, submit: impl Fn(&mut Context, &[Field]) + 'static) -> Self {
        Self { form, submit: Box::new(submit) }
    }
}

impl Layer for Ask {
    fn shades(&self) -> bool {
        true
    }

    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        self.form.input(input, cx).unwrap_or_else(|| {
            (self.submit)(cx, &self.form.fields);
            Flow::Close
        })
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        self.form.draw(canvas, &cx.prefs.theme);
    }
}
