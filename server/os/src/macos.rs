//! macOS: libproc, sysctl and kqueue.

use std::ffi::{CStr, OsStr, c_int};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::RecvFlags;
use rustix::process::{Pid, Resource, getrlimit};
use rustix::shm;

use crate::Process;

/// `struct vnode_fdinfowithpath` and its flavour, of `<sys/proc_info.h>`, which libc lacks.
#[repr(C)]
struct OpenVnode {
    file_info: [u64; 3],
    vnode: libc::vnode_info_path,
}
const PROC_PIDFDVNODEPATHINFO: c_int = 2;

/// Has `call` fill in a C struct; it returns how many bytes it wrote.
///
/// # Safety
/// Any bytes must be a valid `T`, and `call` must write no more than the size it is given.
unsafe fn query<T>(call: impl FnOnce(*mut libc::c_void, c_int) -> c_int) -> Option<T> {
    let mut value = MaybeUninit::<T>::zeroed();
    let size = size_of::<T>() as c_int;
    // SAFETY: the caller vouches for `T`.
    (call(value.as_mut_ptr().cast(), size) == size).then(|| unsafe { value.assume_init() })
}

fn text_of(characters: &[libc::c_char]) -> Vec<u8> {
    characters.iter().map(|&character| character as u8).take_while(|&byte| byte != 0).collect()
}

fn path_of(vnode: &libc::vnode_info_path) -> PathBuf {
    OsStr::from_bytes(&text_of(vnode.vip_path.as_flattened())).into()
}

fn sysctl(name: &CStr) -> Option<u64> {
    // Little-endian, so a value of four bytes reads right too.
    let (mut value, mut size) = (0u64, size_of::<u64>());
    // SAFETY: the buffer is as large as `size` says.
    let failed =
        unsafe { libc::sysctlbyname(name.as_ptr(), (&raw mut value).cast(), &mut size, null_mut(), 0) };
    (failed == 0).then_some(value)
}

/// Everything but the arguments.
pub(crate) fn status(pid: u32) -> Option<Process> {
    // SAFETY: the struct is plain data, and is the one that this flavour fills.
    let info: libc::proc_bsdshortinfo = unsafe {
        query(|info, size| libc::proc_pidinfo(pid as c_int, libc::PROC_PIDT_SHORTBSDINFO, 0, info, size))?
    };
    let name = String::from_utf8_lossy_owned(text_of(&info.pbsi_comm));
    let process = Process { pid, parent: info.pbsi_ppid, group: info.pbsi_pgid, name, argv: Vec::new() };
    (info.pbsi_status != libc::SZOMB).then_some(process)
}

/// The processor time that a process has used.
pub fn cpu_time(pid: u32) -> Option<Duration> {
    // SAFETY: the struct is plain data, and is the one that this flavour fills.
    let info: libc::proc_taskinfo = unsafe {
        query(|info, size| libc::proc_pidinfo(pid as c_int, libc::PROC_PIDTASKINFO, 0, info, size))?
    };
    // The totals are in ticks of the time base, which are nanoseconds only on Intel.
    let ticks_per_second = sysctl(c"hw.tbfrequency").filter(|&rate| rate > 0)?;
    Some(Duration::from_secs_f64(
        (info.pti_total_user + info.pti_total_system) as f64 / ticks_per_second as f64,
    ))
}

fn list_pids(capacity: usize, list: impl FnOnce(*mut libc::c_void, c_int) -> c_int) -> Vec<u32> {
    let mut pids = vec![0u32; capacity];
    let count = list(pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as c_int);
    pids.truncate(count.max(0) as usize);
    pids.sort_unstable();
    pids
}

pub(crate) fn all_pids() -> Vec<u32> {
    let capacity = sysctl(c"kern.maxproc").unwrap_or(16_384) as usize;
    // SAFETY: the buffer is as large as `size` says.
    list_pids(capacity, |pids, size| unsafe { libc::proc_listallpids(pids, size) })
}

/// Pids that may be in a process group.
pub(crate) fn group_candidates(group: u32, limit: usize) -> Vec<u32> {
    // SAFETY: the buffer is as large as `size` says.
    let mut pids =
        list_pids(limit, |pids, size| unsafe { libc::proc_listpgrppids(group as c_int, pids, size) });
    pids.sort_by_key(|pid| pid.wrapping_sub(group));
    pids
}

/// The arguments and the environment, each as NUL-terminated strings.
fn start_strings(pid: u32) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid as c_int];
    let mut size = sysctl(c"kern.argmax")? as usize;
    let mut bytes = vec![0u8; size];
    // SAFETY: the name has three parts, and the buffer is as large as `size` says.
    if unsafe { libc::sysctl(name.as_mut_ptr(), 3, bytes.as_mut_ptr().cast(), &mut size, null_mut(), 0) } != 0
    {
        return None;
    }
    // The count of arguments, the executable's path, padding, the arguments, the environment.
    let (count, rest) = bytes.get(..size)?.split_first_chunk()?;
    let rest = &rest[rest.iter().position(|&byte| byte == 0)?..];
    let strings = &rest[rest.iter().position(|&byte| byte != 0)?..];
    let arguments = strings.split_inclusive(|&byte| byte == 0).take(u32::from_ne_bytes(*count) as usize);
    let (arguments, environment) = strings.split_at(arguments.map(<[u8]>::len).sum());
    Some((arguments.to_vec(), environment.to_vec()))
}

pub(crate) fn arguments(pid: u32) -> Option<Vec<u8>> {
    start_strings(pid).map(|(arguments, _)| arguments)
}

pub(crate) fn environment(pid: u32) -> Option<Vec<u8>> {
    start_strings(pid).map(|(_, environment)| environment)
}

/// A process's working directory.
pub fn cwd(pid: u32) -> Option<PathBuf> {
    // SAFETY: the struct is plain data, and is the one that this flavour fills.
    let info: libc::proc_vnodepathinfo = unsafe {
        query(|info, size| libc::proc_pidinfo(pid as c_int, libc::PROC_PIDVNODEPATHINFO, 0, info, size))?
    };
    Some(path_of(&info.pvi_cdir))
}

/// The paths of the files that a process has open.
pub fn open_files(pid: u32) -> Vec<PathBuf> {
    let pid = pid as c_int;
    let mut fds = vec![libc::proc_fdinfo { proc_fd: 0, proc_fdtype: 0 }; 4096];
    let size = size_of_val(&fds[..]) as c_int;
    // SAFETY: the buffer is as large as `size` says.
    let written = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDLISTFDS, 0, fds.as_mut_ptr().cast(), size) };
    fds.truncate(written.max(0) as usize / size_of::<libc::proc_fdinfo>());
    let files = fds.iter().filter(|fd| fd.proc_fdtype == libc::PROX_FDTYPE_VNODE as u32);
    // SAFETY: the struct is plain data, and is the one that this flavour fills.
    let open = |fd| unsafe {
        query(|info, size| libc::proc_pidfdinfo(pid, fd, PROC_PIDFDVNODEPATHINFO, info, size))
    };
    files.filter_map(|fd| open(fd.proc_fd)).map(|open: OpenVnode| path_of(&open.vnode)).collect()
}

pub(crate) const RELEASE_ADVICE: c_int = libc::MADV_FREE;

/// Empty memory that lasts for as long as any process holds it. Size it once, and map it.
pub fn shared_memory() -> io::Result<OwnedFd> {
    static MADE: AtomicU32 = AtomicU32::new(0);
    // Names may have 31 bytes.
    let name = format!("/herdr-{:x}-{:x}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
    let flags = shm::OFlags::CREATE | shm::OFlags::EXCL | shm::OFlags::RDWR;
    let memory = shm::open(&name, flags, shm::Mode::RUSR | shm::Mode::WUSR)?;
    shm::unlink(&name)?;
    Ok(memory)
}

/// An empty file to read and write, which lasts for as long as any process holds it.
pub fn unnamed_file() -> io::Result<OwnedFd> {
    Ok(tempfile::tempfile()?.into())
}

/// A descriptor that becomes readable when a process exits, be it our child or not.
pub fn exit_watch(pid: Pid) -> io::Result<OwnedFd> {
    // SAFETY: the call takes no arguments.
    let queue = match unsafe { libc::kqueue() } {
        -1 => return Err(io::Error::last_os_error()),
        // SAFETY: the descriptor is new, and nothing else owns it.
        fd => unsafe { OwnedFd::from_raw_fd(fd) },
    };
    fcntl_setfd(&queue, FdFlags::CLOEXEC)?;
    let change = libc::kevent {
        ident: pid.as_raw_pid() as usize,
        filter: libc::EVFILT_PROC,
        flags: libc::EV_ADD,
        fflags: libc::NOTE_EXIT,
        data: 0,
        udata: null_mut(),
    };
    // SAFETY: one change is passed, and no event is asked for.
    match unsafe { libc::kevent(queue.as_raw_fd(), &change, 1, null_mut(), 0, null()) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(queue),
    }
}

/// Makes this process the parent of its orphaned descendants, where the system can.
pub fn adopt_orphans() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The highest soft limit on open files that may be set.
pub(crate) fn max_open_files() -> Option<u64> {
    // The hard limit usually reads as infinite, which `setrlimit` refuses.
    [getrlimit(Resource::Nofile).maximum, sysctl(c"kern.maxfilesperproc")].into_iter().flatten().min()
}

/// Flags for `recvmsg` that mark received descriptors close-on-exec at once, where the system can.
pub fn receive_flags() -> RecvFlags {
    RecvFlags::empty()
}
