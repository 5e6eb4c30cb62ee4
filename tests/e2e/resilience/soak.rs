//! Long use leaves memory, descriptors and threads flat. `HERDR_SOAK_SECONDS=600` is the full form.

use std::time::Duration;

use herdr_sdk::v1 as pb;
use herdr_tests::{Session, eventually};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::time::{Instant, sleep_until, timeout};

use crate::support::*;

const PANES: usize = 200;
const ROUND: Duration = Duration::from_millis(600);
const CONNECTIONS_PER_ROUND: usize = 10;
/// What the second half may add. In the first, the heap settles as the first panes are replaced, and in
/// both the log of events grows towards its bound.
const SLACK_KILOBYTES: u64 = 4 << 10;

/// Replaces two panes, and abandons a wait and two streams on each.
async fn round(session: &Session, panes: &mut [pb::Pane], random: &mut fastrand::Rng) {
    let leaving = session.connect().await;
    let mut stalled = Vec::new();
    for exits_by_itself in [true, false] {
        let pane = &mut panes[random.usize(..PANES)];
        let old = std::mem::replace(pane, workspace(session, "soak").await.unwrap());
        if exits_by_itself {
            session.run(&old.pane_id, "exit").await
        } else {
            close(session, &old.workspace_id).await.unwrap()
        }

        let pane_id = pane.pane_id.clone();
        let screen = leaving.panes().watch_screen(pb::WatchScreenRequest { pane_id: pane_id.clone() }).await;
        let output = leaving.panes().watch_output(pb::WatchOutputRequest { pane_id: pane_id.clone() }).await;
        stalled.push((screen.unwrap(), output.unwrap()));
        fill(session, &pane_id).await;
        timeout(Duration::from_millis(5), wait_for_text(leaving.clone(), pane_id, "never"))
            .await
            .unwrap_err();
    }
    for number in 1..CONNECTIONS_PER_ROUND {
        if number % 2 == 0 {
            session.connect().await.server().ping(pb::PingRequest {}).await.unwrap();
            continue;
        }
        let mut lines = UnixStream::connect(session.socket()).await.unwrap();
        let wait = format!(
            r#""pane.wait_for_output","params":{{"pane_id":"{}","source":"recent","match":{{"type":"substring","value":"never"}}}}"#,
            panes[0].pane_id
        );
        let call = if number == 1 { &wait } else { r#""ping","params":{}"# };
        lines.write_all(format!("{{\"id\":\"1\",\"method\":{call}}}\n").as_bytes()).await.unwrap();
        if number != 1 {
            lines.read_u8().await.unwrap();
        }
    }
}

async fn fill(session: &Session, pane_id: &str) {
    session.run(pane_id, "seq 300; echo filled-$((1 + 1))").await;
    session.wait_for(pane_id, "filled-2").await;
}

#[tokio::test]
#[ignore = "needs /proc and half a minute"]
async fn long_use_leaves_memory_descriptors_and_threads_flat() {
    let seconds: u64 = std::env::var("HERDR_SOAK_SECONDS").map_or(20, |seconds| seconds.parse().unwrap());
    let rounds = (seconds * 1000 / ROUND.as_millis() as u64) as u32;
    let (session, mut random) = (Session::start().await, fastrand::Rng::with_seed(8));
    let mut panes = Vec::new();
    for _ in 0..PANES {
        let pane = workspace(&session, "soak").await.unwrap();
        fill(&session, &pane.pane_id).await;
        panes.push(pane);
    }
    let ours = session.ping().await;
    let usage = || [ours.pid, ours.keeper_pid.unwrap()].map(Usage::of);
    let never_reads = session.connect().await;
    let _events = never_reads.server().watch_events(pb::WatchEventsRequest::default()).await.unwrap();

    let (before, began) = (usage(), Instant::now());
    let mut halfway = before;
    for number in 0..rounds {
        if number == rounds / 2 {
            halfway = usage();
        }
        sleep_until(began + ROUND * number).await;
        round(&session, &mut panes, &mut random).await;
        if number % 100 == 0 {
            println!("{:.0?}: {:?}", began.elapsed(), usage());
        }
    }

    let at_rest = |(now, then): (&Usage, &Usage)| {
        now.descriptors <= then.descriptors && now.threads <= then.threads && now.zombies == 0
    };
    let after = eventually("the session to come to rest", async || {
        Some(usage()).filter(|now| now.iter().zip(&before).all(at_rest))
    })
    .await;
    println!("{} connections\nbefore: {before:?}\nafter: {after:?}", rounds as usize * CONNECTIONS_PER_ROUND);
    assert!(after.iter().zip(&halfway).all(|(now, then)| now.kilobytes <= then.kilobytes + SLACK_KILOBYTES));
    assert_eq!((session.ping().await.pid, session.snapshot().await.panes.len()), (ours.pid, PANES));
}
