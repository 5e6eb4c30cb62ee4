//! The stream that goes down to an attached client.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::stream::BoxStream;
use herdr_proto::v1::attach_response::Kind as Message;
use herdr_proto::{Result, v1 as pb};
use herdr_pty::Pty;
use tokio::sync::{mpsc, watch};
use tokio_stream::{StreamExt, StreamMap};

use super::Scene;

/// Updates that may be on their way at once. Beyond it frames are skipped, not queued, so a slow
/// link never holds seconds of stale output ahead of the answer to a key.
const WINDOW: u64 = 4;

pub struct Updates {
    scenes: watch::Receiver<Result<Scene>>,
    messages: mpsc::Receiver<Message>,
    drawn: watch::Receiver<u64>,
    sent: u64,
    shown: Option<Scene>,
    frames: StreamMap<Arc<str>, BoxStream<'static, pb::ScreenFrame>>,
}

impl Updates {
    pub fn new(
        scenes: watch::Receiver<Result<Scene>>,
        messages: mpsc::Receiver<Message>,
        drawn: watch::Receiver<u64>,
    ) -> Self {
        Self { scenes, messages, drawn, sent: 0, shown: None, frames: StreamMap::new() }
    }

    /// `None` once the client has gone.
    pub async fn next(&mut self) -> Result<Option<Message>> {
        loop {
            let has_room = self.sent.saturating_sub(*self.drawn.borrow_and_update()) < WINDOW;
            let (view, first) = tokio::select! {
                biased;
                changed = self.scenes.changed() => {
                    let scene = self.scenes.borrow_and_update().clone()?;
                    if changed.is_err() {
                        return Ok(None);
                    }
                    let Some(view) = self.show(scene) else { continue };
                    (Some(view), None)
                }
                Some(message) = self.messages.recv() => return Ok(Some(message)),
                Some(frame) = self.frames.next(), if has_room => (None, Some(frame)),
                Ok(()) = self.drawn.changed(), if !has_room => continue,
            };
            let limit = self.frames.len();
            let ready = std::iter::from_fn(|| self.frames.next().now_or_never().flatten());
            let frames = first.into_iter().chain(ready).take(limit.max(1));
            let frames = frames
                .map(|(id, frame)| pb::TerminalFrame { terminal_id: id.to_string(), frame: Some(frame) });
            self.sent += 1;
            return Ok(Some(Message::Update(pb::ViewUpdate { view, frames: frames.collect() })));
        }
    }

    /// Follows the scene's terminals and no others. Returns its view, unless nothing changed.
    fn show(&mut self, scene: Scene) -> Option<pb::View> {
        let has =
            |scene: &Scene, pty: &Arc<Pty>| scene.terminals.iter().any(|(_, found)| Arc::ptr_eq(found, pty));
        let before = self.shown.take();
        let mut changed = before.as_ref().is_none_or(|before| before.view != scene.view);
        let before = before.unwrap_or_default();
        for (id, _) in before.terminals.iter().filter(|(_, pty)| !has(&scene, pty)) {
            self.frames.remove(id);
        }
        for (id, pty) in scene.terminals.iter().filter(|(_, pty)| !has(&before, pty)) {
            self.frames.insert(id.clone(), Box::pin(pty.frames()));
            changed = true;
        }
        let view = changed.then(|| scene.view.clone());
        self.shown = Some(scene);
        view
    }
}
