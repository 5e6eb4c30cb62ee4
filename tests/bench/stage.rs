//! A server to measure, and the way to it: its own socket, or SSH.

use std::ops::Deref;
use std::path::Path;

use herdr_sdk::Host;
use herdr_tests::{Output, Session, Tui};
use tokio::process::Command;

const SIZE: (u16, u16) = (160, 45);

/// The home that remote calls come from. Its `ssh` starts a real `sshd` for each login, over a pipe,
/// so that neither a port nor root is needed.
pub struct Laptop(Session);

impl Laptop {
    pub async fn new() -> Self {
        let home = Session::prepare();
        home.configure("onboarding = false");
        let keys = "ssh-keygen -q -t ed25519 -N '' -f key && command -v ssh";
        let ssh = Output::of(home.program("sh").args(["-c", keys])).await;
        // `ssh` finds its own config through the user database, whatever HOME says.
        home.script("ssh", &format!(r#"exec {} -F "$HOME/ssh_config" "$@""#, ssh.success().trim()));
        // SAFETY: no other thread reads the environment. The SDK takes its home and its `ssh` from there.
        unsafe {
            ["XDG_CONFIG_HOME", "HERDR_CONFIG_PATH"].into_iter().for_each(|name| std::env::remove_var(name));
            home.env().iter().for_each(|(name, value)| std::env::set_var(name, value));
        }
        Self(home)
    }

    /// Makes `box` the name of this session's machine.
    fn introduce(&self, far: &Session) {
        let (near, path) = (self.0.home().display(), far.env()[Path::new("PATH").as_os_str()].display());
        let sshd_config = format!(
            "HostKey {near}/key\nAuthorizedKeysFile {near}/key.pub\nStrictModes no\nPermitUserRC no\n\
             SetEnv HOME={} \"PATH={path}\"\n",
            far.home().display()
        );
        self.0.write("sshd_config", sshd_config);
        let ssh_config = format!(
            "ProxyCommand /usr/sbin/sshd -i -f {near}/sshd_config\nIdentityFile {near}/key\nIdentityAgent none\n\
             UserKnownHostsFile {near}/known_hosts\nStrictHostKeyChecking accept-new\n"
        );
        self.0.write("ssh_config", ssh_config);
    }
}

impl Drop for Laptop {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(herdr_sdk::paths::ssh_dir(self.0.dir()));
    }
}

/// Its commands, its TUIs and the calls of the session that it dereferences to all go the same way.
pub struct Stage<'a> {
    pub session: Session,
    laptop: Option<&'a Laptop>,
}

impl<'a> Stage<'a> {
    pub async fn start(laptop: Option<&'a Laptop>, config: &str) -> Self {
        let mut session = Session::with_config(&format!("onboarding = false\n{config}")).await;
        if let Some(laptop) = laptop {
            laptop.introduce(&session);
            let pid = session.ping().await.pid;
            session.use_client(Host::resolve(Some("box"), None).unwrap().connect().await.unwrap());
            assert_eq!(session.ping().await.pid, pid);
        }
        let stage = Self { session, laptop };
        // What is measured is a repeated command.
        stage.cli("tab list").await;
        stage
    }

    pub fn is_local(&self) -> bool {
        self.laptop.is_none()
    }

    fn caller(&self) -> (&Session, &'static [&'static str]) {
        self.laptop.map_or((&self.session, &[]), |laptop| (&laptop.0, &["--remote", "box"]))
    }

    pub fn command(&self, line: &str) -> Command {
        let (home, flags) = self.caller();
        let mut command = home.command(flags);
        command.args(line.split(' '));
        command
    }

    pub async fn cli(&self, line: &str) {
        Output::of(&mut self.command(line)).await.success();
    }

    /// A TUI, once it shows this text.
    pub async fn tui(&self, text: &str) -> Tui {
        let (home, flags) = self.caller();
        let tui = Tui::spawn(home, flags, SIZE);
        tui.sees(text).await;
        tui
    }
}

impl Deref for Stage<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        if let Some(laptop) = self.laptop {
            _ = laptop.0.command(&["host", "disconnect", "box"]).into_std().status();
        }
    }
}
