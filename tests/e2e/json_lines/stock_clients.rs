//! Clients that know nothing of this server, with their default options.

use std::path::Path;

use herdr_tests::{Output, Session};

async fn python(session: &Session, script: &str) -> Output {
    let cache = std::env::var_os("HERDR_CI_CACHE").expect("HERDR_CI_CACHE, as .ci/run sets it");
    let mut python = session.program(Path::new(&cache).join("stock-clients/bin/python"));
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/e2e/json_lines/clients").join(script));
    Output::of(python.env("HERDR_SOCKET_PATH", session.socket())).await
}

#[tokio::test]
#[ignore = "needs grpcurl"]
async fn grpcurl_lists_describes_and_calls_by_reflection() {
    let session = Session::start().await;
    let address = format!("unix://{}", session.socket().display());
    let grpcurl = async |data: &str, rest: &[&str]| {
        let data = ["-d", data].into_iter().filter(|_| !data.is_empty());
        Output::of(session.program("grpcurl").arg("-plaintext").args(data).arg(&address).args(rest)).await
    };
    assert_eq!(grpcurl("", &["list"]).await.success().matches("herdr.v1.").count(), 7);
    assert!(grpcurl("", &["describe", "herdr.v1.PaneService"]).await.success().contains("// List panes."));
    let created = grpcurl(r#"{"label": "by grpcurl"}"#, &["herdr.v1.WorkspaceService/CreateWorkspace"]).await;
    assert!(created.success().contains("w1:p1"));
    assert_eq!(session.snapshot().await.workspaces[0].label, "by grpcurl");
    assert!(
        grpcurl(r#"{"pane_id": "w9:p9"}"#, &["herdr.v1.PaneService/GetPane"])
            .await
            .stderr
            .contains("NotFound")
    );
}

#[tokio::test]
#[ignore = "needs .ci/setup.d/stock-clients.sh"]
async fn grpcio_connects_whatever_the_length_of_the_path() {
    // Once percent-encoded, the second is too long for a one-byte length.
    for home in ["home", &"é".repeat(20)] {
        let mut session = Session::prepare_with_home_name(home);
        session.launch().await;
        assert_eq!(python(&session, "with_grpcio.py").await.success(), "42\npane_not_found\n");
    }
}

#[tokio::test]
#[ignore = "needs .ci/setup.d/stock-clients.sh"]
async fn herdr_client_creates_runs_reads_and_subscribes() {
    let session = Session::start().await;
    assert_eq!(python(&session, "with_herdr_client.py").await.success(), "workspace_created\n42\n");
}

#[tokio::test]
#[ignore = "needs .ci/setup.d/stock-clients.sh"]
async fn herdr_python_sdk_creates_runs_reads_and_subscribes_once_told_its_protocol() {
    let session = Session::with_config("[advanced]\njson_protocol = 22\n").await;
    assert_eq!(python(&session, "with_herdr_python_sdk.py").await.success(), "workspace_created\n42\n");
}
