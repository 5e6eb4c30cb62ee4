//! Processes, their groups and their sessions.

use std::collections::HashMap;

use libc::{getpgid, getsid, pid_t};

use crate::platform;

/// How many processes are asked for their group, so that a busy machine cannot make a look slow.
const MAX_CANDIDATES: usize = 512;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    pub parent: u32,
    pub group: u32,
    /// The kernel's name for it: at most 15 bytes on Linux and 16 on macOS.
    pub name: String,
    pub argv: Vec<String>,
}

/// `None` once it has exited, even if nobody has reaped it yet.
pub fn process(pid: u32) -> Option<Process> {
    platform::status(pid).map(with_argv)
}

/// Whether [`process`] would find it, without reading its arguments.
pub fn is_running(pid: u32) -> bool {
    platform::status(pid).is_some()
}

pub fn parent(pid: u32) -> Option<u32> {
    platform::status(pid).map(|process| process.parent).filter(|&parent| parent > 0)
}

/// A variable of the environment that the process was started with.
pub fn env_var(pid: u32, name: &str) -> Option<String> {
    let environment = platform::environment(pid)?;
    let mut entries = environment.split(|&byte| byte == 0);
    let value = entries.find_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="))?;
    Some(String::from_utf8_lossy(value).into_owned())
}

/// The members of a process group, oldest first. The cost does not grow with the machine's processes.
pub fn group_members(group: u32) -> Vec<Process> {
    let candidates = platform::group_candidates(group, MAX_CANDIDATES).into_iter();
    candidates.filter(|&pid| ask(getpgid, pid) == Some(group)).filter_map(process).collect()
}

/// The process groups in each of these sessions. It asks every process, so batch the calls.
pub fn session_groups(leaders: impl IntoIterator<Item = u32>) -> HashMap<u32, Vec<u32>> {
    let mut sessions: HashMap<_, _> = leaders.into_iter().map(|leader| (leader, vec![leader])).collect();
    for pid in platform::all_pids() {
        if let Some(groups) = ask(getsid, pid).and_then(|session| sessions.get_mut(&session)) {
            groups.extend(ask(getpgid, pid).filter(|group| !groups.contains(group)));
        }
    }
    sessions
}

/// Through libc, since kernel threads answer 0, which rustix takes to be impossible.
fn ask(call: unsafe extern "C" fn(pid_t) -> pid_t, pid: u32) -> Option<u32> {
    // SAFETY: `getpgid` and `getsid` take any number.
    u32::try_from(unsafe { call(pid as pid_t) }).ok()
}

fn with_argv(process: Process) -> Process {
    let bytes = platform::arguments(process.pid).unwrap_or_default();
    // A program that sets its own title leaves the rest of the old arguments as NULs.
    let text = String::from_utf8_lossy(&bytes);
    let argv = text.trim_end_matches('\0').split_terminator('\0').map(str::to_owned).collect();
    Process { argv, ..process }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_job_is_found_with_its_arguments_environment_and_directory() {
        let script = "sh -c 'echo up; read line'; true";
        let mut shell = Command::new("sh")
            .args(["-c", script])
            .env("HERDR_AGENT", "a=b")
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(shell.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let pid = shell.id();

        let members = group_members(pid);
        assert_eq!(members.len(), 2);
        assert_eq!(members[0].argv, ["sh", "-c", script]);
        assert_eq!(parent(members[1].pid), Some(pid));
        assert_eq!(env_var(pid, "HERDR_AGENT").as_deref(), Some("a=b"));
        assert_eq!(env_var(pid, "HERDR_AGEN"), None);
        assert_eq!(crate::cwd(pid), Some("/".into()));

        drop(shell.stdin.take());
        shell.wait().unwrap();
        assert_eq!(process(pid), None);
    }
}
