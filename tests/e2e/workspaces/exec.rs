use herdr_tests::Session;

use crate::{listed, terminal_size};

#[tokio::test]
async fn exec_gives_all_the_output_and_the_exit_code() {
    let session = Session::start().await;
    session.shell().await;
    let output = session.cli(&["pane", "exec", "--", "sh", "-c", "seq 200000; exit 7"]).await;
    assert_eq!(output.code, Some(7));
    assert!(output.stdout.lines().eq((1..=200_000).map(|number| number.to_string())));
    assert_eq!(listed(&session, "pane", "pane_id").await, ["w1:p1"]);
}

#[tokio::test]
async fn death_by_a_signal_is_128_plus_its_number() {
    let session = Session::start().await;
    session.shell().await;
    assert_eq!(session.cli(&["pane", "exec", "--", "sh", "-c", "kill -9 $$"]).await.code, Some(137));
}

#[tokio::test]
async fn a_kept_pane_shows_the_output_above_a_shell() {
    let session = Session::start().await;
    session.shell().await;
    assert_eq!(
        session.cli(&["pane", "exec", "--keep", "--", "sh", "-c", "echo built; exit 3"]).await.code,
        Some(3)
    );
    assert_eq!(terminal_size(&session, "w1:p2").await, "20 120");
    assert!(session.read("w1:p2").await.starts_with("built\nherdr: exit code 3\n"));
}

#[tokio::test]
async fn a_command_that_runs_late_is_ended() {
    let session = Session::start().await;
    session.shell().await;
    assert_eq!(
        session.cli(&["pane", "exec", "--timeout", "50", "--", "sleep", "600"]).await.error_code(),
        "timeout"
    );
    assert_eq!(listed(&session, "pane", "pane_id").await, ["w1:p1"]);
}
