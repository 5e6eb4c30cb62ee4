//! A client machine and its hosts, each with its own network namespace, user database and home.

use std::fs;
use std::os::fd::AsRawFd;
use std::process::Command;

use herdr_tests::{Output, Session, eventually};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::process::Child;

const MARK: &str = "HERDR_TEST_NETWORK";

/// Runs the body of a `#[test]` in new network, mount and process namespaces. They reach nothing of the
/// machine's, and take every process with them when the test ends.
pub fn on_network(body: impl AsyncFnOnce(Network)) {
    if std::env::var_os(MARK).is_some() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        return runtime.block_on(async { body(Network::new().await).await });
    }
    // Unlike the offline tests of agents, these cannot use a user namespace: `sshd` changes user.
    let init = r#"PATH=$PATH:/usr/sbin; mount -t tmpfs run /run && mkdir /run/sshd && ip link set lo up && "$@"; exit $?"#;
    let status = Command::new("unshare")
        .args(["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", init, "sh"])
        .arg(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact", "--ignored", "--nocapture", "--quiet"])
        .env(MARK, "1")
        .status();
    assert!(status.unwrap().success(), "it failed in its namespaces; its output is above");
}

/// The client's side.
pub struct Network {
    pub client: Session,
    hosts: u8,
}

/// A host. Its SSH alias is its name, and its `herdr` is not on `sshd`'s `PATH`.
pub struct Machine {
    pub name: &'static str,
    pub address: String,
    pub session: Session,
    _sshd: Child,
}

impl Network {
    async fn new() -> Self {
        let client = Session::prepare();
        client.configure("onboarding = false");
        client.write(".ssh/config", "");
        write_users(&client);
        // `ssh` finds its files through the user database, whatever HOME says.
        shell(
            &client,
            "mount --bind passwd /etc/passwd && ssh-keygen -q -t ed25519 -N '' -f .ssh/id_ed25519",
        )
        .await;
        Self { client, hosts: 0 }
    }

    /// A host with a running server.
    pub async fn host(&mut self, name: &'static str) -> Machine {
        let mut machine = self.idle_host(name, "").await;
        machine.session.launch().await;
        machine
    }

    pub async fn idle_host(&mut self, name: &'static str, sshd_options: &str) -> Machine {
        self.hosts += 1;
        let (near, address) =
            (format!("192.0.2.{}", self.hosts * 4 + 1), format!("192.0.2.{}", self.hosts * 4 + 2));
        let mut session = Session::prepare();
        session.wrap(["ip", "netns", "exec", name]);
        write_users(&session);
        let (home, client) = (session.home().display(), self.client.home().display());
        let config = format!(
            "{sshd_options}\nHostKey {home}/host_key\nPidFile none\nStrictModes no\nPasswordAuthentication no\n"
        );
        session.write("sshd_config", config);
        let set_up = format!(
            r#"ip netns add {name} && ip link add name {name} type veth peer name wire netns {name}
               ip address add {near}/30 dev {name} && ip link set dev {name} up
               ip -n {name} address add {address}/30 dev wire
               ip -n {name} link set wire up && ip -n {name} link set lo up
               mkdir -p .ssh .local/bin && ln -s "$(command -v herdr)" .local/bin/herdr
               cp {client}/.ssh/id_ed25519.pub .ssh/authorized_keys
               ssh-keygen -q -t ed25519 -N '' -f host_key
               echo "{address} $(cat host_key.pub)" >>{client}/.ssh/known_hosts
               printf 'Host {name}\nHostName {address}\n' >>{client}/.ssh/config"#
        );
        shell(&session, &set_up).await;
        // `ip netns exec` also gives it mounts of its own.
        let sshd = "mount --bind passwd /etc/passwd && exec /usr/sbin/sshd -D -E ~/sshd.log -f ~/sshd_config";
        let _sshd = session.program("ip").args(["netns", "exec", name, "sh", "-c", sshd]).spawn().unwrap();
        eventually("sshd", async || TcpStream::connect((&*address, 22)).await.ok()).await;
        Machine { name, address, session, _sshd }
    }

    /// Runs `herdr --remote HOST …`.
    pub async fn remote(&self, host: &str, args: &[&str]) -> Output {
        self.client.cli(&[&["--remote", host], args].concat()).await
    }

    pub async fn save(&self, machine: &Machine) {
        self.client.cli(&["host", "add", machine.name]).await.success();
    }

    /// The processes of `ssh` that hold connections open.
    pub fn ssh_masters(&self) -> Vec<String> {
        processes(|line| line.starts_with("ssh: "))
    }

    pub fn relays(&self) -> Vec<String> {
        processes(|line| line.contains("\0remote-relay\0"))
    }
}

/// The pids with such a command line. Only this test's are in its `/proc`.
fn processes(is_wanted: fn(&str) -> bool) -> Vec<String> {
    let all = fs::read_dir("/proc").unwrap().flatten();
    let wanted = all
        .filter(|process| fs::read_to_string(process.path().join("cmdline")).is_ok_and(|it| is_wanted(&it)));
    wanted.map(|process| process.file_name().into_string().unwrap()).collect()
}

impl Drop for Network {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(herdr_sdk::paths::ssh_dir(self.client.dir()));
    }
}

impl Machine {
    /// Drops its packets without a word, or lets them through again.
    pub async fn set_link(&self, is_up: bool) {
        shell(
            &self.session,
            &format!("ip -n {} link set wire {}", self.name, if is_up { "up" } else { "down" }),
        )
        .await;
    }

    /// Listens on its loopback, once the port is free.
    pub async fn listen(&self, port: u16) -> TcpListener {
        let namespace = fs::File::open(format!("/run/netns/{}", self.name)).unwrap();
        // A socket stays in the namespace of the thread that made it.
        let socket = std::thread::spawn(move || {
            // SAFETY: the call takes no pointer, and changes only this thread.
            assert_eq!(unsafe { libc::setns(namespace.as_raw_fd(), 0) }, 0);
            TcpSocket::new_v4().unwrap()
        });
        let socket = socket.join().unwrap();
        socket.set_reuseaddr(true).unwrap();
        eventually("a free port", async || socket.bind(([127, 0, 0, 1], port).into()).ok()).await;
        socket.listen(16).unwrap()
    }

    pub fn logins(&self) -> usize {
        fs::read_to_string(self.session.home().join("sshd.log"))
            .unwrap()
            .matches("Accepted publickey")
            .count()
    }
}

/// Makes a pane's agent, named `worker`, report a state.
pub async fn report(session: &Session, pane: &str, state: &str) {
    let report =
        ["pane", "report-agent", pane, "--source", "custom:test", "--agent", "test", "--state", state];
    session.cli(&report).await.success();
    session.cli(&["agent", "rename", pane, "worker"]).await.success();
}

pub async fn shell(session: &Session, script: &str) -> String {
    Output::of(session.program("sh").args(["-ec", script])).await.success().to_owned()
}

fn write_users(session: &Session) {
    let home = session.home().display();
    session.write("passwd", format!("dev:*:0:0::{home}:/bin/sh\nsshd:*:100:65534::/run/sshd:/bin/false\n"));
}
