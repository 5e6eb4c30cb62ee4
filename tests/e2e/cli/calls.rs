//! Commands that call the server.

use std::process::Stdio;
use std::time::{Duration, Instant};

use herdr_tests::{Output, Session, eventually, within};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;

fn spawn(session: &Session, args: &[&str]) -> Child {
    session.command(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

async fn finished(child: Child) -> Output {
    within("the command", child.wait_with_output()).await.unwrap().into()
}

/// A session whose log names each call.
async fn logging_session() -> Session {
    let mut session = Session::prepare();
    session.set_env("HERDR_LOG", "herdr=debug").launch().await;
    session
}

async fn await_calls(session: &Session, rpc: &str, count: usize) {
    let log = || std::fs::read_to_string(session.dir().join("herdr-server.log")).unwrap_or_default();
    eventually(rpc, async || (log().matches(rpc).count() >= count).then_some(())).await;
}

#[tokio::test]
async fn a_script_creates_runs_waits_and_reads() {
    let session = Session::start().await;
    let project = session.write("a project/file", "").with_file_name("");
    let created =
        session.cli(&["workspace", "create", "--cwd", "a project", "--env", "WHO=me"]).await.result();
    assert_eq!(created["type"], "workspace_created");
    assert_eq!(project, created["root_pane"]["cwd"].as_str().map(std::path::Path::new).unwrap());

    assert_eq!(session.cli(&["pane", "run", "w1:p1", "printf", "'%s\\n'", "--$WHO"]).await.success(), "");
    let waited = session.cli(&["pane", "wait-output", "w1:p1", "--match", "--me"]).await.result();
    assert!(waited["matched_line"].as_str().unwrap().ends_with("--me"));
    assert!(session.cli(&["pane", "read", "w1:p1"]).await.success().contains("--me\n"));
    assert_eq!(session.cli(&["pane", "read", "w1:p1", "--json"]).await.result()["type"], "pane_read");
    assert_eq!(session.cli(&["pane", "get", "w1:p9"]).await.error_code(), "pane_not_found");
    assert!(session.cli(&["pane", "get", "1-1"]).await.stderr.contains("w1:p1"));
    assert_eq!(
        session.cli(&["agent", "start", "a", "--kind", "nope", "--pane", "w1:p1"]).await.code,
        Some(2)
    );
}

#[tokio::test]
async fn no_target_means_the_calling_pane_but_only_in_its_own_session() {
    let session = Session::start().await;
    let (first, second) = (session.shell().await, session.shell().await);
    for (socket, expected) in
        [(session.socket().to_owned(), &second), (session.home().join("other.sock"), &first)]
    {
        let mut command = session.command(&["--session", "default", "pane", "current"]);
        command.env("HERDR_PANE_ID", &second).env("HERDR_SOCKET_PATH", socket);
        assert_eq!(Output::of(&mut command).await.result()["pane"]["pane_id"], **expected);
    }
    assert_eq!(session.cli(&["pane", "focus", &second]).await.result()["pane"]["focused"], true);
}

#[tokio::test]
async fn a_hyphen_reads_the_text_from_standard_input() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let file = std::fs::File::open(session.write("line", "echo $((6 * 7))\n")).unwrap();
    Output::of(session.command(&["pane", "run", &pane, "-"]).stdin(file)).await.success();
    assert_eq!(session.wait_for(&pane, "42").await, "42");
}

#[tokio::test]
async fn exec_passes_on_the_output_and_the_exit_code() {
    let session = Session::start().await;
    session.shell().await;
    let output = session.cli(&["pane", "exec", "--", "sh", "-c", "echo one; echo two >&2; exit 7"]).await;
    assert_eq!((output.code, output.stdout.as_str()), (Some(7), "one\ntwo\n"));
    assert_eq!(
        session.cli(&["pane", "exec", "--timeout", "50", "--", "sleep", "60"]).await.error_code(),
        "timeout"
    );
}

#[tokio::test]
async fn an_exported_layout_can_be_applied_and_a_bare_tree_may_have_relative_directories() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.cli(&["pane", "split", &pane, "--direction", "down", "--ratio", "0.3"]).await.success();
    session.write("exported", session.cli(&["layout", "export"]).await.success());
    let root = &session.cli(&["layout", "apply", "exported"]).await.result()["layout"]["root"];
    assert!(
        root["direction"] == "down" && root["ratio"] == 0.3 && root["first"]["pane_id"] != pane,
        "{root}"
    );

    session.write("src/tree", "\u{feff}{\"type\": \"pane\", \"cwd\": \"src\"}\r\n");
    let applied = session.cli(&["layout", "apply", "src/tree"]).await.result();
    assert_eq!(applied["layout"]["root"]["cwd"].as_str(), session.home().join("src").to_str());
    session.write("broken", "{\n[");
    assert_eq!(session.cli(&["layout", "apply", "broken"]).await.error_code(), "invalid_layout");
}

#[tokio::test]
async fn a_wait_outlasts_a_crash_of_the_server() {
    let session = logging_session().await;
    let pane = session.shell().await;
    let waiting = spawn(&session, &["pane", "wait-output", &pane, "--match", "42"]);
    await_calls(&session, "WaitForOutput", 1).await;
    session.crash().await;
    session.run(&pane, "echo $((6 * 7))").await;
    assert_eq!(finished(waiting).await.result()["matched_line"], "42");
}

#[tokio::test]
async fn a_wait_still_times_out_after_a_crash() {
    let session = logging_session().await;
    let pane = session.shell().await;
    let began = Instant::now();
    let waiting = spawn(&session, &["pane", "wait-output", &pane, "--match", "never", "--timeout", "3000"]);
    await_calls(&session, "WaitForOutput", 1).await;
    session.crash().await;
    assert_eq!(finished(waiting).await.error_code(), "timeout");
    assert!(began.elapsed() >= Duration::from_secs(3));
}

#[tokio::test]
async fn a_stop_ends_a_wait_with_its_cause() {
    let session = logging_session().await;
    let waiting = spawn(&session, &["pane", "wait-output", &session.shell().await, "--match", "never"]);
    await_calls(&session, "WaitForOutput", 1).await;
    session.cli(&["server", "stop"]).await.success();
    assert_eq!(finished(waiting).await.error_code(), "server_stopped");
}

#[tokio::test]
async fn events_are_numbered_lines_that_can_be_resumed() {
    let session = Session::start().await;
    session.shell().await;
    let after = session.snapshot().await.seq.to_string();
    session.cli(&["tab", "rename", "w1:t1", "two", "words"]).await.success();
    let mut events = spawn(&session, &["events", "--after", &after, "--type", "tab.renamed"]);
    let mut lines = BufReader::new(events.stdout.take().unwrap()).lines();
    let mut next =
        async || within("an event", lines.next_line()).await.unwrap().unwrap().parse::<Value>().unwrap();
    let (started, renamed) = (next().await, next().await);
    assert_eq!(
        [&started["type"], &renamed["type"], &renamed["label"]],
        ["started", "tab_renamed", "two words"]
    );
    assert!(renamed["seq"].as_u64() > started["seq"].as_u64());
}
