//! Whether this server still takes connections and calls.

use herdr_proto::{Error, Result};
use tokio::sync::watch;
use tonic::Code;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Open,
    /// Calls go on, but new connections wait in the socket for whichever server comes out of this.
    HandingOver,
    /// Another server has the session.
    Retired,
}

#[derive(Default)]
pub struct Gate(watch::Sender<Phase>);

impl Gate {
    /// Waits until new connections may be accepted.
    pub async fn opened(&self) {
        self.reach(|phase| phase == Phase::Open).await;
    }

    /// Waits until they may not.
    pub async fn closed(&self) {
        self.reach(|phase| phase != Phase::Open).await;
    }

    pub async fn retired(&self) {
        self.reach(|phase| phase == Phase::Retired).await;
    }

    pub fn is_retired(&self) -> bool {
        *self.0.borrow() == Phase::Retired
    }

    /// Runs a call, unless its effects would be lost with this server.
    pub async fn admit<T>(&self, call: impl Future<Output = T>) -> Result<T> {
        if self.is_retired() {
            let message = "the session has moved to a new server; the call did not run, so repeat it";
            return Err(Error::new(Code::Unavailable, "server_restarting", message));
        }
        let (mut call, mut retired) = (std::pin::pin!(call), std::pin::pin!(self.retired()));
        // The call that hands over retires the gate and finishes in one poll, so it alone is answered.
        tokio::select! {
            biased;
            () = &mut retired => Err(Self::moved()),
            answer = &mut call => Ok(answer),
        }
    }

    /// What a call or a stream that was under way at a hand-over ends with.
    pub fn moved() -> Error {
        Error::unavailable("the session has moved to a new server")
    }

    pub(super) fn close(&self) -> Result<Closed<'_>> {
        if *self.0.borrow() != Phase::Open {
            return Err(Error::refused("handoff_failed", "a hand-over is under way already"));
        }
        self.0.send_replace(Phase::HandingOver);
        Ok(Closed(self))
    }

    async fn reach(&self, wanted: fn(Phase) -> bool) {
        _ = self.0.subscribe().wait_for(|&phase| wanted(phase)).await;
    }
}

/// Opens the gate again when dropped, unless the server has retired.
pub(super) struct Closed<'a>(&'a Gate);

impl Closed<'_> {
    pub fn retire(self) {
        self.0.0.send_replace(Phase::Retired);
    }
}

impl Drop for Closed<'_> {
    fn drop(&mut self) {
        if !self.0.is_retired() {
            self.0.0.send_replace(Phase::Open);
        }
    }
}
