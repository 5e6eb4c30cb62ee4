//! The benchmark (Linux only). `beside` runs Herdr next to tmux and a bare PTY, `wide` runs it at
//! ordinary size and at ten times that, and `remote` does the same over SSH. With no argument, all run.

mod beside;
mod rows;
mod samples;
mod stage;
mod subject;
mod wide;

use std::time::Instant;

const PARTS: [&str; 3] = ["beside", "wide", "remote"];

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let wants = |part: &str| wanted.is_empty() || wanted.iter().any(|arg| arg == part);
    assert!(PARTS.into_iter().any(wants), "the parts are {PARTS:?}");
    if wants("beside") {
        beside::run().await;
    }
    if wants("wide") {
        wide::run(None).await;
    }
    if wants("remote") {
        wide::run(Some(&stage::Laptop::new().await)).await;
    }
}

/// Named figures, in the order in which they were measured. Lower is better in each.
type Figures = Vec<(String, f64)>;

async fn millis<T>(work: impl Future<Output = T>) -> f64 {
    let began = Instant::now();
    work.await;
    began.elapsed().as_secs_f64() * 1e3
}

fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() * percent / 100]
}

async fn median_of(runs: usize, mut measure: impl AsyncFnMut() -> f64) -> f64 {
    let mut values = Vec::new();
    for _ in 0..runs {
        values.push(measure().await);
    }
    percentile(values, 50)
}

/// Three significant digits or so.
fn shown(value: f64) -> String {
    let decimals = [100.0, 10.0].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}
