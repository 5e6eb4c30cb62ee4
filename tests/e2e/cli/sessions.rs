//! Starting, stopping and deleting sessions.

use herdr_tests::{Session, eventually, within};
use serde_json::Value;

#[tokio::test]
async fn a_named_session_is_apart_and_is_deleted_only_once_stopped() {
    let session = Session::start().await;
    let mut server = session.command(&["--session", "work", "server"]).spawn().unwrap();
    let create = ["workspace", "create", "--session", "work"];
    eventually("the named server", async || session.cli(&create).await.code.filter(|&code| code == 0)).await;
    assert!(session.snapshot().await.workspaces.is_empty());
    let listed: Value = session.cli(&["session", "list", "--json"]).await.success().parse().unwrap();
    assert!(listed["sessions"][1]["name"] == "work" && listed["sessions"][1]["running"] == true, "{listed}");

    assert_eq!(session.cli(&["session", "delete", "work"]).await.error_code(), "session_delete_failed");
    assert_eq!(session.cli(&["session", "stop", "work"]).await.success(), "stopped session work\n");
    assert_eq!(session.cli(&["session", "stop", "work"]).await.error_code(), "session_stop_failed");
    session.cli(&["session", "delete", "work"]).await.success();
    assert!(within("the keeper", server.wait()).await.unwrap().success());
    assert!(!session.dir().join("sessions/work").exists());
    assert_eq!(session.cli(&["session", "delete", "default"]).await.error_code(), "session_delete_failed");
}

#[tokio::test]
async fn a_server_can_be_started_as_soon_as_stop_returns() {
    let mut session = Session::start().await;
    session.shell().await;
    assert_eq!(session.cli(&["server"]).await.code, Some(1));
    for _ in 0..3 {
        assert_eq!(session.cli(&["server", "stop"]).await.success(), "");
        session.launch().await;
    }
    let status: Value = session.cli(&["status", "server", "--json"]).await.success().parse().unwrap();
    assert!(status["running"] == true && status["restart_needed"] == false, "{status}");
    assert_eq!(session.snapshot().await.workspaces.len(), 1);
}
