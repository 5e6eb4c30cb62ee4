//! The first-run screen, which teaches five keys.

use herdr_sdk::config::Action;
use ratatui::style::Stylize;

use super::settings::Settings;
use super::{Flow, Input, Layer};
use crate::canvas::{Canvas, take_rows};
use crate::context::Context;
use crate::press::Press;
use crate::widgets::{self, Hint};
use crate::{prefs, text};

const LESSONS: [(Action, &str); 5] = [
    (Action::NewAgent, "start an agent"),
    (Action::Inbox, "answer those that wait"),
    (Action::SplitVertical, "split the pane"),
    (Action::Detach, "leave; all keeps running"),
    (Action::Help, "find every other key"),
];

pub struct Welcome;

impl Layer for Welcome {
    fn shades(&self) -> bool {
        true
    }

    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        let flow = match input {
            Input::Key(_, key) if cx.prefs.is_prefix(key) => Flow::CloseAndPass,
            Input::Key(Press::Tab, _) => {
                Settings::open_integrations(cx);
                Flow::Close
            }
            Input::Key(Press::Enter | Press::Escape | Press::Ctrl('c'), _) | Input::Click(_) => Flow::Close,
            // Whoever starts typing wants the shell.
            Input::Key(..) | Input::Paste(_) => Flow::CloseAndPass,
            Input::Hover(_) | Input::Wheel(_) => return Flow::Keep,
        };
        prefs::save(cx, "onboarding", false);
        flow
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let theme = &cx.prefs.theme;
        let columns = widgets::dialog_columns(canvas, 50);
        let prefix = cx.prefs.config.keys.prefix;
        let intro = format!(
            "Herdr runs your agents side by side and shows which one needs you. Use the mouse, or press {prefix} and then a key."
        );
        let intro_rows = text::wrap(&intro, columns).len().min(8) as u16;
        let foot = [Hint::key(Press::Tab, "integrations"), Hint::key(Press::Enter, "start")];
        let mut area = widgets::dialog(canvas, theme, "Welcome to Herdr", (columns, intro_rows + 7), &foot);
        take_rows(&mut area, 1);
        widgets::paragraph(canvas, take_rows(&mut area, intro_rows + 1), &intro, theme.subtext);
        for (row, (action, lesson)) in area.rows().zip(LESSONS) {
            canvas.line(
                row,
                vec![format!("  {:<11}", cx.prefs.keys_for(action)).fg(theme.accent).bold(), lesson.into()],
            );
        }
    }
}
