//! What layers and actions may look at and use.

use futures_util::future::BoxFuture;
use herdr_sdk::{Client, Error, Result};
use ratatui::layout::Rect;

use crate::calls::{Calls, Effect, Pending};
use crate::chrome::{Sidebar, StatusValues, Toasts};
use crate::errands::Errands;
use crate::fleet::{Fleet, Place};
use crate::layers::Layer;
use crate::outer::Outer;
use crate::prefs::Prefs;
use crate::selection::Selection;
use crate::widgets::{Editor, MAX_FIELD_BYTES};

pub struct Context {
    pub prefs: Prefs,
    pub fleet: Fleet,
    pub calls: Calls,
    pub outer: Outer,
    pub area: Rect,
    /// Whether this client shows one terminal and nothing else.
    pub direct: bool,
    pub sidebar: Sidebar,
    pub status_values: StatusValues,
    pub toasts: Toasts,
    pub errands: Errands,
    pub selection: Option<Selection>,
    /// The pane that had the focus before this one.
    pub last_pane: Option<Place>,
    /// Layers to put on the stack once the present input is dealt with.
    pub opened: Vec<Box<dyn Layer>>,
    /// Set to end the client, with its last words.
    pub exit: Option<Result<String>>,
}

impl Context {
    pub fn open(&mut self, layer: impl Layer + 'static) {
        self.opened.push(Box::new(layer));
    }

    /// Makes a call, and then does something with its outcome, whatever that is.
    pub fn attempt<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        server: usize,
        call: impl FnOnce(Client) -> F,
        then: impl FnOnce(&mut Self, Result<T>) + Send + 'static,
    ) {
        self.calls.spawn(self.start(server, call), then);
    }

    /// Makes a call, and shows its failure or does something with its answer.
    pub fn call<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        server: usize,
        call: impl FnOnce(Client) -> F,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.attempt(server, call, |cx, outcome| match outcome {
            Ok(answer) => then(cx, answer),
            Err(error) => cx.toasts.error(&error),
        });
    }

    /// As [`Self::call`], but later input waits for it, since that belongs to what comes of it.
    pub fn call_first<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &mut self,
        server: usize,
        call: impl FnOnce(Client) -> F,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.calls.hold_for_call();
        self.attempt(server, call, |cx, outcome| {
            cx.calls.release();
            match outcome {
                Ok(answer) => then(cx, answer),
                Err(error) => cx.toasts.error(&error),
            }
        });
    }

    /// Makes a quick call that changes the view. Later input waits for its effect.
    pub fn act<F: Future<Output = Result<Effect>> + Send + 'static>(
        &mut self,
        server: usize,
        call: impl FnOnce(Client) -> F,
    ) {
        self.calls.hold_for_call();
        self.attempt(server, call, |cx, outcome| {
            let effect = outcome.inspect_err(|error| cx.toasts.error(error)).unwrap_or(Effect::Unchanged);
            if let Effect::Focus(place) = &effect {
                cx.fleet.active = place.server;
            }
            cx.calls.hold_for_view(effect);
        });
    }

    /// Makes a call for a layer to pick up.
    pub fn fetch<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        server: usize,
        call: impl FnOnce(Client) -> F,
    ) -> Pending<T> {
        self.calls.pending(self.start(server, call))
    }

    fn start<T, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        server: usize,
        call: impl FnOnce(Client) -> F,
    ) -> BoxFuture<'static, Result<T>> {
        let server = &self.fleet.servers[server];
        let started = server.link().map(|link| call(link.client.clone()));
        let started = started.ok_or_else(|| Error::unavailable(format!("{} is not connected", server.name)));
        Box::pin(async move { started?.await })
    }

    pub fn paste_into(&mut self, editor: &mut Editor, text: &str) {
        if !editor.insert(text) {
            self.toasts.error(&format_args!("Not pasted: a field holds {} KiB", MAX_FIELD_BYTES >> 10));
        }
    }
}
