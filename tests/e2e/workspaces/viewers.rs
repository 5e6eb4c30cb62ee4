use herdr_sdk::Error;
use herdr_sdk::v1::attach_request::Kind as Said;
use herdr_sdk::v1::attach_response::Kind as Heard;
use herdr_sdk::v1::{self as pb, Hello};
use herdr_tests::{Session, eventually, within};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;

use crate::{call, report, terminal_size};

/// An attached client with no screen of its own.
struct Viewer {
    up: mpsc::UnboundedSender<pb::AttachRequest>,
    down: tonic::Streaming<pb::AttachResponse>,
}

fn hello(id: &str, cols: u32, rows: u32) -> Hello {
    let viewport = Some(pb::Viewport { size: Some(pb::Size { cols, rows }), chrome: None });
    Hello { viewer_id: id.into(), viewport, notifications: true, ..Default::default() }
}

impl Viewer {
    async fn attach(session: &Session, hello: Hello) -> Result<Self, Error> {
        let (up, requests) = mpsc::unbounded_channel();
        up.send(pb::AttachRequest { kind: Some(Said::Hello(hello)) }).unwrap();
        Ok(Self {
            up,
            down: session.server().attach(UnboundedReceiverStream::new(requests)).await?.into_inner(),
        })
    }

    fn say(&self, said: Said) {
        self.up.send(pb::AttachRequest { kind: Some(said) }).unwrap();
    }

    fn types(&self, text: &str) {
        self.say(Said::Input(pb::ViewerInput {
            terminal_id: String::new(),
            events: vec![pb::Input::raw(text)],
        }));
    }

    async fn until<T>(&mut self, mut wanted: impl FnMut(Heard) -> Option<T>) -> Result<T, Error> {
        loop {
            let heard = within("a message", self.down.message()).await?.unwrap().kind.unwrap();
            if matches!(heard, Heard::Update(_)) {
                _ = self.up.send(pb::AttachRequest { kind: Some(Said::Drawn(1)) });
            }
            if let Some(found) = wanted(heard) {
                return Ok(found);
            }
        }
    }

    async fn sees(&mut self, text: &str) {
        let shows =
            |heard| matches!(heard, Heard::Update(update) if format!("{:?}", update.frames).contains(text));
        self.until(|heard| shows(heard).then_some(())).await.unwrap();
    }

    async fn next_tab(&mut self) -> String {
        let tab =
            |heard| if let Heard::Update(update) = heard { Some(update.view?.layout?.tab_id) } else { None };
        self.until(tab).await.unwrap()
    }
}

#[tokio::test]
async fn each_client_has_its_own_view_and_the_one_used_last_has_the_focus() {
    let session = Session::start().await;
    let (first, second) = (session.shell().await, session.shell().await);
    let mut wide = Viewer::attach(&session, hello("wide", 150, 30)).await.unwrap();
    let mut narrow = Viewer::attach(&session, hello("narrow", 50, 20)).await.unwrap();
    assert_eq!((wide.next_tab().await, narrow.next_tab().await), ("w1:t1".into(), "w1:t1".into()));
    assert_eq!(terminal_size(&session, &first).await, "20 50");

    session.as_viewer("wide").tabs().focus_tab(pb::FocusTabRequest { tab_id: "w2:t1".into() }).await.unwrap();
    assert_eq!(terminal_size(&session, &second).await, "30 150");
    narrow.types("echo in-$HERDR_PANE_ID\r");
    narrow.sees("in-w1:p1").await;
    assert_eq!(session.snapshot().await.focused_pane_id.unwrap(), first);
    wide.types("echo in-$HERDR_PANE_ID\r");
    wide.sees("in-w2:p1").await;
}

#[tokio::test]
async fn a_client_that_stops_drawing_is_sent_a_few_frames_and_then_the_present() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let mut viewer = Viewer::attach(&session, hello("slow", 80, 24)).await.unwrap();
    for round in 0..20 {
        session.run(&pane, &format!("seq 500; echo round-$(({round}))")).await;
        session.wait_for(&pane, &format!("round-{round}")).await;
    }
    let mut updates = 0;
    let caught_up = viewer.until(|heard| {
        updates += 1;
        format!("{heard:?}").contains("round-19").then_some(())
    });
    caught_up.await.unwrap();
    assert!(updates <= 5, "{updates} updates");
}

#[tokio::test]
async fn a_turn_that_ends_while_the_terminal_is_unfocused_is_done_until_it_is_seen() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let mut viewer = Viewer::attach(&session, hello("one", 80, 24)).await.unwrap();
    viewer.say(Said::Focused(false));
    viewer.types("echo away-$?\r");
    viewer.sees("away-0").await;
    report(&session, &pane, "working").await;
    report(&session, &pane, "idle").await;
    let status = async || call(&session, "pane get w1:p1").await["pane"]["agent_status"].clone();
    assert_eq!(status().await, "done");
    viewer.say(Said::Focused(true));
    eventually("it to be seen", async || (status().await == "idle").then_some(())).await;
}

#[tokio::test]
async fn a_terminal_has_one_owner_who_sizes_it() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let direct = |id, takeover| Hello { terminal_id: Some(pane.clone()), takeover, ..hello(id, 66, 11) };
    let mut owner = Viewer::attach(&session, direct("owner", false)).await.unwrap();
    assert_eq!(terminal_size(&session, &pane).await, "11 66");
    assert_eq!(Viewer::attach(&session, direct("other", false)).await.err().unwrap().code, "terminal_busy");
    let mut heir = Viewer::attach(&session, direct("heir", true)).await.unwrap();
    assert_eq!(owner.until(|_| None::<()>).await.unwrap_err().code, "terminal_taken");
    heir.types("exit\r");
    assert_eq!(heir.until(|_| None::<()>).await.unwrap_err().code, "terminal_closed");
}

#[tokio::test]
async fn a_popup_takes_the_keys_until_its_command_ends() {
    let session = Session::start().await;
    session.shell().await;
    let mut viewer = Viewer::attach(&session, hello("one", 80, 24)).await.unwrap();
    let script = "read word; echo $word/${HERDR_PANE_ID-none}/$HERDR_ACTIVE_PANE_ID; read word";
    let argv = ["sh", "-c", script].map(String::from).into();
    viewer.say(Said::OpenPopup(pb::OpenPopup { argv, size: Some(pb::Size { cols: 40, rows: 5 }) }));
    viewer.types("hi\r");
    viewer.sees("hi/none/w1:p1").await;
    viewer.types("\r");
    let closed = |heard| matches!(heard, Heard::Update(pb::ViewUpdate { view: Some(view), .. }) if view.popup_terminal_id.is_none());
    viewer.until(|heard| closed(heard).then_some(())).await.unwrap();
}

#[tokio::test]
async fn notifications_reach_a_client_as_text_and_a_stop_says_so() {
    let mut session = Session::start().await;
    assert_eq!(call(&session, "notification show hello").await["reason"], "no_foreground_client");
    let mut viewer = Viewer::attach(&session, hello("one", 80, 24)).await.unwrap();
    assert_eq!(call(&session, "notification show built\x1b[2J --body all\ngreen").await["shown"], true);
    let shown = viewer
        .until(|heard| if let Heard::Notification(shown) = heard { Some(shown) } else { None })
        .await
        .unwrap();
    assert_eq!((shown.title.as_str(), shown.body.as_str()), ("built[2J", "all green"));
    session.stop().await;
    assert_eq!(viewer.until(|_| None::<()>).await.unwrap_err().code, "server_stopped");
}
