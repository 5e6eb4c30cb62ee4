//! The two small modes: after the prefix, and resizing.

use herdr_sdk::config::{Action, Scope};

use super::{Flow, Input, Layer, Mode};
use crate::context::Context;
use crate::press::Press;
use crate::target::Target;
use crate::widgets::Hint;
use crate::{actions, stack};

/// Waits for the key that follows the prefix.
pub struct Prefix;

/// All that makes sense for a client that shows one terminal.
const DIRECT_ACTIONS: [(Action, &str); 2] = [(Action::CopyMode, "copy mode"), (Action::Detach, "detach")];

const COMMON_ACTIONS: [(Action, &str); 10] = [
    (Action::Inbox, "inbox"),
    (Action::NewAgent, "new agent"),
    (Action::Goto, "go to"),
    (Action::NewTab, "tab"),
    (Action::SplitVertical, "split"),
    (Action::SplitHorizontal, "split down"),
    (Action::Zoom, "zoom"),
    (Action::ClosePane, "close"),
    (Action::Detach, "detach"),
    (Action::Help, "all keys"),
];

impl Layer for Prefix {
    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        match input {
            Input::Key(_, key) if cx.prefs.is_prefix(key) => _ = stack::type_in(cx, key.clone().into()),
            Input::Key(_, key) => {
                let is_offered =
                    |action: &Action| !cx.direct || DIRECT_ACTIONS.iter().any(|(each, _)| each == action);
                if let Some(action) = cx.prefs.config.keys.action(Scope::Prefix, key).filter(is_offered) {
                    actions::perform(cx, action);
                }
            }
            Input::Hover(_) => return Flow::Keep,
            Input::Paste(_) | Input::Click(_) | Input::Wheel(_) => return Flow::CloseAndPass,
        }
        Flow::Close
    }

    fn mode(&self, cx: &Context) -> Option<Mode> {
        let offered = if cx.direct { &DIRECT_ACTIONS[..] } else { &COMMON_ACTIONS };
        let hints = offered.iter().filter_map(|&(action, label)| {
            Some(Hint {
                keys: cx.prefs.key_after_prefix(action)?,
                label: label.into(),
                target: Target::Action(action),
            })
        });
        Some(Mode { name: "PREFIX", hints: hints.collect() })
    }
}

/// Moves the focused pane's dividers, a step for each key.
pub struct Resize;

impl Layer for Resize {
    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        let action = match input {
            Input::Key(Press::Char('h') | Press::Left, _) => Action::ResizePaneLeft,
            Input::Key(Press::Char('j') | Press::Down, _) => Action::ResizePaneDown,
            Input::Key(Press::Char('k') | Press::Up, _) => Action::ResizePaneUp,
            Input::Key(Press::Char('l') | Press::Right, _) => Action::ResizePaneRight,
            Input::Key(Press::Char('='), _) => Action::EvenLayout,
            Input::Key(Press::Escape | Press::Enter | Press::Char('q' | 'r') | Press::Ctrl('c'), _) => {
                return Flow::Close;
            }
            Input::Key(_, key) if cx.prefs.is_prefix(key) => return Flow::CloseAndPass,
            Input::Click(_) => return Flow::CloseAndPass,
            _ => return Flow::Keep,
        };
        actions::perform(cx, action);
        Flow::Keep
    }

    fn mode(&self, _cx: &Context) -> Option<Mode> {
        let even = Hint::key(Press::Char('='), "even out");
        Some(Mode {
            name: "RESIZE",
            hints: vec![Hint::new("h j k l", "move a divider"), even, Hint::key(Press::Escape, "done")],
        })
    }
}
