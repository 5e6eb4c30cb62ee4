//! Who needs the user: the sidebar, the inbox and notifications.

use herdr_sdk::v1::AgentStatus;
use herdr_tests::{Session, Tui};

use crate::{approve, file_is, focus_is, home, open, start, until};

/// An agent that logs each prompt, asks first if it begins with `ask` or `why`, and never finishes `slow`.
const TOY: &str = r#"
state() { printf '\033]7501;app=toy:state=%s\033\\' "$1"; }
state idle
while printf '> ' && read -r line; do
    state working; echo "$line" >> "$HOME/log"; sleep 0.2
    case $line in slow) sleep 600;; ask*)
        printf 'Run rm -rf build?\n\n❯ 1. Yes\n  2. No\n'; state blocked
        read -r _; state working; echo approved >> "$HOME/log"; clear; sleep 0.2;;
    why*)
        printf 'Why that?\n\n❯ 1. Yes, because\n  2. No\n'; state blocked
        read -r words; state working; echo "$words" >> "$HOME/log"; clear; sleep 0.2
    esac
    echo "reply to $line"; state done
done"#;

fn home_with_toy(config: &str) -> Session {
    let session = home(config);
    session.script("toy", TOY);
    let rule = "[[rules]]\nid = 'asks'\nstate = 'blocked'\nvisible_blocker = true\ncontains = ['1. yes']";
    session.write(
        ".config/herdr/agent-detection/toy.toml",
        format!("id = 'toy'\n[program]\nexecutable = 'toy'\n[dialog]\nfree_text = 'because'\n{rule}"),
    );
    session
}

pub async fn report(session: &Session, pane_id: &str, state: &str, message: &str) {
    let agent = format!("bot-{}", pane_id.replace(':', ""));
    let flags = ["--source", "custom:test", "--agent", &agent, "--state", state, "--message", message];
    session.cli(&[&["pane", "report-agent", pane_id], &flags[..]].concat()).await.success();
}

#[tokio::test]
async fn the_sidebar_and_one_key_lead_to_whoever_waited_longest() {
    let (session, tui) = start("").await;
    for _ in 0..3 {
        report(&session, &session.shell().await, "working", "Refactor it").await;
    }
    tui.sees("3 working").await;
    tui.sees("Refactor it").await;
    report(&session, "w4:p1", "blocked", "Deploy now?").await;
    report(&session, "w2:p1", "idle", "").await;
    for text in ["▲ bot-w4p1", "Deploy now?", "✓ bot-w2p1", "◐ bot-w3p1", "1 blocked  1 done  1 working"]
    {
        tui.sees(text).await;
    }
    tui.until("an age to tick", |screen| (2..60).any(|seconds| screen.contains(&format!(" {seconds}s │"))))
        .await;
    tui.prefix("a");
    focus_is(&session, "w4:p1").await;
    tui.prefix("a");
    focus_is(&session, "w2:p1").await;
    tui.sees("○ bot-w2p1").await;
    tui.click("bot-w3p1").await;
    tui.prefix("x");
    tui.sees("bot-w3p1 is working").await;
}

#[tokio::test]
async fn an_agent_is_started_answered_and_prompted_without_visiting_it() {
    let (session, tui) = open(home_with_toy("")).await;
    tui.prefix("At");
    tui.sees("‹ new tab ›  split to the right · new worktree").await;
    tui.send("\tBad Name\r");
    tui.sees("A name is a small letter").await;
    tui.send("\x15reviewer\t\task first\r");
    focus_is(&session, "w1:p2").await;
    tui.loses("New agent").await;
    tui.prefix("1\x02i");
    for text in ["Inbox · 1", "Run rm -rf build?", " 1  Yes", "live", "❯ 1. Yes"] {
        tui.sees(text).await;
    }
    approve(&tui).await;
    file_is(&session, "log", "ask first\napproved\n").await;
    tui.sees("reply to ask first").await;
    until(&session, "the turn to end", |now| now.agents[0].agent_status() == AgentStatus::Done).await;
    tui.sees("✓ reviewer").await;
    tui.send("rand then\r");
    file_is(&session, "log", "ask first\napproved\nand then\n").await;
    tui.sees("reply to and then").await;
    assert_eq!(session.snapshot().await.focused_pane_id(), "w1:p1");
    tui.send("\r");
    focus_is(&session, "w1:p2").await;

    let direct = Tui::spawn(&session, &["agent", "attach", "reviewer"], (60, 20));
    direct.sees("reply to and then").await;
}

#[tokio::test]
async fn a_choice_that_takes_text_is_answered_from_the_inbox() {
    let (session, tui) = open(home_with_toy("")).await;
    session.cli(&["agent", "start", "a", "--kind", "toy", "--pane", "w1:p1"]).await.success();
    session.cli(&["agent", "prompt", "a", "why", "--wait"]).await.success();
    tui.prefix("i");
    approve(&tui).await;
    // Each of these would be a command to the inbox.
    tui.send("2 requires it\r");
    file_is(&session, "log", "why\n2 requires it\n").await;
    tui.sees("Inbox").await;
}

#[tokio::test]
async fn agents_wait_for_their_worktrees_set_up_and_a_detach_asks_meanwhile() {
    let set_up = r#"echo installing; while [ ! -e "$HOME/go" ]; do sleep 0.05; done"#;
    let mut session = home_with_toy(&format!("[worktrees]\nsetup_command = '{set_up}'"));
    let repository = session.repository("api").await;
    session.launch().await;
    session.shell_in(&repository).await;
    let tui = Tui::attach(&session).await;
    // The second is asked for from the first one's worktree, and before the first has its name.
    for (pane_id, label) in [("w2:p1", "└ · toy "), ("w3:p1", "└ · toy-2 ")] {
        tui.prefix("At\t\tn\t\thello\r");
        focus_is(&session, pane_id).await;
        tui.loses("New agent").await;
        tui.sees(label).await;
    }
    tui.prefix("q");
    tui.sees("toy-2 has yet to start").await;
    tui.send("n");
    session.write("go", "");
    file_is(&session, "log", "hello\nhello\n").await;
    let screen =
        tui.until("both agents", |screen| screen.contains("✓ toy ") && screen.contains("○ toy-2 ")).await;
    assert!(!screen.contains("toy · toy"), "{screen}");
}

#[tokio::test]
async fn a_prompt_that_was_taken_neither_holds_a_detach_nor_goes_to_the_clipboard() {
    let (session, mut tui) = open(home_with_toy("")).await;
    tui.prefix("At\t\t\tslow\r");
    file_is(&session, "log", "slow\n").await;
    tui.sees("◐ toy").await;
    session.cli(&["pane", "close", "w1:p2"]).await.success();
    tui.loses("◐ toy").await;
    tui.prefix("q");
    assert_eq!(tui.exit_code().await, 0);
    assert!(!tui.written().contains("\x1b]52;"));
}

#[tokio::test]
async fn a_digit_cannot_answer_a_question_that_has_only_just_come_to_an_empty_inbox() {
    let (session, tui) = open(home_with_toy("")).await;
    session.cli(&["agent", "start", "toy", "--kind", "toy", "--pane", "w1:p1"]).await.success();
    tui.prefix("i");
    tui.sees("Nobody is waiting").await;
    session.cli(&["agent", "prompt", "toy", "ask"]).await.success();
    // A key that is held down, so that one falls into that moment however late this test runs.
    let is_refused = |screen: &str| {
        tui.send("1");
        screen.contains("has just changed")
    };
    tui.until("a refusal", is_refused).await;
}

#[tokio::test]
async fn each_turn_out_of_sight_is_announced_once_and_old_news_never() {
    let mut session = home("[ui.toast]\ndelay_seconds = 0");
    session.script("afplay", r#"head -c 4 "$1" >> "$HOME/played""#);
    session.remove_env("HERDR_DISABLE_SOUND");
    session.launch().await;
    for pane_id in [session.shell().await, session.shell().await, session.shell().await] {
        report(&session, &pane_id, "working", "").await;
    }
    report(&session, "w3:p1", "blocked", "From before").await;
    let tui = Tui::attach(&session).await;
    tui.sees("1 blocked").await;
    report(&session, "w1:p1", "blocked", "In sight").await;
    tui.sees("2 blocked").await;
    report(&session, "w2:p1", "blocked", "May I?").await;
    tui.sees("bot-w2p1 needs you").await;
    file_is(&session, "played", "RIFF").await;
    assert_eq!(tui.screen().matches("needs you").count(), 1);
    assert!(!tui.written().contains("\x1b]9;"));
    tui.prefix("o");
    focus_is(&session, "w2:p1").await;
    tui.loses("needs you").await;

    tui.send("\x1b[O\x02");
    tui.sees("PREFIX").await;
    report(&session, "w2:p1", "working", "").await;
    report(&session, "w2:p1", "idle", "").await;
    tui.writes("\x1b]9;Herdr: bot-w2p1 finished").await;
}

#[tokio::test]
async fn scripts_can_notify_on_the_desktop() {
    let session = home("[ui.toast]\ndelivery = 'system'");
    session.script("notify-send", r#"printf '%s|' "$@" > "$HOME/notified""#);
    let (session, _tui) = open(session).await;
    session.cli(&["notification", "show", "Built", "--body", "a < b"]).await.success();
    file_is(&session, "notified", "--app-name=Herdr|--|Built|a &lt; b|").await;
}

#[tokio::test]
async fn the_inbox_shows_the_replies_of_more_agents_than_it_asks_at_once() {
    let (session, tui) = open(home_with_toy("")).await;
    let finish = (0..10).map(async |number| {
        let (name, pane) = (format!("a{number}"), session.shell().await);
        session.cli(&["agent", "start", &name, "--kind", "toy", "--pane", &pane]).await.success();
        session.cli(&["agent", "prompt", &name, &name, "--wait"]).await.success();
    });
    futures_util::future::join_all(finish).await;
    tui.resize((160, 60));
    tui.prefix("i");
    for number in 0..10 {
        tui.sees(&format!("reply to a{number}")).await;
    }
}
