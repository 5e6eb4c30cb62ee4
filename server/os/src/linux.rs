//! Linux: `/proc`, memfd and pidfd.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{Dir, MemfdFlags, Mode, OFlags, SeekFrom, memfd_create, open, seek};
use rustix::net::RecvFlags;
use rustix::process::{Pid, PidfdFlags, Resource, getpid, getrlimit, pidfd_open, set_child_subreaper};

use crate::Process;

/// A process's name, and the fields of its `stat` that follow it.
fn stat(pid: u32) -> Option<(String, String)> {
    // One read gives the line, or more of its start than is used. `fs::read` would take several.
    let mut bytes = [0; 1024];
    let length = File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut bytes).ok()?;
    let stat = String::from_utf8_lossy(&bytes[..length]);
    // The name may itself hold spaces and brackets.
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(')')?;
    Some((name.to_owned(), rest.to_owned()))
}

/// Everything but the arguments.
pub(crate) fn status(pid: u32) -> Option<Process> {
    let (name, fields) = stat(pid)?;
    let mut fields = fields.split_ascii_whitespace();
    fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
    let parent = fields.next()?.parse().ok()?;
    let group = fields.next()?.parse().ok()?;
    Some(Process { pid, parent, group, name, argv: Vec::new() })
}

/// The processor time that a process has used, in steps of 10 ms.
pub fn cpu_time(pid: u32) -> Option<Duration> {
    let (_, fields) = stat(pid)?;
    let user_and_system = fields.split_ascii_whitespace().skip(11).take(2);
    let ticks: Option<u64> = user_and_system.map(|ticks| ticks.parse::<u64>().ok()).sum();
    // `USER_HZ` is 100 on every architecture that Rust supports.
    Some(Duration::from_millis(ticks? * 10))
}

pub(crate) fn all_pids() -> Vec<u32> {
    pids_from(0).collect()
}

/// Pids that may be in a process group: those given out since its leader's.
///
/// No call lists a group, and many kernels are built without `/proc/PID/task/TID/children`.
pub(crate) fn group_candidates(group: u32, limit: usize) -> Vec<u32> {
    let mut pids: Vec<u32> = pids_from(group).take(limit).collect();
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let newest = load.split_ascii_whitespace().last().and_then(|pid| pid.parse::<u32>().ok());
    if let Some(newest) = newest.filter(|&newest| newest < group) {
        // The numbers have wrapped around.
        pids.extend(pids_from(0).take_while(|&pid| pid <= newest).take(limit - pids.len()));
    }
    pids
}

/// The pids that exist, rising from `first`.
fn pids_from(first: u32) -> impl Iterator<Item = u32> {
    // In /proc, a process's entry lies at its pid plus this.
    const PID_OFFSET: u64 = 258;
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let entries = open("/proc", flags, Mode::empty()).and_then(|proc| {
        seek(&proc, SeekFrom::Start(u64::from(first) + PID_OFFSET))?;
        Dir::new(proc)
    });
    let entries = entries.into_iter().flatten().map_while(Result::ok);
    entries.filter_map(|entry| entry.file_name().to_str().ok()?.parse().ok())
}

pub(crate) fn arguments(pid: u32) -> Option<Vec<u8>> {
    fs::read(format!("/proc/{pid}/cmdline")).ok()
}

pub(crate) fn environment(pid: u32) -> Option<Vec<u8>> {
    fs::read(format!("/proc/{pid}/environ")).ok()
}

/// A process's working directory.
pub fn cwd(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

/// The paths of the files that a process has open.
pub fn open_files(pid: u32) -> Vec<PathBuf> {
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    descriptors.filter_map(|fd| fs::read_link(fd.path()).ok()).filter(|path| path.is_absolute()).collect()
}

pub(crate) const RELEASE_ADVICE: libc::c_int = libc::MADV_REMOVE;

/// Empty memory that lasts for as long as any process holds it. Size it once, and map it.
pub fn shared_memory() -> io::Result<OwnedFd> {
    Ok(memfd_create("herdr-pane", MemfdFlags::CLOEXEC)?)
}

/// An empty file to read and write, which lasts for as long as any process holds it.
pub fn unnamed_file() -> io::Result<OwnedFd> {
    Ok(memfd_create("herdr-file", MemfdFlags::CLOEXEC)?)
}

/// A descriptor that becomes readable when a process exits, be it our child or not.
pub fn exit_watch(pid: Pid) -> io::Result<OwnedFd> {
    Ok(pidfd_open(pid, PidfdFlags::empty())?)
}

/// Makes this process the parent of its orphaned descendants, where the system can.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// The highest soft limit on open files that may be set.
pub(crate) fn max_open_files() -> Option<u64> {
    getrlimit(Resource::Nofile).maximum
}

/// Flags for `recvmsg` that mark received descriptors close-on-exec at once, where the system can.
pub fn receive_flags() -> RecvFlags {
    RecvFlags::CMSG_CLOEXEC
}
