//! Each feature through each interface, at ordinary size and at ten times that.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::join_all;
use herdr_sdk::v1 as pb;
use herdr_tests::{Output, Session, Tui};
use serde_json::json;
use tokio_stream::StreamExt;

use crate::rows::{Rows, json_line};
use crate::samples::{self, Kind};
use crate::stage::{Laptop, Stage};

/// A shell's prompt, inside a pane's frame.
const PROMPT: &str = "│$";

/// With a laptop, everything goes over SSH. `HERDR_BENCH_ONLY` names one subject, such as `history`.
pub async fn run(laptop: Option<&Laptop>) {
    let ordinary = measure(laptop, 1).await;
    ordinary.print_beside(measure(laptop, 10).await);
}

async fn measure(laptop: Option<&Laptop>, scale: usize) -> Rows {
    let (mut rows, only) = (Rows::default(), std::env::var("HERDR_BENCH_ONLY").ok());
    macro_rules! subjects {
        ($($subject:ident $size:literal,)*) => {$(
            if only.as_deref().is_none_or(|only| only == stringify!($subject)) {
                let stage = Stage::start(laptop, "advanced.scrollback_limit_bytes = 200_000_000").await;
                $subject(&mut rows, stage, $size * scale).await;
            }
        )*};
    }
    subjects! {
        panes 100, restore 20, history 100_000, agents 10, waits 50, events 1000, viewers 2, paste 500_000,
        repository 10_000,
    }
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

/// Lets the server finish what follows a burst of work.
async fn settle() {
    tokio::time::sleep(Duration::from_secs(4)).await;
}

async fn echo(rows: &mut Rows, name: &str, tui: &Tui) {
    let typed = Cell::new(0);
    let press = async || {
        typed.update(|typed| typed + 1);
        tui.send("x");
        tui.sees(&"x".repeat(typed.get())).await
    };
    rows.each(name, press).await;
}

async fn panes(rows: &mut Rows, stage: Stage<'_>, count: usize) {
    let panes = rows.once(&stage, "100 panes: create them, gRPC", create(&stage, count)).await;
    let last = &panes[count - 1];
    stage.cli(&format!("pane rename {last} needle")).await;
    stage.run(last, "echo found$?").await;
    settle().await;
    let get = async || stage.panes().get_pane(pb::GetPaneRequest { pane_id: "w1:p1".into() }).await.unwrap();
    rows.each("100 panes: get one, gRPC", get).await;
    rows.each("100 panes: get one, CLI", async || stage.cli("pane get w1:p1").await).await;
    let rename = async || stage.cli(&format!("pane rename w1:p1 {}", fastrand::u32(..))).await;
    rows.each("100 panes: rename one, CLI", rename).await;
    let list = async || stage.panes().list_panes(pb::ListPanesRequest::default()).await.unwrap();
    rows.each("100 panes: list, gRPC", list).await;
    rows.each("100 panes: list, CLI", async || stage.cli("pane list").await).await;
    if stage.is_local() {
        let get = async || json_line(stage.socket(), "pane.get", json!({"pane_id": "w1:p1"}));
        rows.each("100 panes: get one, JSON lines", get).await;
        rows.each("100 panes: list, JSON lines", async || json_line(stage.socket(), "pane.list", json!({})))
            .await;
    }
    rows.once(&stage, "100 panes: snapshot, CLI", stage.cli("api snapshot")).await;
    rows.each("100 panes: one more, CLI", async || stage.cli("workspace create").await).await;

    let tui = rows.once(&stage, "100 panes: attach, TUI", stage.tui(PROMPT)).await;
    settle().await;
    echo(rows, "100 panes: key echo, TUI", &tui).await;
    let go = async { (tui.prefix("gneedle\r"), tui.sees("found0").await) };
    rows.once(&stage, "100 panes: find one and go there, TUI", go).await;
}

async fn restore(rows: &mut Rows, mut stage: Stage<'_>, count: usize) {
    create(&stage, count).await;
    if stage.is_local() {
        rows.unwatched("20 panes: recover from a crash, gRPC", stage.crash()).await;
        stage.session.stop().await;
        rows.unwatched("20 panes: restore after a stop, gRPC", stage.session.launch()).await;
    }
    stage.session.stop().await;
    // A server that the TUI starts over SSH has the login's shell, and so its prompt.
    rows.unwatched("20 panes: restore after a stop, TUI", stage.tui("│ 1 ")).await;
}

async fn history(rows: &mut Rows, stage: Stage<'_>, lines: usize) {
    let pane = stage.shell().await;
    stage.write("lines", format!("NEEDLE here\n{}", samples::lines(Kind::Colour, lines)));
    let print =
        async { (stage.run(&pane, "cat lines; echo END$?").await, stage.wait_for(&pane, "END0").await) };
    rows.once(&stage, "100,000 lines: print under a wait, gRPC", print).await;
    settle().await;
    rows.each("100,000 lines: read the last 80, CLI", async || stage.cli("pane read w1:p1").await).await;
    rows.once(&stage, "100,000 lines: read all, CLI", stage.cli("pane read w1:p1 --lines 9999999")).await;
    rows.once(&stage, "100,000 lines: read all, gRPC", stage.read(&pane)).await;
    if stage.is_local() {
        let read =
            async { json_line(stage.socket(), "pane.read", json!({"pane_id": pane, "lines": 9_999_999})) };
        rows.once(&stage, "100,000 lines: read all, JSON lines", read).await;
    }
    let search = pb::SearchPaneRequest { pane_id: pane, text: "NEEDLE".into(), from: None, backward: true };
    let search = async { stage.panes().search_pane(search).await.unwrap().into_inner().start.unwrap() };
    rows.once(&stage, "100,000 lines: search to the top, gRPC", search).await;

    let tui = stage.tui("END0").await;
    let resize = async { (tui.resize((100, 40)), tui.send("stty size\r"), tui.sees("│3").await) };
    rows.once(&stage, "100,000 lines: resize, TUI", resize).await;
    let search = async { (tui.prefix("[?NEEDLE\r"), tui.sees("NEEDLE here").await) };
    rows.once(&stage, "100,000 lines: then search to the top, TUI", search).await;
}

/// Takes each line as a prompt, and reports a turn for it.
const AGENT: &str = r#"say() { printf '\033]7501;state=%s\033\\' "$1"; }
say idle; printf '> '
while read -r prompt; do say working; sleep 0.1; echo "answer to $prompt"; say done; printf '> '; done"#;

async fn agents(rows: &mut Rows, stage: Stage<'_>, count: usize) {
    stage.script("codex", AGENT);
    stage.shell().await;
    let panes = create(&stage, count).await;
    let start = panes.iter().enumerate().map(async |(index, pane)| {
        stage.cli(&format!("agent start a{index} --kind codex --pane {pane}")).await;
    });
    rows.once(&stage, "10 agents: start at once, CLI", join_all(start)).await;
    let prompts =
        panes.iter().map(async |pane| stage.cli(&format!("agent prompt {pane} hello --wait")).await);
    rows.once(&stage, "10 agents: a 100 ms turn each at once, CLI", join_all(prompts)).await;
    let prompt = async |pane: &String| {
        let (target, text, wait) = (pane.clone(), "again".into(), Some(Default::default()));
        stage
            .agents()
            .prompt_agent(pb::PromptAgentRequest { target, text, wait, ..Default::default() })
            .await
            .unwrap()
    };
    rows.once(&stage, "10 agents: a 100 ms turn each at once, gRPC", join_all(panes.iter().map(prompt)))
        .await;
    rows.each("10 agents: list, CLI", async || stage.cli("agent list").await).await;

    let tui = stage.tui(PROMPT).await;
    let turns = async {
        loop {
            join_all(panes.iter().map(prompt)).await;
        }
    };
    tokio::select! {
        () = turns => {}
        () = echo(rows, "10 agents: key echo while all take turns, TUI", &tui) => {}
    }
    settle().await;
    rows.once(&stage, "10 agents: open the inbox, TUI", async {
        (tui.prefix("i"), tui.sees("answer to").await)
    })
    .await;
}

async fn waits(rows: &mut Rows, stage: Stage<'_>, count: usize) {
    let pane = stage.shell().await;
    stage.run(&pane, "read go; seq 10000; echo END$?").await;
    let mut waiting = Box::pin(join_all((0..count).map(|_| stage.wait_for(&pane, "END0"))));
    assert!(tokio::time::timeout(Duration::from_millis(500), &mut waiting).await.is_err());
    let wake = async { tokio::join!(stage.run(&pane, ""), waiting) };
    rows.once(&stage, "50 waits: wake after 10,000 lines, gRPC", wake).await;
}

async fn events(rows: &mut Rows, stage: Stage<'_>, count: usize) {
    stage.shell().await;
    let request = pb::WatchEventsRequest { types: vec!["tab_renamed".into()], ..Default::default() };
    let events = stage.server().watch_events(request).await.unwrap().into_inner();
    let renames = async {
        for number in 0..count {
            let request = pb::RenameTabRequest { tab_id: "w1:t1".into(), label: number.to_string() };
            stage.tabs().rename_tab(request).await.unwrap();
        }
    };
    let burst =
        async { tokio::join!(renames, events.take(count + 1).fold((), |(), event| drop(event.unwrap()))) };
    rows.once(&stage, "1,000 saved changes: make and receive, gRPC", burst).await;
}

async fn viewers(rows: &mut Rows, stage: Stage<'_>, count: usize) {
    let pane = stage.shell().await;
    stage.write("lines", samples::output(Kind::Colour, |bytes, _| bytes >= 20_000_000));
    let tuis = join_all((0..count).map(|_| stage.tui(PROMPT))).await;
    echo(rows, "2 viewers: key echo, TUI", &tuis[0]).await;
    let followed = join_all(tuis.iter().map(|tui| tui.sees("END0")));
    let flood = async { tokio::join!(stage.run(&pane, "; cat lines; echo END$?"), followed) };
    rows.once(&stage, "2 viewers: follow 20 MB, TUI", flood).await;
}

async fn paste(rows: &mut Rows, stage: Stage<'_>, bytes: usize) {
    let pane = stage.shell().await;
    let text = samples::output(Kind::Log, |length, _| length >= bytes) + ".";
    let swallow = format!("head -c {} >/dev/null; echo END$round", text.len());
    stage.run(&pane, &format!("stty raw -echo; echo GO$?; for round in 1 2; do {swallow}; done")).await;
    stage.wait_for(&pane, "GO0").await;
    let mut send = stage.command(&format!("pane send-text {pane} -"));
    send.stdin(std::fs::File::open(stage.write("text", &text)).unwrap());
    let deliver = async { tokio::join!(stage.wait_for(&pane, "END1"), Output::of(&mut send)) };
    rows.once(&stage, "500 KB of input: send, CLI", deliver).await;

    let tui = stage.tui("END1").await;
    let deliver = async { (tui.send(format!("\x1b[200~{text}\x1b[201~")), tui.sees("END2").await) };
    rows.once(&stage, "500 KB of input: paste, TUI", deliver).await;
}

async fn repository(rows: &mut Rows, stage: Stage<'_>, files: usize) {
    (0..files)
        .for_each(|number| drop(stage.write(format!("app/{}/{number}", number / 100), number.to_string())));
    let app = stage.repository("app").await;
    let [create, list] = ["create", "list"].map(|verb| format!("worktree {verb} --cwd {}", app.display()));
    rows.once(&stage, "10,000 files: create a worktree, CLI", stage.cli(&create)).await;
    rows.once(&stage, "10,000 files: list worktrees, CLI", stage.cli(&list)).await;
    rows.once(&stage, "10,000 files: attach and see the branch, TUI", stage.tui("main")).await;
}
