//! Reads and replaces the state file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tokio::sync::Notify;

use super::format::{FORMAT, State};

/// Lets a burst of changes share one sync, which would otherwise stall the next write.
const SYNC_DELAY: Duration = Duration::from_millis(250);

pub struct StateFile {
    dir: PathBuf,
    path: PathBuf,
    written: Notify,
}

#[derive(Default)]
pub struct Loaded {
    pub state: State,
    /// What the user must be told.
    pub warnings: Vec<String>,
}

impl StateFile {
    pub fn open(dir: &Path) -> (Self, Loaded) {
        let file = Self { dir: dir.to_owned(), path: dir.join("state.json"), written: Notify::new() };
        let loaded = match fs::read(&file.path).map(|bytes| parse(&bytes)) {
            Ok(Ok(state)) => Loaded { state, warnings: Vec::new() },
            Err(error) if error.kind() == io::ErrorKind::NotFound => Loaded::default(),
            Ok(Err(cause)) => file.set_aside(&cause),
            Err(error) => file.set_aside(&error.to_string()),
        };
        (file, loaded)
    }

    fn set_aside(&self, cause: &str) -> Loaded {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let kept = self.dir.join(format!("state.unusable-{now}.json"));
        let fate = match fs::rename(&self.path, &kept) {
            Ok(()) => format!("it is kept as {}", kept.display()),
            Err(error) => format!("it could not be set aside: {error}"),
        };
        Loaded {
            state: State::default(),
            warnings: vec![format!("{}: {cause}; {fate}", self.path.display())],
        }
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let mut next = tempfile::Builder::new().prefix(".state-").tempfile_in(&self.dir)?;
        next.write_all(bytes)?;
        next.persist(&self.path)?;
        self.written.notify_one();
        Ok(())
    }

    pub async fn keep_synced(&self) {
        loop {
            self.written.notified().await;
            tokio::time::sleep(SYNC_DELAY).await;
            let paths = [self.path.clone(), self.dir.clone()];
            let sync = move || paths.iter().try_for_each(|path| File::open(path)?.sync_all());
            if let Ok(Err(error)) = tokio::task::spawn_blocking(sync).await {
                tracing::warn!("could not sync {}: {error}", self.path.display());
            }
        }
    }
}

fn parse(bytes: &[u8]) -> Result<State, String> {
    let state: State = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    if state.format != FORMAT {
        return Err(format!("its format is {}, and this version reads {FORMAT}", state.format));
    }
    state.check().map(|()| state)
}
