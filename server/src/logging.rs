//! The server's log. Nothing that passes through a pane is ever logged.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const MAX_BYTES: u64 = 1 << 20;
const OLD_LOGS: u32 = 2;

/// Logs to `herdr-server.log`, at the levels that `HERDR_LOG` names (`herdr=debug`).
pub fn start(session_dir: &Path) {
    let asked = std::env::var("HERDR_LOG").ok().and_then(|levels| levels.parse::<Targets>().ok());
    let levels = asked.unwrap_or_else(|| Targets::new().with_target("herdr", Level::INFO));
    let log = Mutex::new(RotatingLog { path: session_dir.join("herdr-server.log"), open: None });
    let lines = tracing_subscriber::fmt::layer().with_writer(log).log_internal_errors(false);
    tracing_subscriber::registry().with(levels).with(lines).init();
    // A panic's message can quote the text that caused it, so only its place is kept.
    std::panic::set_hook(Box::new(|panic| {
        panic.location().inspect(|place| tracing::error!("panicked at {place}"));
    }));
}

struct RotatingLog {
    path: PathBuf,
    /// The file and its length.
    open: Option<(File, u64)>,
}

impl RotatingLog {
    fn older(&self, age: u32) -> PathBuf {
        self.path.with_added_extension(age.to_string())
    }

    fn open(&self) -> io::Result<(File, u64)> {
        if fs::metadata(&self.path).is_ok_and(|file| file.len() >= MAX_BYTES) {
            for age in (1..OLD_LOGS).rev() {
                _ = fs::rename(self.older(age), self.older(age + 1));
            }
            fs::rename(&self.path, self.older(1))?;
        }
        let file = File::options().create(true).append(true).mode(0o600).open(&self.path)?;
        let length = file.metadata()?.len();
        Ok((file, length))
    }
}

impl Write for RotatingLog {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let with_room = self.open.take().filter(|(_, length)| *length < MAX_BYTES);
        let (mut file, length) = with_room.map_or_else(|| self.open(), Ok)?;
        file.write_all(line)?;
        self.open = Some((file, length + line.len() as u64));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_lines_are_kept_in_three_bounded_files() {
        let dir = tempfile::tempdir().unwrap();
        let mut log = RotatingLog { path: dir.path().join("x.log"), open: None };
        for letter in *b"abcdefghi" {
            log.write_all(&vec![letter; MAX_BYTES as usize / 2]).unwrap();
        }
        let ends =
            |name| fs::read(dir.path().join(name)).map(|text| [text[0], text[text.len() - 1]]).unwrap();
        assert_eq!(["x.log.2", "x.log.1", "x.log"].map(ends), [*b"ef", *b"gh", *b"ii"]);
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 3);
    }
}
