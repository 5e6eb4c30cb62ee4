//! Herdr or tmux in a home of its own, driven only through its command line.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use herdr_tests::{OnPty, Session};

#[derive(Clone, Copy, PartialEq)]
pub enum Program {
    Herdr,
    Tmux,
}

pub struct Subject {
    program: Program,
    pub home: Session,
    pub first: String,
    /// Its server's processes and its clients.
    pids: Vec<u32>,
    children: Vec<Box<dyn portable_pty::Child + Send + Sync>>,
}

impl Subject {
    pub fn prepare(program: Program) -> Self {
        let mut home = Session::prepare();
        home.set_env("TERM", "xterm-256color").configure("onboarding = false\n");
        home.write(".tmux.conf", "set -g history-limit 10000\nset -g default-command /bin/sh\n");
        Self { program, home, first: String::new(), pids: Vec::new(), children: Vec::new() }
    }

    pub async fn started(program: Program) -> Self {
        let mut subject = Self::prepare(program);
        subject.start();
        subject.pids = match program {
            Program::Tmux => vec![subject.call(&["display", "-p", "#{pid}"]).trim().parse().unwrap()],
            Program::Herdr => {
                let ping =
                    subject.home.connect().await.server().ping(herdr_sdk::v1::PingRequest {}).await.unwrap();
                ping.get_ref().keeper_pid.into_iter().chain([ping.get_ref().pid]).collect()
            }
        };
        subject
    }

    /// Starts the server and its first pane.
    pub fn start(&mut self) {
        self.first = match self.program {
            Program::Tmux => {
                self.call(&["new-session", "-d", "-x", "120", "-y", "40", "-PF", "#{pane_id}"]).trim().into()
            }
            Program::Herdr => {
                self.children
                    .push(Box::new(self.command(&["server"]).stdout(Stdio::null()).spawn().unwrap()));
                spin(|| self.home.socket().exists().then_some(()));
                self.new_pane()
            }
        };
    }

    fn argv(&self, args: &[&str]) -> Vec<PathBuf> {
        let start = match self.program {
            Program::Herdr => vec![herdr_tests::binary()],
            Program::Tmux => vec![tmux(), "-S".into(), self.home.home().join("tmux.sock")],
        };
        start.into_iter().chain(args.iter().map(Into::into)).collect()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let argv = self.argv(args);
        let mut command = self.home.program(&argv[0]).into_std();
        command.args(&argv[1..]);
        command
    }

    fn call(&self, args: &[&str]) -> String {
        herdr_tests::Output::from(self.command(args).output().unwrap()).success().to_owned()
    }

    fn either(&self, herdr: &[&str], tmux: &[&str]) -> String {
        self.call(if self.program == Program::Herdr { herdr } else { tmux })
    }

    pub fn list(&self) {
        self.either(&["pane", "list"], &["list-panes", "-a"]);
    }

    pub fn new_pane(&self) -> String {
        let answer = self.either(&["workspace", "create"], &["new-window", "-d", "-PF", "#{pane_id}"]);
        let json = serde_json::from_str::<serde_json::Value>(&answer).unwrap_or_default();
        json["result"]["root_pane"]["pane_id"].as_str().unwrap_or(answer.trim()).to_owned()
    }

    pub fn run(&self, pane: &str, line: &str) {
        self.either(&["pane", "run", pane, line], &["send-keys", "-t", pane, line, "Enter"]);
    }

    pub fn read(&self, pane: &str, lines: usize) -> String {
        let herdr = ["pane", "read", pane, "--source", "recent-unwrapped", "--lines", &lines.to_string()];
        self.either(&herdr, &["capture-pane", "-pJ", "-t", pane, "-S", &format!("-{lines}")])
    }

    /// Runs a line in a pane, and returns what it printed to its standard output.
    pub fn ask(&self, pane: &str, line: &str) -> String {
        let answer = self.home.home().join("answer");
        self.run(pane, &format!("({line}) >~/partial; mv ~/partial ~/answer"));
        let text = spin(|| fs::read_to_string(&answer).ok());
        fs::remove_file(answer).unwrap();
        text.trim().to_owned()
    }

    /// Starts the interactive client, and returns its terminal.
    pub fn attach(&mut self) -> File {
        let argv = self.argv(if self.program == Program::Herdr { &[] } else { &["attach"] });
        let client = OnPty::spawn(&self.home, argv, (160, 45));
        let terminal = client.terminal();
        self.pids.extend(client.child.process_id());
        self.children.push(client.child);
        terminal
    }

    pub fn cpu_millis(&self) -> f64 {
        let used = |&pid: &u32| {
            let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
            // SAFETY: each call writes to the one value that it is given.
            let failed = unsafe {
                libc::clock_getcpuclockid(pid as i32, &mut clock) | libc::clock_gettime(clock, &mut time)
            };
            assert_eq!(failed, 0, "process {pid} has gone");
            time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
        };
        self.pids.iter().map(used).sum()
    }

    /// Proportional set size, with shared memory counted once whether it is mapped or not.
    pub fn megabytes(&self) -> f64 {
        let (mut kilobytes, mut shared) = (0, HashMap::new());
        for pid in &self.pids {
            let usage = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap();
            let field = |name| {
                usage
                    .split_whitespace()
                    .skip_while(|&word| word != name)
                    .nth(1)
                    .unwrap()
                    .parse::<u64>()
                    .unwrap()
            };
            kilobytes += field("Pss:") - field("Pss_Shmem:");
            let open = fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten().map(|entry| entry.path());
            let in_memory = open
                .filter(|fd| fd.read_link().is_ok_and(|name| name.to_string_lossy().starts_with("/memfd:")));
            shared.extend(
                in_memory.filter_map(|fd| fd.metadata().ok()).map(|file| (file.ino(), file.blocks() / 2)),
            );
        }
        (kilobytes + shared.values().sum::<u64>()) as f64 / 1024.0
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        self.either(&["server", "stop"], &["kill-server"]);
        for child in &mut self.children {
            _ = (child.kill(), child.wait());
        }
    }
}

fn tmux() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .map(|dir| dir.join("tmux"))
        .find(|file| file.is_file())
        .expect("tmux on the PATH")
}

/// Looks often enough not to blur a figure.
pub fn spin<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match probe() {
            Some(found) => return found,
            None => assert!(began.elapsed() < herdr_tests::PATIENCE, "gave up waiting"),
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}
