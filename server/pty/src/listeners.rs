//! Those who follow a pane's raw output.

use std::sync::Arc;

use async_stream::stream;
use herdr_proto::v1 as pb;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, watch};
use tokio_stream::Stream;

/// How many reads a watcher may fall behind before it misses some.
const WATCH_READS: usize = 1024;
/// How far a collector may fall behind before the pane waits for it.
const COLLECT_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Listeners {
    /// Bytes read so far.
    offset: u64,
    watchers: Option<broadcast::Sender<(u64, Arc<[u8]>)>>,
    collectors: Vec<Collector>,
    closed: bool,
}

struct Collector {
    chunks: mpsc::UnboundedSender<Vec<u8>>,
    /// The offset that it has taken output up to.
    taken: watch::Receiver<u64>,
}

impl Listeners {
    /// Output from now on, with gaps where the reader falls behind.
    pub fn watch(&mut self) -> impl Stream<Item = pb::WatchOutputResponse> + Send + use<> {
        let mut reads = self.watchers.get_or_insert_with(|| broadcast::Sender::new(WATCH_READS)).subscribe();
        self.watchers.take_if(|_| self.closed);
        let mut expected = self.offset;
        stream! {
            loop {
                match reads.recv().await {
                    Ok((offset, data)) => {
                        let skipped_bytes = offset - expected;
                        expected = offset + data.len() as u64;
                        yield pb::WatchOutputResponse { data: data.to_vec(), skipped_bytes };
                    }
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                }
            }
        }
    }

    /// All output from now on. The pane waits for this reader.
    pub fn collect(&mut self) -> impl Stream<Item = Vec<u8>> + Send + use<> {
        let ((chunks, mut received), (progress, taken)) =
            (mpsc::unbounded_channel(), watch::channel(self.offset));
        self.collectors.extend((!self.closed).then_some(Collector { chunks, taken }));
        stream! {
            while let Some(chunk) = received.recv().await {
                progress.send_modify(|taken| *taken += chunk.len() as u64);
                yield chunk;
            }
        }
    }

    pub fn publish(&mut self, bytes: &[u8]) {
        self.watchers.take_if(|watchers| watchers.send((self.offset, bytes.into())).is_err());
        self.collectors.retain(|collector| collector.chunks.send(bytes.to_vec()).is_ok());
        self.offset += bytes.len() as u64;
    }

    /// Something to wait for, if a collector is too far behind for the pane to go on.
    pub fn catching_up(&self) -> Option<impl Future<Output = ()> + use<>> {
        let needed = self.offset.saturating_sub(COLLECT_BYTES as u64);
        let mut taken =
            self.collectors.iter().find(|collector| *collector.taken.borrow() < needed)?.taken.clone();
        Some(async move { _ = taken.wait_for(|&taken| taken >= needed).await })
    }

    /// Ends every stream, after what it has been sent.
    pub fn close(&mut self) {
        *self = Self { closed: true, ..Self::default() };
    }
}
