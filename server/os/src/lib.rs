//! Every call that differs between Linux and macOS.
//!
//! It reports facts about processes and hands out descriptors. What they mean for a pane or an agent
//! is left to the callers.

mod descriptors;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod platform;
mod processes;

use std::os::fd::{AsFd, AsRawFd};

pub use descriptors::{descriptors_left_after, raise_open_files, seal_inherited_descriptors};
pub use platform::{
    adopt_orphans, cpu_time, cwd, exit_watch, open_files, receive_flags, shared_memory, unnamed_file,
};
pub use processes::{Process, env_var, group_members, is_running, parent, process, session_groups};

/// The process group that a terminal's input goes to.
pub fn foreground_group(master: impl AsFd) -> Option<u32> {
    // SAFETY: the descriptor is open, and the call takes no pointer.
    let group = unsafe { libc::tcgetpgrp(master.as_fd().as_raw_fd()) };
    u32::try_from(group).ok().filter(|&group| group > 0)
}

/// Gives the pages of a mapping of [`shared_memory`] back to the system.
///
/// # Safety
/// The range must be page-aligned and inside such a mapping. Its contents are lost.
pub unsafe fn release_shared_pages(start: *mut u8, length: usize) {
    // SAFETY: the caller vouches for the range. A refusal only leaves the pages in use.
    unsafe { libc::madvise(start.cast(), length, platform::RELEASE_ADVICE) };
}

pub fn hostname() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}
