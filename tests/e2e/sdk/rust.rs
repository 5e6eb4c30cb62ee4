//! The Rust SDK: connections, the event stream, the mirror and the local forward.

use std::assert_matches;
use std::pin::pin;

use herdr_sdk::events::{self, Item};
use herdr_sdk::v1::server_service_client::ServerServiceClient;
use herdr_sdk::v1::*;
use herdr_sdk::{Error, Forward, Mirror};
use herdr_tests::{Output, Session, binary, eventually, within};
use tokio_stream::{Stream, StreamExt};

async fn next(items: &mut (impl Stream<Item = herdr_sdk::Result<Item>> + Unpin)) -> herdr_sdk::Result<Item> {
    within("an item", items.next()).await.unwrap()
}

fn from_a_snapshot() -> WatchEventsRequest {
    WatchEventsRequest { snapshot: true, ..Default::default() }
}

#[tokio::test]
async fn clients_that_start_a_server_together_share_one() {
    let session = Session::prepare_with_home_name(&"h".repeat(120));
    let arguments = ["host", "start", "local"];
    for output in futures_util::future::join_all((0..8).map(|_| session.cli(&arguments))).await {
        output.success();
    }
    let client = session.connect().await;
    client.workspaces().create_workspace(CreateWorkspaceRequest::default()).await.unwrap();
    assert_eq!(session.cli(&["workspace", "list"]).await.result()["workspaces"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_server_that_cannot_start_says_why() {
    let session = Session::prepare();
    session.write(".config/herdr/herdr.lock/in-the-way", "");
    let output = session.cli(&["host", "start", "local"]).await;
    assert_eq!(output.error_code(), "server_start_failed");
    assert!(output.stderr.contains("Is a directory"), "{output:?}");
}

#[tokio::test]
async fn an_event_stream_outlasts_a_crash_and_ends_with_a_stop() {
    let mut session = Session::start().await;
    session.shell().await;
    let mut items = pin!(events::watch(session.host(), session.connect().await, from_a_snapshot()));
    assert_matches!(next(&mut items).await, Ok(Item::Started(_)));
    assert_matches!(next(&mut items).await, Ok(Item::Snapshot(_)));

    session.crash().await;
    session.shell().await;
    while !matches!(next(&mut items).await.unwrap(), Item::Missed(_)) {}
    assert_matches!(next(&mut items).await, Ok(Item::Snapshot(fresh)) if fresh.workspaces.len() == 2);

    session.stop().await;
    while next(&mut items).await.is_ok() {}
    assert!(items.next().await.is_none());
}

/// One call at random. Many are refused, which changes nothing.
async fn change_something(session: &Session, random: &mut fastrand::Rng) {
    let Snapshot { panes, workspaces, .. } = session.snapshot().await;
    if panes.len() < 3 {
        return drop(session.shell().await);
    }
    let [one, other] = [(); 2].map(|()| &panes[random.usize(..panes.len())]);
    let (pane, index) = (&*one.pane_id, random.usize(..workspaces.len()).to_string());
    let choices: [&[&str]; 15] = [
        &["workspace", "create"],
        &["workspace", "move", &one.workspace_id, &index],
        &["tab", "create", "--workspace", &one.workspace_id],
        &["tab", "move", &one.tab_id, "0"],
        &["tab", "close", &one.tab_id],
        &["pane", "split", pane, "--direction", "down"],
        &["pane", "close", pane],
        &["pane", "focus", pane],
        &["pane", "zoom", pane],
        &["pane", "swap", "--source-pane", pane, "--target-pane", &other.pane_id],
        &["pane", "move", pane, "--tab", &other.tab_id, "--split", "right"],
        &["pane", "move", pane, "--new-workspace"],
        &["pane", "rename", pane, &index],
        &["pane", "report-agent", pane, "--source", "custom:test", "--agent", "test", "--state", "idle"],
        &["pane", "release-agent", pane, "--source", "custom:test", "--agent", "test"],
    ];
    let output = session.cli(choices[random.usize(..choices.len())]).await;
    assert_ne!(output.code, Some(2), "{output:?}");
}

#[tokio::test]
async fn a_mirror_equals_a_snapshot_after_any_changes() {
    let session = Session::start().await;
    let mut items = pin!(events::watch(session.host(), session.connect().await, from_a_snapshot()));
    let (mut mirror, mut random) = (Mirror::default(), fastrand::Rng::with_seed(7));
    for _ in 0..120 {
        change_something(&session, &mut random).await;
        let mut snapshot = session.snapshot().await;
        while mirror.snapshot().version.is_empty() || mirror.snapshot().seq < snapshot.seq {
            mirror.apply(next(&mut items).await.unwrap());
        }
        let mut mirrored = mirror.snapshot().clone();
        // Events leave it out.
        snapshot.panes.iter_mut().chain(&mut mirrored.panes).for_each(|pane| pane.scroll = None);
        assert!(mirrored.seq > snapshot.seq || mirrored == snapshot, "{mirrored:#?}\n{snapshot:#?}");
    }
}

#[tokio::test]
async fn streams_that_nobody_reads_hold_up_no_other_call_on_their_connection() {
    let session = Session::start().await;
    let pane_id = session.shell().await;
    let watch = async |_| session.panes().watch_output(WatchOutputRequest { pane_id: pane_id.clone() }).await;
    let _unread = futures_util::future::try_join_all((0..4).map(watch)).await.unwrap();
    session.run(&pane_id, "seq 1000000; echo END$?").await;
    within("an answer", session.wait_for(&pane_id, "END0")).await;
}

async fn ping(port: u32, token: &str) -> herdr_sdk::Result<PingResponse> {
    let endpoint = tonic::transport::Endpoint::from_shared(format!("http://127.0.0.1:{port}")).unwrap();
    let mut request = tonic::Request::new(PingRequest {});
    if !token.is_empty() {
        request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
    }
    let channel = endpoint.connect().await.map_err(Error::unavailable)?;
    Ok(ServerServiceClient::new(channel).ping(request).await?.into_inner())
}

#[tokio::test]
async fn the_tcp_port_needs_its_token() {
    let session = Session::start().await;
    let open = async || session.server().open_tcp(OpenTcpRequest {}).await.unwrap().into_inner();
    let opened = open().await;
    assert_eq!(open().await, opened);
    assert_eq!(ping(opened.port, &opened.token).await.unwrap().pid, session.ping().await.pid);
    for wrong in ["", "x", &opened.token[1..]] {
        assert_eq!(ping(opened.port, wrong).await.unwrap_err().code, "unauthenticated");
    }
}

#[tokio::test]
async fn a_forward_keeps_its_address_and_token_when_the_server_restarts() {
    let mut session = Session::start().await;
    let forward = Forward::bind(0).await.unwrap();
    let (port, token) = (forward.address.port().into(), forward.token.as_str().to_owned());
    tokio::spawn(forward.serve(session.host(), session.connect().await));
    assert_eq!(ping(port, "x").await.unwrap_err().code, "unauthenticated");
    assert_eq!(ping(port, &token).await.unwrap().pid, session.ping().await.pid);

    session.restart().await;
    let answer = eventually("an answer", async || ping(port, &token).await.ok()).await;
    assert_eq!(answer.pid, session.ping().await.pid);
}

#[tokio::test]
#[ignore = "needs the examples, which only a whole-workspace `cargo test` builds"]
async fn the_example_drives_an_agent() {
    let session = Session::start().await;
    session.script("codex", include_str!("codex.sh"));
    let example = binary().with_file_name("examples").join("drive_agent");
    let output = Output::of(session.program(example).args(["codex", "hello"])).await;
    assert!(output.success().contains("hello in home"), "{output:?}");
}
