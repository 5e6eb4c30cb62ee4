//! This process's table of open files.

use std::os::fd::{AsFd, AsRawFd, RawFd};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::platform;

/// The most descriptors that can still be opened, judged by the newest: each takes the lowest free number.
pub fn descriptors_left_after(newest: impl AsFd) -> u64 {
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    limit.saturating_sub(newest.as_fd().as_raw_fd() as u64 + 1)
}

/// Raises the soft limit on open files as far as the system lets it, and returns what it was.
pub fn raise_open_files() -> Option<u64> {
    let limit = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: platform::max_open_files(), ..limit });
    limit.current
}

/// Keeps whatever our own starter left open from reaching our children.
pub fn seal_inherited_descriptors() {
    for entry in std::fs::read_dir("/dev/fd").into_iter().flatten().flatten() {
        if let Some(fd @ 3..) = entry.file_name().to_str().and_then(|name| name.parse::<RawFd>().ok()) {
            // SAFETY: the call takes no pointer, and merely fails if the descriptor has closed.
            unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
}
