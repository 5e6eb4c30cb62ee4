//! A real server in a temporary home, and ways to drive it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use herdr_sdk::v1::{self as pb, output_match};
use herdr_sdk::{Client, Host, paths};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::process::Command;

use crate::{Output, PATIENCE, eventually, within};

/// The binary under test. Cargo names it to the tests of the `herdr` package.
pub fn binary() -> PathBuf {
    std::env::var_os("CARGO_BIN_EXE_herdr").expect("run this test with `cargo test -p herdr`").into()
}

/// A server with a home, a socket and an environment of its own. Once launched, it dereferences to a
/// [`Client`]. Dropping it stops every server of that home, whoever started them.
///
/// Its methods panic on failure, since that fails the test.
pub struct Session {
    home: PathBuf,
    paths: paths::Session,
    env: BTreeMap<OsString, OsString>,
    binary: PathBuf,
    wrapper: Vec<OsString>,
    keeper: Option<Child>,
    client: Option<Client>,
    root: TempDir,
}

impl Session {
    /// A running server with the default config and no workspace.
    pub async fn start() -> Self {
        Self::with_config("").await
    }

    pub async fn with_config(config: &str) -> Self {
        let mut session = Self::prepare();
        session.configure(config);
        session.launch().await;
        session
    }

    /// A home with no server yet, to fill before [`Self::launch`].
    pub fn prepare() -> Self {
        Self::prepare_with_home_name("home")
    }

    pub fn prepare_with_home_name(name: &str) -> Self {
        let root = tempfile::Builder::new().prefix("herdr-test-").tempdir_in("/tmp").unwrap();
        let home = root.path().canonicalize().unwrap().join(name);
        // Panes find `herdr` here, and whatever a test adds with `script`.
        let bin = home.with_file_name("bin");
        [&home, &bin].into_iter().for_each(|dir| fs::create_dir(dir).unwrap());
        std::os::unix::fs::symlink(binary(), bin.join("herdr")).unwrap();
        let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
        let env = [
            ("HOME", home.to_str().unwrap()),
            ("PATH", &path),
            ("SHELL", "/bin/sh"),
            ("PS1", "$ "),
            ("LANG", "C.UTF-8"),
            ("HERDR_DISABLE_SOUND", "1"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ];
        Self {
            paths: paths::Session::within(&home.join(".config/herdr"), paths::DEFAULT_SESSION).unwrap(),
            env: env.iter().map(|(name, value)| (name.into(), value.into())).collect(),
            binary: binary(),
            wrapper: Vec::new(),
            keeper: None,
            client: None,
            home,
            root,
        }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The session's directory, which is also the config directory.
    pub fn dir(&self) -> &Path {
        &self.paths.dir
    }

    pub fn socket(&self) -> &Path {
        &self.paths.socket
    }

    pub fn host(&self) -> Host {
        Host::local(self.paths.clone())
    }

    /// The whole environment of the server and of every command.
    pub fn env(&self) -> &BTreeMap<OsString, OsString> {
        &self.env
    }

    pub fn set_env(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> &mut Self {
        self.env.insert(name.into(), value.into());
        self
    }

    pub fn remove_env(&mut self, name: impl AsRef<OsStr>) -> &mut Self {
        self.env.remove(name.as_ref());
        self
    }

    /// Uses another `herdr`, such as a copy that the test will replace.
    pub fn set_binary(&mut self, binary: impl Into<PathBuf>) -> &mut Self {
        self.binary = binary.into();
        self
    }

    /// Launches the server through this command, such as `unshare -rn` or `sh -c 'ulimit -n 64; exec "$@"' sh`.
    pub fn wrap(&mut self, wrapper: impl IntoIterator<Item = impl Into<OsString>>) -> &mut Self {
        self.wrapper = wrapper.into_iter().map(Into::into).collect();
        self
    }

    /// Writes a file at a path relative to the home, and returns its whole path.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes `config.toml`.
    pub fn configure(&self, config: &str) -> PathBuf {
        self.write(self.dir().join("config.toml"), config)
    }

    /// Puts an `sh` script first on the `PATH`.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.write(self.home.with_file_name("bin").join(name), format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Makes a git repository in the home, with one commit on `main`.
    pub async fn repository(&self, name: &str) -> PathBuf {
        let readme = self.write(Path::new(name).join("README"), "test\n");
        self.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
        let script = r#"cd "$0" && git init -qb main && git add . && git commit -qm first"#;
        Output::of(self.program("sh").args(["-c", script, name])).await.success();
        readme.parent().unwrap().to_owned()
    }

    /// Starts `herdr server` and waits until it answers.
    pub async fn launch(&mut self) {
        let complaints = self.root.path().join("server.stderr");
        let mut argv = self.wrapper.iter().map(OsString::as_os_str).chain([self.binary.as_os_str()]);
        let mut command = self.program(argv.next().unwrap()).into_std();
        command.args(argv).arg("server").process_group(0).stdin(Stdio::null()).stdout(Stdio::null());
        let keeper = self.keeper.insert(command.stderr(File::create(&complaints).unwrap()).spawn().unwrap());
        let client = eventually("the server to listen", async || {
            let exit = keeper.try_wait().unwrap();
            assert!(exit.is_none(), "the server ended: {}", fs::read_to_string(&complaints).unwrap());
            Client::connect(&self.paths).await.ok()
        });
        self.client = Some(client.await);
        self.ping().await;
    }

    /// Stops the server as `herdr server stop` does, and waits for its end.
    pub async fn stop(&mut self) {
        stop(&self.paths).await;
        self.ended().await;
    }

    /// Sends SIGKILL to the server and its keeper, as a power cut would.
    pub async fn kill(&mut self) {
        let ping = self.ping().await;
        // Stopped first, so that neither reacts to the other's death. The keeper goes last, since its
        // death orphans their process group, which wakes a stopped server.
        for signal in [Signal::STOP, Signal::KILL] {
            [ping.pid].into_iter().chain(ping.keeper_pid).for_each(|pid| send(pid, signal));
        }
        self.ended().await;
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        self.launch().await;
    }

    /// Sends SIGKILL to the server alone, and waits until the keeper has started another.
    pub async fn crash(&self) {
        let old = self.ping().await.pid;
        send(old, Signal::KILL);
        eventually("a new server", async || (self.ping().await.pid != old).then_some(())).await;
    }

    /// Waits until nothing listens on the socket and the process that was launched has ended.
    pub async fn ended(&mut self) {
        eventually("the server to end", async || {
            let is_gone = self.keeper.as_mut().is_none_or(|keeper| keeper.try_wait().unwrap().is_some());
            (is_gone && !self.paths.is_running()).then_some(())
        })
        .await;
    }

    /// Waits for an answer, through restarts.
    pub async fn ping(&self) -> pb::PingResponse {
        eventually("a ping", async || self.server().ping(pb::PingRequest {}).await.ok()).await.into_inner()
    }

    /// A connection of its own, also to a server that a command started.
    pub async fn connect(&self) -> Client {
        eventually("the server to listen", async || Client::connect(&self.paths).await.ok()).await
    }

    /// Makes this session's calls through another connection, such as one over SSH.
    pub fn use_client(&mut self, client: Client) {
        self.client = Some(client);
    }

    /// Any program, in the home and with the session's environment. It is killed when dropped.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.home).stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    /// `herdr` with these arguments, for [`Output::of`] or `spawn`.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(args);
        command
    }

    /// Runs `herdr` to its end.
    pub async fn cli(&self, args: &[&str]) -> Output {
        Output::of(&mut self.command(args)).await
    }

    /// Creates a workspace in the home, and returns its pane's id once the shell there has prompted.
    pub async fn shell(&self) -> String {
        self.shell_in(&self.home).await
    }

    pub async fn shell_in(&self, cwd: &Path) -> String {
        let request = pb::CreateWorkspaceRequest { cwd: cwd.to_str().map(Into::into), ..Default::default() };
        let created = self.workspaces().create_workspace(request).await.unwrap().into_inner();
        let pane_id = created.root_pane.unwrap().pane_id;
        eventually("a prompt", async || (!self.read(&pane_id).await.trim().is_empty()).then_some(())).await;
        pane_id
    }

    /// Types a command line and presses Enter.
    pub async fn run(&self, pane_id: &str, line: &str) {
        self.panes()
            .run_in_pane(pb::RunInPaneRequest { pane_id: pane_id.into(), text: line.into() })
            .await
            .unwrap();
    }

    /// All of a pane's text, with soft wraps joined.
    pub async fn read(&self, pane_id: &str) -> String {
        let source = pb::ReadSource::RecentUnwrapped.into();
        let request =
            pb::ReadPaneRequest { pane_id: pane_id.into(), source, lines: Some(u32::MAX), format: 0 };
        self.panes().read_pane(request).await.unwrap().into_inner().read.unwrap().text
    }

    /// Waits as `pane wait-output --match` does, and returns the line.
    pub async fn wait_for(&self, pane_id: &str, text: &str) -> String {
        let request = pb::WaitForOutputRequest {
            pane_id: pane_id.into(),
            r#match: Some(pb::OutputMatch { kind: Some(output_match::Kind::Substring(text.into())) }),
            timeout_ms: Some(PATIENCE.as_millis() as u64),
            ..Default::default()
        };
        match self.panes().wait_for_output(request).await {
            Ok(response) => response.into_inner().matched_line,
            Err(status) => panic!("no {text:?}: {}\n{}", status.message(), self.read(pane_id).await),
        }
    }

    pub async fn snapshot(&self) -> pb::Snapshot {
        self.server().get_snapshot(pb::GetSnapshotRequest {}).await.unwrap().into_inner().snapshot.unwrap()
    }

    fn all_sessions(&self) -> Vec<paths::Session> {
        let named = fs::read_dir(self.dir().join("sessions")).into_iter().flatten().flatten();
        let named =
            named.filter_map(|entry| paths::Session::within(self.dir(), entry.file_name().to_str()?).ok());
        named.chain([self.paths.clone()]).collect()
    }
}

impl Deref for Session {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.client.as_ref().expect("the session has not been launched")
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let sessions = self.all_sessions();
        // The test's own runtime cannot be entered from here.
        let stopper = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            sessions.iter().for_each(|session| runtime.block_on(stop(session)));
        });
        let _ = stopper.join();
        if let Some(mut keeper) = self.keeper.take() {
            let deadline = Instant::now() + Duration::from_secs(10);
            while matches!(keeper.try_wait(), Ok(None)) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(5));
            }
            let _ = keeper.kill().and_then(|()| keeper.wait());
        }
        if std::thread::panicking() {
            for log in [self.root.path().join("server.stderr"), self.dir().join("herdr-server.log")] {
                eprint!("{}", fs::read_to_string(log).unwrap_or_default());
            }
        }
    }
}

async fn stop(session: &paths::Session) {
    within("the server to stop", async {
        while let Ok(client) = Client::connect(session).await {
            let _ = client.server().stop_server(pb::StopServerRequest {}).await;
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}

fn send(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}
