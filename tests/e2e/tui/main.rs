//! The TUI, as a user meets it: the real binary in a terminal, with keys and a mouse.

mod agents;
mod clients;
mod history;
mod keys;
mod layout;
mod looks;
mod mouse;
mod real_agents;
mod settings;

use herdr_sdk::v1 as pb;
use herdr_tests::{Session, Tui, eventually};

/// A home whose user has seen the welcome, with more config after that.
fn home(config: &str) -> Session {
    let session = Session::prepare();
    session.configure(&format!("onboarding = false\n{config}"));
    session
}

/// Launches the server, and attaches to a shell in `w1:p1`, whose workspace is called `home`.
async fn open(mut session: Session) -> (Session, Tui) {
    session.launch().await;
    session.shell().await;
    let named = pb::RenameWorkspaceRequest { workspace_id: "w1".into(), label: "home".into() };
    session.workspaces().rename_workspace(named).await.unwrap();
    let tui = Tui::attach(&session).await;
    (session, tui)
}

async fn start(config: &str) -> (Session, Tui) {
    open(home(config)).await
}

/// Waits until the session passes a test.
async fn until(session: &Session, what: &str, test: impl Fn(&pb::Snapshot) -> bool) -> pb::Snapshot {
    eventually(what, async || Some(session.snapshot().await).filter(&test)).await
}

async fn focus_is(session: &Session, pane_id: &str) {
    until(session, &format!("{pane_id} to have the focus"), |now| now.focused_pane_id() == pane_id).await;
}

/// Waits until a file in the home has as many bytes as expected, and compares them.
async fn file_is(session: &Session, name: &str, expected: &str) {
    let read =
        async || std::fs::read(session.home().join(name)).ok().filter(|got| got.len() >= expected.len());
    let got =
        eventually(&format!("{name} to hold {:?}", &expected[..expected.floor_char_boundary(80)]), read)
            .await;
    assert_eq!(String::from_utf8_lossy(&got), expected);
}

/// Has the focused shell set some modes, and then write all that it is sent to the file `got`.
async fn record(tui: &Tui, modes: &str) {
    tui.send(format!("stty raw -echo; printf '{modes}RECORD%s' ING; cat > got\r"));
    tui.sees("RECORDING").await;
}

/// Answers the question in the inbox with its first choice, after the moment that it takes to read one.
async fn approve(tui: &Tui) {
    tui.sees(" 1  Yes").await;
    tokio::time::sleep(std::time::Duration::from_millis(600)).await;
    tui.send("1");
}

/// Waits until the text is what the client last put on the terminal's clipboard.
async fn copies(tui: &Tui, text: &str) {
    let mut copied = None;
    tui.until(&format!("{text:?} to be copied"), |_| {
        for signal in tui.terminal(|terminal| terminal.take_signals()) {
            if let herdr_terminal::Signal::Clipboard(text) = signal {
                copied = Some(text);
            }
        }
        copied.as_deref() == Some(text)
    })
    .await;
}
