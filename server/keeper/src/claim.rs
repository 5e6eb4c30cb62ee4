//! Becoming a session's one keeper: its directory, its lock and its socket.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::time::{Duration, Instant};

use herdr_proto::{Error, Result};
use rustix::fs::Mode;
use rustix::process::{geteuid, umask};

const LOCK: &str = "herdr.lock";

/// How long the lock's holder gets to turn out to be dying, and how long to finish a stop.
const DYING: Duration = Duration::from_millis(100);
const STOPPING: Duration = Duration::from_secs(5);

/// Creates a directory that only its owner may enter, or makes an existing one so.
fn private_dir(dir: &Path) -> io::Result<()> {
    create_dir(dir)?;
    let found = fs::metadata(dir)?;
    let is_communal = found.mode() & 0o1000 != 0;
    if found.mode() & 0o077 != 0 && found.uid() == geteuid().as_raw() && !is_communal {
        fs::set_permissions(dir, Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// Takes the session's lock, and then listens on its socket.
pub fn claim(dir: &Path, socket: &Path) -> Result<(File, UnixListener)> {
    let failed = |path: &Path, error: io::Error| match error.kind() {
        ErrorKind::AddrInUse => Error::refused(
            "server_already_running",
            format!("a server is already running on {}", socket.display()),
        ),
        _ => Error::failed("server_start_failed", format!("cannot use {}: {error}", path.display())),
    };
    let lock = private_dir(dir).and_then(|()| lock(dir, socket)).map_err(|error| failed(dir, error))?;
    let listener = listen(socket).map_err(|error| failed(socket, error))?;
    Ok((lock, listener))
}

/// Whether a keeper or a server still has the session in this directory.
pub fn is_claimed(dir: &Path) -> bool {
    File::open(dir.join(LOCK))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn create_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)
}

fn lock(dir: &Path, socket: &Path) -> io::Result<File> {
    let file = File::options().create(true).append(true).mode(0o600).open(dir.join(LOCK))?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            // A session that is stopping gives up its socket first.
            Err(TryLockError::WouldBlock)
                if start.elapsed() > if socket.exists() { DYING } else { STOPPING } =>
            {
                return Err(ErrorKind::AddrInUse.into());
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}

fn listen(socket: &Path) -> io::Result<UnixListener> {
    let dir = socket.parent().filter(|dir| !dir.is_empty()).unwrap_or(".".as_ref());
    create_dir(dir)?;
    // A short socket path lies under /tmp, where another user could have made the directory first.
    if ![0, geteuid().as_raw()].contains(&fs::symlink_metadata(dir)?.uid()) && !geteuid().is_root() {
        return Err(io::Error::other("its directory belongs to another user"));
    }
    match fs::symlink_metadata(socket) {
        Err(_) => {}
        Ok(found) if !found.file_type().is_socket() => return Err(io::Error::other("it is not a socket")),
        // Another session, or Herdr 0.8, can be listening here without our lock.
        Ok(_) => match UnixStream::connect(socket) {
            Ok(_) => return Err(ErrorKind::AddrInUse.into()),
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => fs::remove_file(socket)?,
            Err(error) => return Err(error),
        },
    }
    let previous = umask(Mode::from_raw_mode(0o177));
    // Scripts wait for the file, so it gets its name only once it listens.
    let unnamed = tempfile::Builder::new().prefix(".").make_in(dir, |path| UnixListener::bind(path));
    umask(previous);
    Ok(unnamed?.persist_noclobber(socket)?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

    use super::*;

    #[test]
    fn a_socket_that_exists_takes_calls() {
        // On one core, the caller's waking cuts in at any step of the listener's.
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core).unwrap();
        let dir = tempfile::tempdir_in("/tmp").unwrap();
        for number in 0..2000 {
            let socket = dir.path().join(number.to_string());
            std::thread::scope(|scope| {
                let listening = scope.spawn(|| listen(&socket).unwrap());
                while !socket.exists() && !listening.is_finished() {
                    std::thread::sleep(Duration::from_micros(number % 40));
                }
                UnixStream::connect(&socket).unwrap();
                listening.join().unwrap();
            });
        }
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2000);
    }
}
