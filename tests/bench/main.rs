//! The benchmark (Linux only). `beside` runs Herdr next to tmux and a bare PTY, and `wide` runs it at
//! ordinary size and at ten times that. With no argument, both run.

mod beside;
mod samples;
mod subject;
mod wide;

use std::time::Instant;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let wants = |part: &str| wanted.is_empty() || wanted.iter().any(|arg| arg == part);
    assert!(wants("beside") || wants("wide"), "the parts are `beside` and `wide`");
    if wants("beside") {
        beside::run().await;
    }
    if wants("wide") {
        wide::run().await;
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
