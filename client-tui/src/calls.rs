//! Work that runs beside the event loop, and reports back to it.

use std::time::Duration;

use futures_util::FutureExt;
use herdr_sdk::v1::Pane;
use herdr_sdk::{Error, Result};
use tokio::sync::{mpsc, oneshot};
use tokio::task::AbortHandle;
use tokio::time::Instant;

use crate::context::Context;
use crate::fleet::{Fleet, Place};

/// How long typing waits for a call that moves the focus.
const CALL_PATIENCE: Duration = Duration::from_secs(5);
/// How long it then waits for the view to agree; a pane that exits at once never shows.
const VIEW_PATIENCE: Duration = Duration::from_secs(2);

/// The rest of some work, to be done on the event loop.
pub type Sequel = Box<dyn FnOnce(&mut Context) + Send>;

/// What this client's view shows once a call has had its effect.
pub enum Effect {
    Unchanged,
    Focus(Place),
    /// The focus is anywhere else.
    Gone(Place),
    Popup,
}

impl Effect {
    pub fn on_pane(server: usize, pane: Option<Pane>) -> Self {
        Self::Focus(Place::pane(server, &pane.unwrap_or_default().pane_id))
    }
}

/// Why input is held back: it belongs to a pane that is not known yet.
enum Hold {
    Call,
    View(Effect),
}

pub struct Calls {
    sequels: mpsc::UnboundedSender<Sequel>,
    hold: Option<(Hold, Instant)>,
}

impl Calls {
    pub fn new(sequels: mpsc::UnboundedSender<Sequel>) -> Self {
        Self { sequels, hold: None }
    }

    pub fn spawn<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        then: impl FnOnce(&mut Context, T) + Send + 'static,
    ) {
        let sequels = self.sequels.clone();
        tokio::spawn(work.map(move |outcome| _ = sequels.send(Box::new(|cx| then(cx, outcome)))));
    }

    /// Makes the layers refresh.
    pub fn waker(&self) -> impl Fn() + Send + use<> {
        let sequels = self.sequels.clone();
        move || _ = sequels.send(Box::new(|_| {}))
    }

    /// Shows an error, from a task that goes on.
    pub fn reporter(&self) -> impl Fn(Error) + Send + Sync + use<> {
        let sequels = self.sequels.clone();
        move |error| _ = sequels.send(Box::new(move |cx| cx.toasts.error(&error)))
    }

    pub fn pending<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Pending<T> {
        let (sender, outcome) = oneshot::channel();
        let wake = self.waker();
        let task = tokio::spawn(work.map(move |outcome| {
            let _ = sender.send(outcome);
            wake();
        }));
        Pending(Some((outcome, task.abort_handle())))
    }

    pub fn hold_for_call(&mut self) {
        self.hold = Some((Hold::Call, Instant::now() + CALL_PATIENCE));
    }

    pub fn hold_for_view(&mut self, effect: Effect) {
        self.hold = Some((Hold::View(effect), Instant::now() + VIEW_PATIENCE));
    }

    pub fn release(&mut self) {
        self.hold = None;
    }

    /// When input stops being held at the latest, or `None` if it may flow now.
    pub fn held_until(&mut self, fleet: &Fleet) -> Option<Instant> {
        let known = |place: &Place| fleet.servers[place.server].pane(&place.spot).is_some();
        self.hold.take_if(|(hold, deadline)| {
            let over = match hold {
                Hold::Call => false,
                Hold::View(Effect::Unchanged) => true,
                Hold::View(Effect::Popup) => fleet.shown().view.popup_terminal_id.is_some(),
                Hold::View(Effect::Focus(place)) => fleet.is_here(place) && known(place),
                Hold::View(Effect::Gone(place)) => !fleet.is_here(place) && !known(place),
            };
            over || *deadline <= Instant::now()
        });
        self.hold.as_ref().map(|(_, deadline)| *deadline)
    }
}

/// A call whose answer a layer looks for when it refreshes. Dropping it cancels the call.
pub struct Pending<T>(Option<(oneshot::Receiver<Result<T>>, AbortHandle)>);

impl<T> Pending<T> {
    /// The answer, once.
    pub fn take(&mut self) -> Option<Result<T>> {
        self.0.as_mut()?.0.try_recv().ok()
    }
}

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        if let Some((_, task)) = &self.0 {
            task.abort();
        }
    }
}
