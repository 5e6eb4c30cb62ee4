//! Takes each key, paste and click down the stack of layers, to the pane at the bottom.

use herdr_sdk::config::Action;
use herdr_sdk::v1::key::Code;
use herdr_sdk::v1::{self as pb, Key, KeyAction, Mouse, MouseAction};
use ratatui::style::Style;

use crate::canvas::Canvas;
use crate::context::Context;
use crate::layers::modes::Prefix;
use crate::layers::{Flow, Input, Layer};
use crate::mouse::{self, Pointer};
use crate::press::Press;
use crate::target::Target;
use crate::{actions, chrome, clipboard};

#[derive(Default)]
pub struct Stack {
    layers: Vec<Box<dyn Layer>>,
    pub pointer: Pointer,
    /// Keys that Herdr took when they went down, so that no pane sees them come up.
    taken: Vec<Code>,
}

/// Each input method returns whether anything of Herdr's own may look different now.
impl Stack {
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    pub fn hovers(&self) -> bool {
        self.layers.last().is_some_and(|layer| layer.hovers())
    }

    /// Takes in the layers that were opened, and lets all of them catch up with the session.
    pub fn refresh(&mut self, cx: &mut Context) {
        loop {
            self.layers.append(&mut cx.opened);
            self.layers.retain_mut(|layer| layer.refresh(cx) == Flow::Keep);
            if cx.opened.is_empty() {
                return;
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        canvas.reset(cx.area);
        chrome::draw(canvas, cx, self.layers.last().and_then(|layer| layer.mode(cx)));
        self.pointer.draw(canvas, cx);
        for layer in &self.layers {
            if layer.shades() {
                canvas.tint(cx.area, Style::new().dim().not_bold());
            }
            layer.draw(canvas, cx);
        }
        cx.toasts.draw(canvas, cx);
    }

    pub fn key(&mut self, key: Key, cx: &mut Context) -> bool {
        let was_taken =
            self.taken.iter().position(|code| Some(*code) == key.code).map(|at| self.taken.remove(at));
        let Some(press) = Press::of(&key) else {
            if self.is_empty() && (was_taken.is_none() || key.action() != KeyAction::Release) {
                send(cx, key.into());
            }
            return false;
        };
        let taken = self.offer(Input::Key(press, &key), cx) || bound(press, &key, cx);
        if taken {
            self.taken.extend(key.code);
        }
        taken || type_in(cx, key.into())
    }

    pub fn paste(&mut self, text: String, cx: &mut Context) -> bool {
        if self.offer(Input::Paste(&text), cx) {
            return true;
        }
        match cx.fleet.shown().remote.then(|| clipboard::dropped_image(&text)).flatten() {
            Some(file) => clipboard::paste_file(cx, file, text),
            None => return type_in(cx, pb::Input::paste(text)),
        }
        true
    }

    pub fn unknown(&mut self, bytes: Vec<u8>, cx: &mut Context) -> bool {
        self.is_empty() && type_in(cx, pb::Input::raw(bytes))
    }

    pub fn mouse(&mut self, mouse: Mouse, canvas: &Canvas, cx: &mut Context) -> bool {
        let target =
            canvas.target_at(mouse::position(&mouse)).map(|(_, target)| target).unwrap_or(&Target::Nothing);
        let no_key = Key::default();
        let input = match (mouse.action(), mouse::wheel(&mouse), target) {
            _ if self.pointer.is_dragging() && mouse.action() != MouseAction::Unspecified => None,
            (_, Some(0), _) => Some(Input::Hover(target)),
            (_, Some(notch), _) => Some(Input::Wheel(if notch < 0 { Press::Up } else { Press::Down })),
            (MouseAction::Unspecified, _, Target::Toast(_)) | (MouseAction::Release, ..) => None,
            (MouseAction::Unspecified, _, Target::Press(press)) => Some(Input::Key(*press, &no_key)),
            (MouseAction::Unspecified, ..) => Some(Input::Click(target)),
            (MouseAction::Move, ..) => Some(Input::Hover(target)),
        };
        let layered = !self.is_empty();
        input.is_some_and(|input| self.offer(input, cx))
            || self.pointer.handle(mouse, target, canvas, cx)
            || layered
    }

    /// Returns whether a layer kept the input.
    fn offer(&mut self, input: Input, cx: &mut Context) -> bool {
        for index in (0..self.layers.len()).rev() {
            let flow = self.layers[index].input(input, cx);
            if matches!(flow, Flow::Close | Flow::CloseAndPass) {
                self.layers.remove(index);
            }
            if matches!(flow, Flow::Keep | Flow::Close) {
                return true;
            }
        }
        false
    }
}

/// Does what a key is bound to without the prefix. Returns whether it was.
fn bound(press: Press, key: &Key, cx: &mut Context) -> bool {
    let server = cx.fleet.shown();
    if server.view.popup_terminal_id.is_some() {
        return false;
    }
    if cx.prefs.is_prefix(key) {
        cx.open(Prefix);
    } else if press == Press::Ctrl('c') && cx.selection.is_some() && !cx.prefs.config.ui.copy_on_select {
        clipboard::copy_selection(cx);
        cx.selection = None;
    } else {
        match cx.prefs.direct(key) {
            Some(Action::RemoteImagePaste) if server.remote => clipboard::paste_image(cx, key.clone().into()),
            Some(action) if action != Action::RemoteImagePaste && !cx.direct => actions::perform(cx, action),
            _ => return false,
        }
    }
    true
}

/// Types into the focused terminal, which goes back to its bottom. Returns whether that changed the view.
pub fn type_in(cx: &mut Context, input: pb::Input) -> bool {
    send(cx, input);
    let server = cx.fleet.shown_mut();
    let scrolled = server.focused_screen().is_some_and(|screen| !screen.is_live());
    if let Some(id) = server.focused_terminal().filter(|_| scrolled).cloned() {
        server.screens.entry(id).or_default().follow();
    }
    cx.selection.take().is_some() || scrolled
}

fn send(cx: &Context, input: pb::Input) {
    let server = cx.fleet.shown();
    // By name, since a later call that moves the focus may overtake this.
    let terminal_id = server.focused_terminal().cloned().unwrap_or_default();
    server.type_into(terminal_id, input);
}
