//! What the user types reaches the pane as its program expects it.

use std::time::Duration;

use crate::{file_is, record, start, until};

#[tokio::test]
async fn modified_enter_reaches_a_pane_that_asked_for_it_in_either_encoding() {
    let (session, tui) = start("").await;
    record(&tui, r"\033[>1u").await;
    tui.send("\x1b[13;2u\x1b[27;2;13~\r");
    file_is(&session, "got", "\x1b[13;2u\x1b[13;2u\r").await;
}

#[tokio::test]
async fn a_plain_pane_gets_plain_bytes() {
    let (session, tui) = start("").await;
    record(&tui, "").await;
    // A user's own bindings; a press and its release; ctrl with a Cyrillic letter; the prefix twice.
    tui.send("\n\x1b\r\x1bb\x1b[97;1:1u\x1b[97;1:3u\x1b[1094::119;5u\x02\x02é日");
    file_is(&session, "got", "\n\x1b\r\x1bba\x17\x02é日").await;
    tui.send("\x1b[13;2u.");
    let got =
        async || std::fs::read_to_string(session.home().join("got")).ok().filter(|got| got.ends_with('.'));
    assert!(!herdr_tests::eventually("shift+enter", got).await.contains("13;2u"));
}

#[tokio::test]
async fn releases_reach_a_pane_that_asked_but_not_those_of_our_own_keys() {
    let (session, tui) = start("").await;
    record(&tui, r"\033[>3u").await;
    tui.writes("\x1b[=7u").await;
    tui.send("\x1b[98;5u\x1b[98;5:3u\x1b[111u\x1b[111;1:3u\x1b[97;1:1u\x1b[97;1:3u");
    file_is(&session, "got", "a\x1b[97;1:3u").await;
}

#[tokio::test]
async fn a_split_mouse_report_is_no_escape_and_a_lone_one_is() {
    let (session, tui) = start("").await;
    record(&tui, "").await;
    let sent = std::time::Instant::now();
    tui.send("\x1b");
    std::thread::sleep(Duration::from_millis(30));
    tui.send("[<0;50;5M\x1b[<0;50;5m");
    let was_in_time = sent.elapsed() < Duration::from_millis(55);
    tui.send("x\x1b");
    let got = async || {
        std::fs::read_to_string(session.home().join("got")).ok().filter(|got| got.ends_with("x\x1b"))
    };
    let got = herdr_tests::eventually("the lone Esc", got).await;
    // A test that was itself held up has sent a real Esc.
    assert!(got == "x\x1b" || !was_in_time, "{got:?}");
}

#[tokio::test]
async fn a_paste_arrives_whole_and_bracketed_only_if_asked() {
    let (session, tui) = start("").await;
    record(&tui, r"\033[?2004h").await;
    let text = "0123456789abcde\r".repeat(5 << 16);
    for part in ["\x1b[20", "0~\x02q", &text, "\x1b[2", "01~"] {
        tui.send(part);
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    let got = async || {
        std::fs::read_to_string(session.home().join("got")).ok().filter(|got| got.ends_with("\x1b[201~"))
    };
    let got = herdr_tests::eventually("the paste", got).await;
    assert!(
        got.starts_with("\x1b[200~")
            && got.ends_with(&format!("q{text}\x1b[201~"))
            && got.len() <= text.len() + 14
    );

    tui.prefix("v");
    tui.send("stty raw -echo; printf 'SECOND%s' ONE; cat > plain\r");
    tui.sees("SECONDONE").await;
    tui.send("\x1b[200~one\rtwo\x1b[201~");
    file_is(&session, "plain", "one\rtwo").await;
}

#[tokio::test]
async fn bindings_follow_the_config_and_the_latin_layout() {
    let (session, tui) = start("[keys]\nprefix = 'ctrl+w'\nsplit_vertical = ['alt+s', 'prefix+%']").await;
    tui.sees("ctrl+w ? keys").await;
    tui.send("\x1bs\x1b[1094::119;5u%");
    until(&session, "two splits", |now| now.panes.len() == 3).await;
}

#[tokio::test]
async fn programs_hear_of_the_terminals_focus() {
    let (session, tui) = start("").await;
    record(&tui, r"\033[?1004h").await;
    tui.send("\x1b[O");
    let got = async || {
        std::fs::read_to_string(session.home().join("got")).ok().filter(|got| got.ends_with("\x1b[O"))
    };
    herdr_tests::eventually("focus-out", got).await;
}

#[tokio::test]
async fn custom_commands_run_detached_in_a_popup_and_in_a_pane() {
    let (session, tui) = start(
        r#"[keys]
        command = [
            { key = "prefix+t", command = "printf $HERDR_ACTIVE_PANE_ID > detached" },
            { key = "prefix+y", type = "popup", width = 42, height = "50%", description = "Scratch", command = "stty size; read x; printf $x > popup" },
            { key = "prefix+u", type = "pane", command = "echo in-$HERDR_ACTIVE_PANE_ID; read x" },
        ]"#,
    )
    .await;
    tui.prefix("t");
    file_is(&session, "detached", "w1:p1").await;

    tui.prefix("y");
    tui.sees("Scratch").await;
    tui.sees("13 40").await;
    tui.send("typed\r");
    file_is(&session, "popup", "typed").await;
    tui.loses("Scratch").await;

    tui.prefix("u");
    tui.sees("in-w1:p1").await;
    tui.sees("zoom").await;
    tui.send("\r");
    until(&session, "the pane to close", |now| now.panes.len() == 1).await;
}
