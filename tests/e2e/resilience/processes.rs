//! Starting a session, and starting and ending the processes in its panes.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::process::Stdio;

use herdr_tests::{Session, eventually};
use rustix::process::{Pid, Signal, test_kill_process};

use crate::support::*;

#[tokio::test]
async fn closing_a_pane_ends_children_that_ignore_hup_and_term() {
    let session = Session::start().await;
    let pane = workspace(&session, "stubborn").await.unwrap();
    session.script("stubborn", "trap '' HUP TERM; echo $$ >>pids; while :; do sleep 1; done");
    session.run(&pane.pane_id, "stubborn & (stubborn &); stubborn").await;
    let all_three = async || {
        fs::read_to_string(session.home().join("pids")).ok().filter(|pids| pids.lines().count() == 3)
    };
    let mut pids: Vec<u32> =
        eventually("the jobs", all_three).await.lines().map(|pid| pid.parse().unwrap()).collect();
    pids.push(shell_pid(&session, &pane.pane_id).await);

    close(&session, &pane.workspace_id).await.unwrap();
    // A zombie would still take a signal.
    let is_gone = |&pid: &u32| test_kill_process(Pid::from_raw(pid as i32).unwrap()).is_err();
    eventually("every process to be reaped", async || pids.iter().all(is_gone).then_some(())).await;
}

#[tokio::test]
async fn panes_inherit_no_identity_signal_descriptor_or_raised_limit() {
    let mut session = Session::prepare();
    for name in ["TMUX", "TMUX_PANE", "STY", "CLAUDECODE", "CODEX_THREAD_ID", "TERM_PROGRAM", "HERDR_AGENT"] {
        session.set_env(name, "outer");
    }
    session.set_env("MINE", "kept");
    session.wrap(["sh", "-c", r#"trap '' USR1; ulimit -Sn 300; exec "$@" 7</dev/null"#, "sh"]).launch().await;
    let pane = session.shell().await;
    session.script(
        "report",
        r#"sh -c 'kill -USR1 $$; exit 0'; signal=$?; [ -e /dev/fd/7 ] && leak=7
        echo "report: $(env | grep -c =outer) $MINE $TERM $(ulimit -Sn) $((signal > 128)) ${leak:-none}""#,
    );
    session.run(&pane, "report").await;
    assert_eq!(session.wait_for(&pane, "report:").await, "report: 0 kept xterm-256color 300 1 none");
}

#[tokio::test]
async fn a_command_that_cannot_be_run_fails_only_its_call() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let bad_interpreter = session.script("bad", "");
    fs::write(&bad_interpreter, "#!/no/such/interpreter\n").unwrap();
    for command in ["no-such-program", "bad"] {
        assert_eq!(split(&session, &pane, &[command]).await.unwrap_err().code, "spawn_failed", "{command}");
    }
    assert_eq!(session.snapshot().await.panes.len(), 1);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_split_follows_a_shell_into_a_directory_that_is_not_utf_8() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.run(&pane, r#"mkdir "$(printf 'caf\351')" && cd caf* && echo inside-$((1 + 1))"#).await;
    session.wait_for(&pane, "inside-2").await;
    let beside = split(&session, &pane, &[]).await.unwrap().pane_id;
    let [first, second] = [shell_pid(&session, &pane).await, shell_pid(&session, &beside).await];
    assert_eq!(herdr_os::cwd(first).unwrap(), herdr_os::cwd(second).unwrap());
}

#[tokio::test]
async fn a_long_home_gets_a_short_private_socket() {
    let mut session = Session::prepare_with_home_name(&"h".repeat(120));
    session.launch().await;
    let pane = session.shell().await;
    session.run(&pane, "herdr pane get $HERDR_PANE_ID >/dev/null; echo status-$?").await;
    assert_eq!(session.wait_for(&pane, "status-").await, "status-0");

    let dir = session.socket().parent().unwrap().to_owned();
    assert_eq!(fs::metadata(&dir).unwrap().permissions().mode() & 0o777, 0o700);
    session.stop().await;
    fs::remove_dir(dir).unwrap();
}

#[tokio::test]
async fn of_twenty_servers_started_at_once_one_wins() {
    let session = Session::prepare();
    let start = |_| session.command(&["server"]).stderr(Stdio::null()).spawn().unwrap();
    let mut servers: Vec<_> = (0..20).map(start).collect();
    eventually("the losers to give up", async || {
        servers.retain_mut(|server| {
            server.try_wait().unwrap().inspect(|end| assert_eq!(end.code(), Some(1))).is_none()
        });
        (servers.len() <= 1).then_some(())
    })
    .await;

    let ping = session.connect().await.server().ping(herdr_sdk::v1::PingRequest {}).await.unwrap();
    assert_eq!(ping.into_inner().keeper_pid, servers[0].id());
    session.cli(&["server", "stop"]).await.success();
    assert!(servers[0].wait().await.unwrap().success());
}

#[tokio::test]
async fn a_second_start_leaves_a_stopped_servers_socket_alone() {
    let session = Session::start().await;
    let (ours, socket) = (session.ping().await, fs::metadata(session.socket()).unwrap().ino());
    let both = [ours.pid, ours.keeper_pid.unwrap()];
    both.into_iter().for_each(|pid| signal(pid, Signal::STOP));
    let second = session.cli(&["server"]).await;
    both.into_iter().for_each(|pid| signal(pid, Signal::CONT));

    assert!(second.code == Some(1) && second.stderr.contains("already running"), "{second:?}");
    assert_eq!(fs::metadata(session.socket()).unwrap().ino(), socket);
    session.cli(&["workspace", "list"]).await.success();
}

#[tokio::test]
async fn what_someone_else_has_at_the_sockets_path_is_never_removed() {
    let mut session = Session::prepare();
    let (listening, file) = (session.home().join("other.sock"), session.write("notes", "mine"));
    let _listener = UnixListener::bind(&listening).unwrap();
    for (path, cause) in [(listening, "already running"), (file, "not a socket")] {
        let refused = session.set_env("HERDR_SOCKET_PATH", &path).cli(&["server"]).await;
        assert!(refused.code == Some(1) && refused.stderr.contains(cause), "{refused:?}");
        assert!(path.exists());
    }
}

#[tokio::test]
async fn a_signal_to_either_process_stops_the_whole_session() {
    let mut session = Session::prepare();
    for (to_keeper, which) in [(true, Signal::INT), (false, Signal::TERM)] {
        session.launch().await;
        let shell = shell_pid(&session, &session.shell().await).await;
        let ours = session.ping().await;
        signal(if to_keeper { ours.keeper_pid.unwrap() } else { ours.pid }, which);
        session.ended().await;
        assert!(!session.socket().exists());
        assert_eq!((herdr_os::process(shell), herdr_os::process(ours.pid)), (None, None));
    }
}
