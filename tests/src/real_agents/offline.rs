//! Moves a test into namespaces where loopback is the only network.

use std::ffi::OsString;
use std::process::{Command, ExitStatus};

use parking_lot::Mutex;

const MARK: &str = "HERDR_TEST_OFFLINE";

pub(super) fn is_inside() -> bool {
    std::env::var_os(MARK).is_some()
}

/// Runs the body of a `#[test]` in a new process that has no network, and that takes everything it
/// started with it when it ends. The model, the servers and the agents all share its loopback.
pub fn offline(body: impl Future<Output = ()>) {
    if is_inside() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        return runtime.expect("a runtime").block_on(body);
    }
    // An agent takes most of a core and up to a gigabyte.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    // The test runner names each thread after its test.
    let test =
        std::thread::current().name().filter(|name| *name != "main").expect("a test's thread").to_owned();
    let arguments = [&test, "--exact", "--include-ignored", "--nocapture", "--quiet"];
    let status = run_offline(arguments.map(OsString::from)).expect("not inside yet");
    assert!(status.success(), "{test} failed in its namespace; its output is above");
}

/// Runs this program again, offline, with these arguments. `None` if it is offline already.
pub fn run_offline(arguments: impl IntoIterator<Item = OsString>) -> Option<ExitStatus> {
    (!is_inside()).then(|| {
        let kept = ["PATH", "HERDR_CI_CACHE", "RUST_BACKTRACE", "TMPDIR", "CARGO_BIN_EXE_herdr"];
        Command::new("unshare")
            .args(["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"])
            // The shell stays, as the init process that reaps orphans.
            .args(["sh", "-c", r#"PATH="$PATH:/usr/sbin" ip link set lo up && "$@"; exit $?"#, "sh"])
            .arg(std::env::current_exe().expect("this program's path"))
            .args(arguments)
            .env_clear()
            .envs(kept.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .env(MARK, "1")
            .status()
            .expect("unshare, from util-linux")
    })
}
