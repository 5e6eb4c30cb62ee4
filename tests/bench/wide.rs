//! Each feature at ordinary size and at ten times that, with the longest that it made another caller wait.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use herdr_sdk::v1::{self as pb, attach_request};
use herdr_tests::{Output, Session};
use serde_json::{Value, json};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;

use crate::samples::{self, Kind};
use crate::{median_of, millis, shown};

struct Row {
    name: String,
    millis: f64,
    /// The slowest of the pings that were made meanwhile, for rows that are one long piece of work.
    longest_pause: Option<f64>,
}

#[derive(Default)]
struct Rows(Vec<Row>);

impl Rows {
    async fn each(&mut self, name: &str, call: impl AsyncFn()) {
        let millis = median_of(41, async || millis(call()).await).await;
        self.0.push(Row { name: name.into(), millis, longest_pause: None });
    }

    async fn once<T>(&mut self, session: &Session, name: &str, work: impl Future<Output = T>) {
        let (done, socket) = (Arc::new(AtomicBool::new(false)), session.socket().to_owned());
        let is_done = done.clone();
        let pings = std::thread::spawn(move || {
            let mut longest = Duration::ZERO;
            while !is_done.load(Relaxed) {
                let began = Instant::now();
                json_line(&socket, "ping", json!({}));
                longest = longest.max(began.elapsed());
                std::thread::sleep(Duration::from_millis(2));
            }
            longest.as_secs_f64() * 1e3
        });
        let millis = millis(work).await;
        done.store(true, Relaxed);
        self.0.push(Row { name: name.into(), millis, longest_pause: Some(pings.join().unwrap()) });
    }
}

fn json_line(socket: &std::path::Path, method: &str, params: Value) {
    let (mut stream, mut reply) = (UnixStream::connect(socket).unwrap(), String::new());
    stream
        .write_all(format!("{}\n", json!({"id": "1", "method": method, "params": params})).as_bytes())
        .unwrap();
    BufReader::new(stream).read_line(&mut reply).unwrap();
    assert!(!reply.contains(r#""error":"#), "{reply}");
}

async fn cli(session: &Session, line: &str) {
    session.cli(&line.split(' ').collect::<Vec<_>>()).await.success();
}

pub async fn run() {
    let (ordinary, large) = (measure(1).await, measure(10).await);
    println!("| | 1×, ms | 10×, ms | Growth | Longest pause at 10×, ms |\n|---|--:|--:|--:|--:|");
    for (ordinary, Row { name, millis, longest_pause }) in ordinary.0.into_iter().zip(large.0) {
        let (growth, pause) = (millis / ordinary.millis, longest_pause.map(shown).unwrap_or_default());
        println!("| {name} | {} | {} | {growth:.1} | {pause} |", shown(ordinary.millis), shown(millis));
    }
}

async fn measure(scale: usize) -> Rows {
    let mut rows = Rows::default();
    panes(&mut rows, 100 * scale).await;
    restore(&mut rows, 20 * scale).await;
    history(&mut rows, 100_000 * scale).await;
    agents(&mut rows, 10 * scale).await;
    waits(&mut rows, 50 * scale).await;
    events(&mut rows, 1000 * scale).await;
    viewers(&mut rows, 2 * scale).await;
    paste(&mut rows, 500_000 * scale).await;
    repository(&mut rows, 10_000 * scale).await;
    rows
}

async fn create(session: &Session, workspaces: usize) -> Vec<String> {
    let mut panes = Vec::new();
    for _ in 0..workspaces {
        let created =
            session.workspaces().create_workspace(pb::CreateWorkspaceRequest::default()).await.unwrap();
        panes.push(created.into_inner().root_pane.unwrap().pane_id);
    }
    panes
}

async fn panes(rows: &mut Rows, count: usize) {
    let session = Session::start().await;
    rows.once(&session, "100 panes: create them, gRPC", create(&session, count)).await;
    tokio::time::sleep(Duration::from_secs(5)).await;
    let get = async || {
        drop(session.panes().get_pane(pb::GetPaneRequest { pane_id: "w1:p1".into() }).await.unwrap())
    };
    rows.each("100 panes: get one, gRPC", get).await;
    rows.each("100 panes: get one, JSON lines", async || {
        json_line(session.socket(), "pane.get", json!({"pane_id": "w1:p1"}))
    })
    .await;
    rows.each("100 panes: get one, CLI", async || cli(&session, "pane get w1:p1").await).await;
    rows.each("100 panes: rename one, CLI", async || {
        cli(&session, &format!("pane rename w1:p1 {}", fastrand::u32(..))).await
    })
    .await;
    rows.each("100 panes: list, gRPC", async || {
        drop(session.panes().list_panes(pb::ListPanesRequest::default()).await.unwrap())
    })
    .await;
    rows.each("100 panes: list, JSON lines", async || json_line(session.socket(), "pane.list", json!({})))
        .await;
    rows.each("100 panes: list, CLI", async || cli(&session, "pane list").await).await;
    rows.once(&session, "100 panes: snapshot, CLI", cli(&session, "api snapshot")).await;
    rows.each("100 panes: one more, CLI", async || cli(&session, "workspace create").await).await;
}

async fn restore(rows: &mut Rows, count: usize) {
    let mut session = Session::start().await;
    create(&session, count).await;
    let recovery = millis(session.crash()).await;
    session.stop().await;
    let figures = [
        ("20 panes: recover from a crash", recovery),
        ("20 panes: restore after a stop", millis(session.launch()).await),
    ];
    rows.0.extend(figures.map(|(name, millis)| Row { name: name.into(), millis, longest_pause: None }));
}

async fn history(rows: &mut Rows, lines: usize) {
    let session = Session::with_config("advanced.scrollback_limit_bytes = 200_000_000").await;
    let pane = session.shell().await;
    session.write("lines", format!("NEEDLE\n{}", samples::lines(Kind::Colour, lines)));
    let print =
        async { (session.run(&pane, "cat lines; echo END$?").await, session.wait_for(&pane, "END0").await) };
    rows.once(&session, "100,000 lines: print under a wait", print).await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    rows.each("100,000 lines: read the last 80, CLI", async || cli(&session, "pane read w1:p1").await).await;
    rows.once(&session, "100,000 lines: read all, CLI", cli(&session, "pane read w1:p1 --lines 9999999"))
        .await;
    let search =
        pb::SearchPaneRequest { pane_id: pane.clone(), text: "NEEDLE".into(), from: None, backward: true };
    let search = async { session.panes().search_pane(search).await.unwrap().into_inner().start.unwrap() };
    rows.once(&session, "100,000 lines: search to the top, gRPC", search).await;
    let resize = async {
        (cli(&session, "pane split w1:p1 --direction right").await, cli(&session, "pane get w1:p1").await)
    };
    rows.once(&session, "100,000 lines: resize and count rows, CLI", resize).await;
}

/// Takes each line as a prompt, and reports a turn for it.
const AGENT: &str = r#"say() { printf '\033]7501;state=%s\033\\' "$1"; }
say idle; printf '> '
while read -r prompt; do say working; sleep 0.1; echo "answer to $prompt"; say done; printf '> '; done"#;

async fn agents(rows: &mut Rows, count: usize) {
    let session = Session::start().await;
    session.script("codex", AGENT);
    let panes = create(&session, count).await;
    let start = panes.iter().enumerate().map(async |(index, pane)| {
        cli(&session, &format!("agent start a{index} --kind codex --pane {pane}")).await;
    });
    rows.once(&session, "10 agents: start at once, CLI", join_all(start)).await;
    let prompts =
        panes.iter().map(async |pane| cli(&session, &format!("agent prompt {pane} hello --wait")).await);
    rows.once(&session, "10 agents: a 100 ms turn each at once, CLI", join_all(prompts)).await;
    rows.each("10 agents: list, CLI", async || cli(&session, "agent list").await).await;
}

async fn waits(rows: &mut Rows, count: usize) {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.run(&pane, "read go; seq 10000; echo END$?").await;
    let mut waiting = Box::pin(join_all((0..count).map(|_| session.wait_for(&pane, "END0"))));
    assert!(tokio::time::timeout(Duration::from_millis(500), &mut waiting).await.is_err());
    let wake = async { tokio::join!(session.run(&pane, ""), waiting) };
    rows.once(&session, "50 waits: wake after 10,000 lines, gRPC", wake).await;
}

async fn events(rows: &mut Rows, count: usize) {
    let session = Session::start().await;
    session.shell().await;
    let request = pb::WatchEventsRequest { types: vec!["tab_renamed".into()], ..Default::default() };
    let events = session.server().watch_events(request).await.unwrap().into_inner();
    let rename = async |number: usize| {
        session
            .tabs()
            .rename_tab(pb::RenameTabRequest { tab_id: "w1:t1".into(), label: number.to_string() })
            .await
            .unwrap()
    };
    let renames = async {
        for number in 0..count {
            rename(number).await;
        }
    };
    let burst =
        async { tokio::join!(renames, events.take(count + 1).fold((), |(), event| drop(event.unwrap()))) };
    rows.once(&session, "1,000 saved changes: make and receive, gRPC", burst).await;
}

async fn viewers(rows: &mut Rows, count: usize) {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.write("lines", samples::output(Kind::Colour, |bytes, _| bytes >= 20_000_000));
    let watch = async |_| {
        let (up, requests) = tokio::sync::mpsc::unbounded_channel();
        let say = |kind| up.send(pb::AttachRequest { kind: Some(kind) }).unwrap();
        let viewport = Some(pb::Viewport { size: Some(pb::Size { cols: 120, rows: 40 }), chrome: None });
        say(attach_request::Kind::Hello(pb::Hello { viewport, ..Default::default() }));
        let mut down =
            session.connect().await.server().attach(UnboundedReceiverStream::new(requests)).await.unwrap();
        while let Some(pb::attach_response::Kind::Update(update)) =
            down.get_mut().message().await.unwrap().unwrap().kind
        {
            let rows = update.frames.into_iter().filter_map(|frame| frame.frame).flat_map(|frame| frame.rows);
            if rows.flat_map(|row| row.runs).any(|run| run.text.contains("END0")) {
                break;
            }
            say(attach_request::Kind::Drawn(1));
        }
    };
    let flood =
        async { tokio::join!(join_all((0..count).map(watch)), session.run(&pane, "cat lines; echo END$?")) };
    rows.once(&session, "2 viewers: follow 20 MB, gRPC", flood).await;
}

async fn paste(rows: &mut Rows, bytes: usize) {
    let session = Session::start().await;
    let pane = session.shell().await;
    let text = samples::output(Kind::Log, |length, _| length >= bytes) + ".";
    session
        .run(&pane, &format!("stty raw -echo; echo GO$?; head -c {} >/dev/null; echo END$?", text.len()))
        .await;
    session.wait_for(&pane, "GO0").await;
    let mut send = session.command(&["pane", "send-text", &pane, "-"]);
    send.stdin(std::fs::File::open(session.write("text", text)).unwrap());
    let deliver = async { tokio::join!(session.wait_for(&pane, "END0"), Output::of(&mut send)) };
    rows.once(&session, "500 KB of input: deliver, CLI", deliver).await;
}

async fn repository(rows: &mut Rows, files: usize) {
    let session = Session::start().await;
    (0..files)
        .for_each(|number| drop(session.write(format!("app/{}/{number}", number / 100), number.to_string())));
    session.repository("app").await;
    rows.once(&session, "10,000 files: create a worktree, CLI", cli(&session, "worktree create --cwd app"))
        .await;
    rows.once(&session, "10,000 files: list worktrees, CLI", cli(&session, "worktree list --cwd app")).await;
}
