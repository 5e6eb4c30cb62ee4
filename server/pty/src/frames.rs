//! Paces one viewer's frames. Each is built when the viewer asks, so a stalled one costs one diff.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use async_stream::stream;
use herdr_proto::v1 as pb;
use herdr_terminal::Baseline;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use tokio_stream::Stream;

use crate::{Activity, Pty};

/// The time between frames while output goes on.
const INTERVAL: Duration = Duration::from_millis(16);
/// All viewers of all panes share a budget of rows. Without one, enough viewers would leave no time to
/// read the output that they follow.
const TIME_FOR_A_ROW: Duration = Duration::from_micros(100);
const MAX_INTERVAL: Duration = Duration::from_millis(250);

thread_local! {
    static BUDGET_SPENT_UNTIL: Cell<Instant> = Cell::new(Instant::now());
}

/// When the frame that follows one of so many rows is due.
fn next_due(now: Instant, rows: usize) -> Instant {
    let spent_until = BUDGET_SPENT_UNTIL.get().max(now) + TIME_FOR_A_ROW * rows as u32;
    BUDGET_SPENT_UNTIL.set(spent_until.min(now + MAX_INTERVAL));
    BUDGET_SPENT_UNTIL.get().max(now + INTERVAL)
}

pub fn follow(pty: Arc<Pty>) -> impl Stream<Item = pb::ScreenFrame> + Send {
    let mut activity = pty.activity();
    stream! {
        let (mut baseline, mut answered_input) = (Baseline::default(), 0);
        loop {
            let (seen, ended) = (*activity.borrow_and_update(), pty.ended.load(Relaxed));
            let frame = pty.terminal().frame(&mut baseline);
            let mut due = Instant::now();
            if let Some(frame) = frame {
                // An echo often comes in two writes, so the frame after one is not held back either.
                if std::mem::replace(&mut answered_input, seen.input) == seen.input {
                    due = next_due(due, frame.rows.len());
                }
                yield frame;
            }
            if ended {
                return;
            }
            let typed = next_output(&mut activity, seen).await.input != answered_input;
            if !typed && Instant::now() < due {
                _ = timeout_at(due, next_echo(&mut activity, answered_input)).await;
            }
        }
    }
}

async fn next_output(activity: &mut watch::Receiver<Activity>, seen: Activity) -> Activity {
    activity.wait_for(|now| now.output != seen.output).await.map_or(seen, |now| *now)
}

/// Waits for input, and then for output, which may be its echo.
async fn next_echo(activity: &mut watch::Receiver<Activity>, answered_input: u64) {
    let typed = activity.wait_for(|now| now.input != answered_input).await.map(|now| *now);
    next_output(activity, typed.unwrap_or_default()).await;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_full_frames_are_spread_out_but_none_waits_long() {
        let now = BUDGET_SPENT_UNTIL.get();
        let waits: Vec<_> = (0..100).map(|_| (next_due(now, 40) - now).as_millis()).collect();
        assert_eq!([waits[0], waits[3], waits[19], waits[99]], [16, 16, 80, 250]);
        let later = now + MAX_INTERVAL;
        assert_eq!(next_due(later, 40) - later, INTERVAL);
    }
}
