//! What a program in a pane is sent, and what it cannot break.

use std::fs::File;

use herdr_sdk::v1 as pb;
use herdr_tests::{Output, Session, Tui, eventually};

/// Writes `output` from a pane in raw mode, and returns its id. All input then goes to the file `name`.
async fn recorder(session: &Session, name: &str, output: &str) -> String {
    let pane = session.shell().await;
    session.write(format!("{name}.out"), output);
    session
        .run(&pane, &format!("stty raw -echo; dd bs=1 <{name}.out 2>/dev/null; echo re''ady; cat >{name}"))
        .await;
    session.wait_for(&pane, "ready").await;
    pane
}

async fn recorded(session: &Session, name: &str, length: usize) -> String {
    let text = || std::fs::read_to_string(session.home().join(name)).ok();
    eventually("the program's input", async || text().filter(|text| text.len() >= length)).await
}

#[tokio::test]
async fn queries_get_one_answer_each_with_any_number_of_clients() {
    let session = Session::start().await;
    session.shell().await;
    let mut clients = Vec::new();
    for name in ["none", "one", "two"] {
        let pane = recorder(&session, name, "\x1b[c\x1b[H\x1b[6n\x1b[?u\x1b]11;?\x1b\\").await;
        session.cli(&["pane", "send-text", &pane, "."]).await.success();
        let answers = "\x1b[?62;22;52c\x1b[1;1R\x1b[?0u\x1b]11;rgb:0000/0000/0000\x1b\\.";
        assert_eq!(recorded(&session, name, answers.len()).await, answers);
        clients.push(Tui::attach(&session).await);
    }
}

#[tokio::test]
async fn keys_and_pastes_follow_the_programs_modes() {
    let session = Session::start().await;
    let pane_id = recorder(&session, "input", "\x1b[>1u\x1b[?2004h").await;
    assert_eq!(session.cli(&["pane", "send-keys", &pane_id, "a", "nokey"]).await.error_code(), "invalid_key");
    session.cli(&["pane", "send-keys", &pane_id, "shift+enter", "pageup"]).await.success();
    let text = "0123456789".repeat(500_000);
    let request = pb::SendInputRequest { pane_id, text: format!("{text}\x1b[201~!"), ..Default::default() };
    session.panes().send_input(request).await.unwrap();
    let expected = format!("\x1b[13;2u\x1b[5~\x1b[200~{text}!\x1b[201~");
    assert!(recorded(&session, "input", expected.len()).await == expected);
}

#[tokio::test]
async fn a_dash_sends_standard_input() {
    let session = Session::start().await;
    let pane = recorder(&session, "input", "").await;
    for (command, text) in [("send-text", "-a\n'b'\n"), ("run", "ls\n")] {
        let stdin = File::open(session.write(command, text)).unwrap();
        Output::of(session.command(&["pane", command, &pane, "-"]).stdin(stdin)).await.success();
    }
    assert_eq!(recorded(&session, "input", 10).await, "-a\n'b'\nls\r");
}

#[tokio::test]
async fn noise_an_endless_line_and_an_endless_osc_leave_the_pane_working() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let mut rng = fastrand::Rng::with_seed(1);
    session.write("noise", std::iter::repeat_with(|| rng.u8(..)).take(5 << 20).collect::<Vec<_>>());
    session.write("line", vec![b'x'; 2 << 20]);
    // The answers to any queries in the noise are left to `sleep`, which never reads them.
    let output = r"cat noise; printf '\030\033c'; cat line line line line; printf '\033]0;'; cat line";
    session.run(&pane, &format!("stty -echo; {output}; echo; echo al''ive; sleep 600")).await;
    assert_eq!(session.wait_for(&pane, "alive").await, "alive");
    let read = session.cli(&["pane", "read", &pane, "--lines", "1"]).await;
    assert_eq!(read.success(), "alive\n");
}
