//! Timings, each with the longest that its work made another caller wait.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use herdr_tests::Session;
use serde_json::{Value, json};

use crate::{median_of, millis, shown};

struct Row {
    name: String,
    millis: f64,
    /// The slowest of the pings that were made meanwhile, for rows that are one long piece of work.
    longest_pause: Option<f64>,
}

#[derive(Default)]
pub struct Rows(Vec<Row>);

impl Rows {
    /// A quick step, many times over.
    pub async fn each<T>(&mut self, name: &str, call: impl AsyncFn() -> T) {
        let millis = median_of(41, async || millis(call()).await).await;
        self.0.push(Row { name: name.into(), millis, longest_pause: None });
    }

    /// A piece of work during which the server is not there to ping.
    pub async fn unwatched<T>(&mut self, name: &str, work: impl Future<Output = T>) {
        self.0.push(Row { name: name.into(), millis: millis(work).await, longest_pause: None });
    }

    pub async fn once<T>(&mut self, session: &Session, name: &str, work: impl Future<Output = T>) -> T {
        let (done, socket) = (Arc::new(AtomicBool::new(false)), session.socket().to_owned());
        let is_done = done.clone();
        let pings = std::thread::spawn(move || {
            let mut longest = Duration::ZERO;
            while !is_done.load(Relaxed) {
                let began = Instant::now();
                json_line(&socket, "ping", json!({}));
                longest = longest.max(began.elapsed());
                std::thread::sleep(Duration::from_millis(2));
            }
            longest.as_secs_f64() * 1e3
        });
        let mut outcome = None;
        let millis = millis(async { outcome = Some(work.await) }).await;
        done.store(true, Relaxed);
        self.0.push(Row { name: name.into(), millis, longest_pause: Some(pings.join().unwrap()) });
        outcome.unwrap()
    }

    pub fn print_beside(self, large: Self) {
        println!("| | 1×, ms | 10×, ms | Growth | Longest pause at 10×, ms |\n|---|--:|--:|--:|--:|");
        for (ordinary, Row { name, millis, longest_pause }) in self.0.into_iter().zip(large.0) {
            let (growth, pause) = (millis / ordinary.millis, longest_pause.map_or_default(shown));
            println!("| {name} | {} | {} | {growth:.1} | {pause} |", shown(ordinary.millis), shown(millis));
        }
    }
}

pub fn json_line(socket: &std::path::Path, method: &str, params: Value) {
    let (mut stream, mut reply) = (UnixStream::connect(socket).unwrap(), String::new());
    stream
        .write_all(format!("{}\n", json!({"id": "1", "method": method, "params": params})).as_bytes())
        .unwrap();
    BufReader::new(stream).read_line(&mut reply).unwrap();
    assert!(!reply.contains(r#""error":"#), "{reply}");
}
