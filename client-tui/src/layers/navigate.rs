//! Moving through the sidebar with the keys. Where there is no sidebar, this brings one up.

use herdr_sdk::config::{Action, Scope};
use herdr_sdk::v1::Key;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{Flow, Input, Layer, Mode};
use crate::actions;
use crate::canvas::Canvas;
use crate::chrome::{Regions, entries};
use crate::context::Context;
use crate::fleet::Place;
use crate::press::Press;
use crate::target::Target;
use crate::widgets::Hint;

pub struct Navigate {
    cursor: Option<Place>,
}

impl Navigate {
    pub fn open(cx: &mut Context) {
        cx.open(Self { cursor: cx.fleet.workspaces().into_iter().find(|place| cx.fleet.is_here(place)) });
    }

    fn step(&mut self, by: isize, cx: &Context) {
        let places = entries::places(cx);
        let at = places.iter().position(|place| Some(place) == self.cursor.as_ref());
        let next = at.map_or(0, |at| at as isize + by).checked_rem_euclid(places.len() as isize);
        self.cursor = next.map(|next| places[next as usize].clone());
    }

    fn key(&mut self, press: Press, key: &Key, cx: &mut Context) -> Flow {
        match (cx.prefs.config.keys.action(Scope::Navigate, key), press) {
            (Some(Action::NavigateWorkspaceUp), _) => self.step(-1, cx),
            (Some(Action::NavigateWorkspaceDown), _) => self.step(1, cx),
            (Some(action), _) => actions::perform(cx, action),
            (_, Press::Left) => actions::perform(cx, Action::FocusPaneLeft),
            (_, Press::Right) => actions::perform(cx, Action::FocusPaneRight),
            (_, Press::Tab) => actions::perform(cx, Action::CyclePaneNext),
            (_, Press::BackTab) => actions::perform(cx, Action::CyclePanePrevious),
            (_, Press::Char(' ')) => self.cursor.iter().for_each(|place| cx.sidebar.toggle_fold(place)),
            _ if cx.prefs.is_prefix(key) => return Flow::CloseAndPass,
            _ => return self.leave(press, key, cx),
        }
        Flow::Keep
    }

    fn leave(&self, press: Press, key: &Key, cx: &mut Context) -> Flow {
        match (press, cx.prefs.config.keys.action(Scope::Prefix, key)) {
            (Press::Enter, _) => self.cursor.iter().for_each(|place| actions::focus(cx, place)),
            (Press::Char(digit @ '1'..='9'), _) => {
                actions::perform(cx, Action::SwitchWorkspace(digit as usize - '1' as usize))
            }
            (Press::Escape | Press::Ctrl('c') | Press::Char('q'), _) | (_, Some(Action::WorkspacePicker)) => {
            }
            // What follows the prefix elsewhere works bare here, on the entry under the cursor.
            (_, Some(action)) => actions::perform_on(cx, action, self.cursor.as_ref()),
            (_, None) => return Flow::Keep,
        }
        Flow::Close
    }
}

impl Layer for Navigate {
    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        match input {
            Input::Key(press, key) => self.key(press, key, cx),
            Input::Wheel(_) | Input::Click(Target::Fold(_)) => Flow::Pass,
            Input::Click(Target::Action(Action::WorkspacePicker | Action::ToggleSidebar)) => Flow::Close,
            Input::Click(_) => Flow::CloseAndPass,
            Input::Paste(_) | Input::Hover(_) => Flow::Keep,
        }
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let regions = Regions::of(cx);
        let area = match regions.narrow {
            true => Rect { height: cx.area.height - regions.status.height, ..cx.area },
            false if cx.sidebar.collapsed => {
                let width = cx.sidebar.width(&cx.prefs.config.ui).min(cx.area.width);
                Rect { width, height: cx.area.height - regions.status.height, ..cx.area }
            }
            false => regions.sidebar,
        };
        canvas.cover(area, Style::new());
        canvas.cursor = None;
        cx.sidebar.draw(canvas, area, cx, self.cursor.as_ref());
    }

    fn mode(&self, _cx: &Context) -> Option<Mode> {
        let hints = vec![
            Hint::new("↑↓", "choose"),
            Hint::key(Press::Enter, "go"),
            Hint::new("1-9", "workspace"),
            Hint::key(Press::Char(' '), "fold"),
            Hint::new("h j k l", "pane"),
            Hint::key(Press::Escape, "back"),
        ];
        Some(Mode { name: "NAVIGATE", hints })
    }
}
