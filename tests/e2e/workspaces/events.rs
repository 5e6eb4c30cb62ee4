use std::assert_matches;

use herdr_sdk::Mirror;
use herdr_sdk::v1::event::Kind;
use herdr_sdk::v1::watch_events_response::Kind as Item;
use herdr_sdk::v1::{self as pb, WatchEventsRequest};
use herdr_tests::{Session, within};

use crate::{call, herdr};

struct Subscription(tonic::Streaming<pb::WatchEventsResponse>);

impl Subscription {
    async fn open(session: &Session, request: WatchEventsRequest) -> Self {
        let mut subscription = Self(session.server().watch_events(request).await.unwrap().into_inner());
        assert_matches!(subscription.item().await, Item::Started(_));
        subscription
    }

    async fn item(&mut self) -> Item {
        within("an event", self.0.message()).await.unwrap().unwrap().kind.unwrap()
    }

    async fn event(&mut self) -> Kind {
        match self.item().await {
            Item::Event(event) => event.kind.unwrap(),
            other => panic!("not an event: {other:?}"),
        }
    }
}

fn of_types(types: &[&str]) -> WatchEventsRequest {
    WatchEventsRequest { types: types.iter().map(|&name| name.into()).collect(), ..Default::default() }
}

/// A command on things that exist, or on nothing if the session is empty.
fn random_command(random: &mut fastrand::Rng, now: &pb::Snapshot) -> String {
    let (Some(pane), Some(other)) = (random.choice(&now.panes), random.choice(&now.panes)) else {
        return "workspace create".into();
    };
    let pb::Pane { pane_id, tab_id, workspace_id, .. } = pane;
    let focus = ["--focus", "--no-focus"][random.usize(..2)];
    let state = ["working", "idle", "blocked"][random.usize(..3)];
    match random.u8(..17) {
        0 => format!("workspace create {focus}"),
        1 => format!("tab create --workspace {workspace_id} {focus}"),
        2 | 3 => format!("pane split {pane_id} --direction down {focus}"),
        4 => format!("pane close {pane_id}"),
        5 => format!("tab close {tab_id} --force"),
        6 => format!("tab focus {tab_id}"),
        7 => format!("pane zoom {pane_id}"),
        8 => format!("pane move {pane_id} --tab {} --split right {focus}", other.tab_id),
        9 => format!("pane move {pane_id} --new-tab --workspace {} {focus}", other.workspace_id),
        10 => format!("pane move {pane_id} --new-workspace {focus}"),
        11 => format!("pane swap --source-pane {pane_id} --target-pane {}", other.pane_id),
        12 => format!("workspace move {workspace_id} {}", random.usize(..=now.workspaces.len())),
        13 => format!("tab move {tab_id} 0"),
        14 => format!("workspace rename {workspace_id} name{}", random.u8(..)),
        _ => format!("pane report-agent {pane_id} --source custom:test --agent bot --state {state}"),
    }
}

#[tokio::test]
async fn events_alone_keep_a_copy_of_the_session_exact() {
    let session = Session::start().await;
    let mut events =
        Subscription::open(&session, WatchEventsRequest { snapshot: true, ..Default::default() }).await;
    let (mut mirror, mut random) = (Mirror::default(), fastrand::Rng::with_seed(3));
    mirror.apply(events.item().await);
    for _ in 0..250 {
        let command = random_command(&mut random, mirror.snapshot());
        herdr(&session, &command).await.success();
        let mut expected = session.snapshot().await;
        expected.panes.iter_mut().for_each(|pane| pane.scroll = None);
        while mirror.snapshot().seq < expected.seq {
            mirror.apply(events.item().await);
        }
        assert_eq!(*mirror.snapshot(), expected, "after `{command}`");
    }
}

#[tokio::test]
async fn a_burst_arrives_whole_and_in_order_and_can_be_read_again() {
    let session = Session::start().await;
    session.shell().await;
    let after = Some(session.snapshot().await.seq);
    let live = Subscription::open(&session, of_types(&["tab.renamed"])).await;
    for number in 0..1000 {
        session
            .tabs()
            .rename_tab(pb::RenameTabRequest { tab_id: "w1:t1".into(), label: number.to_string() })
            .await
            .unwrap();
    }
    let late = Subscription::open(&session, WatchEventsRequest { after, ..of_types(&["tab_renamed"]) }).await;
    for mut events in [live, late] {
        for number in 0..1000 {
            assert_matches!(events.event().await, Kind::TabRenamed(renamed) if renamed.label == number.to_string()
            );
        }
    }
}

#[tokio::test]
async fn a_subscriber_from_before_a_restart_is_told_of_the_gap() {
    let mut session = Session::start().await;
    session.shell().await;
    let after = Some(session.snapshot().await.seq);
    session.restart().await;
    let mut events = Subscription::open(&session, WatchEventsRequest { after, ..Default::default() }).await;
    assert_matches!(events.item().await, Item::Missed(_));
}

#[tokio::test]
async fn a_pane_filter_follows_its_pane_to_its_exit_code() {
    let session = Session::start().await;
    let (pane, other) = (session.shell().await, session.shell().await);
    let request =
        WatchEventsRequest { pane_id: Some(pane.clone()), ..of_types(&["pane.exited", "pane.closed"]) };
    let mut events = Subscription::open(&session, request).await;
    call(&session, &format!("pane close {other}")).await;
    call(&session, "pane move w1:p1 --new-workspace").await;
    session.run(&pane, "exit 5").await;
    assert_matches!(events.event().await, Kind::PaneExited(exit) if exit.exit_code == Some(5) && exit.pane_id == "w3:p1"
    );
    assert_matches!(events.event().await, Kind::PaneClosed(_));
}
