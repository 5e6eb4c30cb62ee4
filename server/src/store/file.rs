//! The state on disk: the file itself, and the last few good copies of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::format::{FORMAT, State, Unusable};

const COPIES: u32 = 3;
/// How often the copies move down by one. The newest follows every change.
const COPY_SPACING: Duration = Duration::from_secs(600);

pub struct StateFile {
    dir: PathBuf,
    path: PathBuf,
    syncing: Mutex<()>,
}

pub struct Loaded {
    pub state: State,
    /// Whether it comes from the running session, and so knows every pane.
    pub is_current: bool,
    /// What the user must be told.
    pub warnings: Vec<String>,
}

impl StateFile {
    pub fn open(dir: &Path) -> (Self, Loaded) {
        let mut file = Self { dir: dir.to_owned(), path: dir.join("state.json"), syncing: Mutex::default() };
        let mut warnings = Vec::new();
        let mut found = read(&file.path);
        if let Some(Err(newer @ Unusable::Newer(_))) = &found {
            let theirs = std::mem::replace(&mut file.path, dir.join(format!("state.v{FORMAT}.json")));
            let (theirs, ours) = (theirs.display(), file.path.display());
            warnings
                .push(format!("{theirs}: {newer}; it is left as it is, and this version saves to {ours}"));
            found = read(&file.path).or_else(|| file.last_good(&mut warnings).map(Ok));
        }
        let state = match found {
            Some(Err(cause)) => {
                warnings.push(file.set_aside(&cause));
                file.last_good(&mut warnings)
            }
            found => found.and_then(Result::ok),
        };
        (file, Loaded { state: state.unwrap_or_default(), is_current: false, warnings })
    }

    fn set_aside(&self, cause: &Unusable) -> String {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let kept = self.dir.join(format!("state.unusable-{now}.json"));
        let fate = match fs::rename(&self.path, &kept) {
            Ok(()) => format!("it is kept as {}", kept.display()),
            Err(error) => format!("it could not be set aside: {error}"),
        };
        format!("{}: {cause}; {fate}", self.path.display())
    }

    fn last_good(&self, warnings: &mut Vec<String>) -> Option<State> {
        let (path, mut state) = (1..=COPIES).map(|age| self.copy(age)).find_map(|path| {
            let state = read(&path)?.ok()?;
            Some((path, state))
        })?;
        warnings.push(format!("the session was restored from its last good copy, {}", path.display()));
        state.skip_unrecorded_ids();
        Some(state)
    }

    /// Named by format, so that no version pushes out another's copies.
    fn copy(&self, age: u32) -> PathBuf {
        self.dir.join(format!("state.v{FORMAT}.good-{age}.json"))
    }

    /// Replaces the file whole or not at all. That outlasts our processes; a power cut needs [`Self::sync`].
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        replace(&self.path, bytes, |_| Ok(()))
    }

    /// Gets the file onto the disk, and makes `bytes`, which it was last given, the newest good copy.
    pub fn sync(&self, bytes: &[u8]) -> io::Result<()> {
        let _alone = self.syncing.lock();
        let second_age =
            fs::metadata(self.copy(2)).ok().and_then(|copy| copy.modified().ok()?.elapsed().ok());
        File::open(&self.path)?.sync_all()?;
        replace(&self.copy(1), bytes, |copy| {
            copy.sync_all()?;
            // Only now that the new copy has found room does an old one go.
            if second_age.is_none_or(|age| age >= COPY_SPACING) {
                (1..COPIES).rev().for_each(|age| _ = fs::rename(self.copy(age), self.copy(age + 1)));
            }
            Ok(())
        })?;
        File::open(&self.dir)?.sync_all()
    }
}

/// `None` if there is no such file.
fn read(path: &Path) -> Option<Result<State, Unusable>> {
    match fs::read(path) {
        Ok(bytes) => Some(State::parse(&bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => Some(Err(Unusable::Damaged(error.to_string()))),
    }
}

fn replace(path: &Path, bytes: &[u8], before_rename: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    // One fixed name, so that kills leave no litter. The session's lock makes us its only writer.
    let next = path.with_added_extension("next");
    // Truncating a file, or renaming over one, makes ext4 flush, which takes longer than all else in a call.
    _ = fs::remove_file(&next);
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(&next)?;
    let swap =
        || renameat_with(CWD, &next, CWD, path, RenameFlags::EXCHANGE).or_else(|_| fs::rename(&next, path));
    let replaced = file.write_all(bytes).and_then(|()| before_rename(&file)).and_then(|()| swap());
    _ = fs::remove_file(&next);
    replaced
}
