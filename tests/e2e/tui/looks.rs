//! What is drawn, and how little.

use std::time::Duration;

use herdr_sdk::v1::Underline;

use crate::{focus_is, start};

#[tokio::test]
async fn links_and_underlines_reach_the_outer_terminal() {
    let (_session, tui) = start("").await;
    tui.send(r"clear; printf '\033]8;;https://example.invalid\033\\li%s\033]8;;\033\\ \033[4:3;9;58;2;1;4;7mwa%s\033[m\n' nk vy");
    tui.send("\r");
    tui.sees("link wavy").await;
    assert_eq!(tui.style_of("link").unwrap().link, "https://example.invalid");
    let wavy = tui.style_of("wavy").unwrap();
    assert_eq!(
        (wavy.underline(), wavy.strikethrough, wavy.underline_color),
        (Underline::Curly, true, 0x201_0407)
    );
}

#[tokio::test]
async fn wide_text_shifts_no_border_and_labels_stay_text() {
    let (session, tui) = start("").await;
    let text = "日本語 ｶﾞ e\u{301} 🇯🇵 \u{26a0}\u{fe0f} 👨‍👩‍👧 end";
    session.write("wide", format!("{text}\n"));
    tui.prefix("v\x02hclear; cat wide\r");
    let (_, row) = tui.sees(text).await;
    let (border, _) = tui.sees("╮╭").await;
    let line = tui.screen().lines().nth(row.into()).unwrap().to_owned();
    assert_eq!(herdr_sdk::proto::width::text_width(&line[..line.rfind("││").unwrap()]), usize::from(border));

    session.cli(&["workspace", "rename", "w1", "a\x1b]0;x\x07\nb"]).await.success();
    tui.until("the title", |_| tui.terminal(|terminal| terminal.title().ends_with(": a]0;x b"))).await;
}

#[tokio::test]
async fn a_key_repaints_one_cell_and_an_idle_client_writes_nothing() {
    let (_session, tui) = start("").await;
    tui.send("clear; echo re''ady; cat\r");
    tui.sees("ready").await;
    tui.send("Q");
    tui.sees("Q").await;
    let before = tui.written().len();
    tui.send("W");
    tui.sees("QW").await;
    tokio::time::sleep(Duration::from_millis(300)).await;
    assert_eq!(&tui.written()[before..], "W");
}

#[tokio::test]
async fn output_goes_round_a_toast() {
    let (session, tui) = start("").await;
    session.cli(&["notification", "show", "Built"]).await.success();
    tui.sees("Built").await;
    tui.send("clear; echo abo''ve\r");
    tui.sees("above").await;
    tui.send("seq -f %089g 40; echo en''d\r");
    let screen = tui.until("the rows behind it", |screen| screen.contains("│end")).await;
    assert!(screen.contains("│ Built "), "{screen}");
}

#[tokio::test]
async fn a_long_sidebar_scrolls_to_the_workspace_in_view() {
    let (session, tui) = start("").await;
    for _ in 0..39 {
        session.shell().await;
    }
    tui.sees("↓14").await;
    session
        .cli(&["workspace", "rename", &session.snapshot().await.workspaces[39].workspace_id, "last"])
        .await
        .success();
    tui.prefix("w\x1b[A\r");
    tui.sees("▎· last").await;
    tui.sees("↑14").await;
}

#[tokio::test]
async fn every_screen_draws_at_every_size() {
    let (session, tui) = start("[ui.toast]\ndelay_seconds = 0").await;
    tui.prefix("v\x02-");
    focus_is(&session, "w1:p3").await;
    crate::agents::report(&session, "w1:p1", "blocked", "日本語 question").await;
    for keys in ["i", "ir", "g", "?", "s", "A", "w", "[?", "T", "D", "r", ""] {
        tui.prefix(keys);
        for size in [(1, 1), (2, 2), (3, 9), (9, 3), (12, 8), (45, 30), (66, 2), (200, 50)] {
            let clears = || tui.written().matches("\x1b[2J").count();
            let before = clears();
            tui.resize(size);
            tui.until("a repaint", |_| clears() > before).await;
        }
        (0..2).for_each(|_| tui.escape());
    }
    tui.send("\x03");
    tui.prefix("g");
    tui.sees("Go to").await;
}

#[tokio::test]
async fn a_phone_gets_one_pane_and_a_switcher() {
    let (session, tui) = start("").await;
    tui.prefix("v\x02N\x02W\x15other\r");
    tui.sees("other").await;
    tui.resize((45, 30));
    tui.loses("≡ menu").await;
    tui.click("≡ other").await;
    tui.click("home").await;
    tui.click("pane 2/2").await;
    focus_is(&session, "w1:p1").await;
    tui.send("stty size\r");
    tui.sees("28 44").await;
}

#[tokio::test]
async fn the_bars_follow_the_config() {
    let (session, tui) = start(
        r#"[ui]
        tab_bar_position = "bottom"
        pane_gaps = false
        window_title = "{{{workspace}}} {tab}"
        tab_bar_right_separator = " / "
        tab_bar_right = [
            { type = "zoom" }, { type = "text", text = "fixed" },
            { type = "command", command = "echo first; printf '\\033[1mlast\\033[m\\n'" },
        ]
        sidebar.spaces.rows = [["workspace"], ["$stage", { token = "state_text", fg = "\u0023f00" }]]"#,
    )
    .await;
    assert_eq!(tui.sees("fixed / last").await.1, 28);
    tui.writes("\x1b]0;{home} 1\x07").await;
    session
        .cli(&["workspace", "report-metadata", "w1", "--source", "test", "--token", "stage=ci"])
        .await
        .success();
    tui.sees("ci · unknown").await;
    assert_eq!(tui.style_of("unknown").unwrap().foreground, 0x2ff_0000);
    tui.prefix("v\x02-");
    tui.sees("┬").await;
    tui.sees("├").await;
    tui.prefix("z");
    tui.sees("ZOOM / fixed").await;
}
