//! What a slow link costs, counted in round trips. It prints the figures that docs/remote.md gives.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use herdr_tests::Tui;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, sleep_until};

use crate::network::{on_network, shell};

/// So long by default that a busy machine's own delays are small beside it.
fn round_trip() -> Duration {
    Duration::from_millis(
        std::env::var("HERDR_TEST_ROUND_TRIP_MS").map_or(400, |millis| millis.parse().unwrap()),
    )
}

/// Relays a loopback port to a host's `sshd`, with a delay. Returns the port, and a count of the bytes relayed.
async fn slow_relay(address: String) -> (u16, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, bytes) = (listener.local_addr().unwrap().port(), Arc::new(AtomicUsize::new(0)));
    let counted = bytes.clone();
    tokio::spawn(async move {
        let ends = [listener.accept().await.unwrap().0, TcpStream::connect((address, 22)).await.unwrap()];
        ends.iter().for_each(|end| end.set_nodelay(true).unwrap());
        let [(from_near, to_near), (from_far, to_far)] = ends.map(TcpStream::into_split);
        tokio::join!(delay(from_near, to_far, &counted), delay(from_far, to_near, &counted));
    });
    (port, bytes)
}

async fn delay(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, bytes: &AtomicUsize) {
    let (sender, mut in_flight) = tokio::sync::mpsc::unbounded_channel();
    let take = async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = from.read(&mut buffer).await {
            bytes.fetch_add(count, Ordering::Relaxed);
            sender.send((Instant::now() + round_trip() / 2, buffer[..count].to_vec())).unwrap();
        }
    };
    let deliver = async {
        while let Some((due, data)) = in_flight.recv().await {
            sleep_until(due).await;
            let _ = to.write_all(&data).await;
        }
    };
    tokio::join!(take, deliver);
}

/// Prints the median of nine tries, and returns the quickest in round trips.
async fn measure(what: &str, mut once: impl AsyncFnMut(usize)) -> f64 {
    let mut times = Vec::new();
    for attempt in 0..9 {
        let began = Instant::now();
        once(attempt).await;
        times.push(began.elapsed());
    }
    times.sort();
    println!("{what}: median {:.1?}, least {:.1?}", times[4], times[0]);
    times[0].div_duration_f64(round_trip())
}

#[test]
#[ignore = "needs root and sshd"]
fn a_repeated_call_and_a_key_take_one_round_trip_each() {
    on_network(async |mut network| {
        let host = network.host("box").await;
        let pane = host.session.shell().await;
        let (port, bytes) = slow_relay(host.address.clone()).await;
        let alias = format!(
            r"printf 'Host far\nHostName 127.0.0.1\nPort {port}\nHostKeyAlias {}\n' >>.ssh/config",
            host.address
        );
        shell(&network.client, &alias).await;

        let get =
            async |destination| _ = network.remote(destination, &["pane", "get", &pane]).await.success();
        tokio::join!(get("box"), get("far"));
        measure("a local call", async |_| _ = host.session.cli(&["pane", "get", &pane]).await.success())
            .await;
        measure("a call with no delay", async |_| get("box").await).await;
        let call = measure("a call", async |_| get("far").await).await;

        let tui = Tui::spawn(&network.client, &["--remote", "far"], (120, 40));
        tui.sees("│$").await;
        let echo = measure("key echo", async |typed| {
            tui.send("x");
            tui.sees(&format!("$ {}", "x".repeat(typed + 1))).await;
        });
        let echo = echo.await;

        tui.send("\x15trap 'echo stop$((1+1))' INT; base64 /dev/urandom\r");
        sleep(round_trip() * 2).await;
        let (before, began) = (bytes.load(Ordering::Relaxed), Instant::now());
        sleep(Duration::from_secs(2)).await;
        let rate = (bytes.load(Ordering::Relaxed) - before) as f64 / began.elapsed().as_secs_f64();
        let interrupted = Instant::now();
        tui.send("\x03");
        tui.sees("stop2").await;
        println!(
            "a flood: {:.0} kB/s, and {:.1?} from ctrl+c to the prompt",
            rate / 1000.0,
            interrupted.elapsed()
        );

        assert!(call < 1.5 && echo < 1.3 && rate < 1e6, "{call} and {echo} round trips, {rate} B/s");
    });
}
