//! What lies over the panes: modes, dialogs and menus. The top layer sees input first.

pub mod confirm;
pub mod copy_mode;
pub mod form;
pub mod inbox;
pub mod menu;
pub mod modes;
pub mod navigate;
pub mod new_agent;
pub mod picker;
mod preview;
pub mod settings;
pub mod welcome;

use std::rc::Rc;

use herdr_sdk::v1::Key;

use crate::canvas::Canvas;
use crate::context::Context;
use crate::press::Press;
use crate::target::Target;
use crate::widgets::Hint;

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// The key is for matching against bindings; it is empty if a button stood for the press.
    Key(Press, &'a Key),
    Paste(&'a str),
    Click(&'a Target),
    Hover(&'a Target),
    /// One notch, as the arrow key of its direction.
    Wheel(Press),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Keep,
    Close,
    /// The input is for what lies beneath.
    Pass,
    CloseAndPass,
}

/// What the status line shows while a layer is on top.
pub struct Mode {
    pub name: &'static str,
    pub hints: Vec<Hint>,
}

pub trait Layer {
    fn input(&mut self, input: Input, cx: &mut Context) -> Flow;

    fn draw(&self, _canvas: &mut Canvas, _cx: &Context) {}

    /// Runs on opening, and after the session changed or something awaited came.
    fn refresh(&mut self, _cx: &mut Context) -> Flow {
        Flow::Keep
    }

    fn mode(&self, _cx: &Context) -> Option<Mode> {
        None
    }

    /// Whether what lies beneath is dimmed.
    fn shades(&self) -> bool {
        false
    }

    /// Whether it follows the pointer with no button held.
    fn hovers(&self) -> bool {
        false
    }
}

/// What picking an item does.
pub type Deed = Rc<dyn Fn(&mut Context)>;

/// What every dialog does with input that it has no use for.
fn dismiss(input: Input) -> Flow {
    match input {
        Input::Key(press, _) if press.cancels() => Flow::Close,
        Input::Click(Target::Surface | Target::Item(_)) => Flow::Keep,
        Input::Click(_) => Flow::Close,
        _ => Flow::Keep,
    }
}
