//! Deadlines and ages.

use std::time::{Duration, SystemTime};

use tokio::time::Instant;

/// Waits for the deadline, or for ever, without a timer, if there is none.
pub async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}

/// The time since the Unix epoch.
pub fn wall() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// An age in its largest unit, such as `2m`, and how long that stays true.
///
/// It counts whole seconds of the wall clock, so that all the ages on screen change in one frame.
pub fn age(since_ms: u64, now: Duration) -> (String, Duration) {
    let seconds = now.as_secs().saturating_sub(since_ms / 1000);
    let units = [(86_400, 'd'), (3600, 'h'), (60, 'm')];
    let (unit, letter) = units.into_iter().find(|&(unit, _)| seconds >= unit).unwrap_or((1, 's'));
    let lasts = Duration::from_secs(unit - seconds % unit) - Duration::from_nanos(now.subsec_nanos().into());
    (format!("{}{letter}", seconds / unit), lasts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_says_when_it_changes() {
        assert_eq!(age(1000, Duration::from_millis(41_250)), ("40s".into(), Duration::from_millis(750)));
        assert_eq!(age(0, Duration::from_secs(130)), ("2m".into(), Duration::from_secs(50)));
        assert_eq!(age(9000, Duration::from_secs(1)).0, "0s");
    }
}
