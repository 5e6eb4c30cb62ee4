//! The settings dialog and the config file.

use herdr_tests::Session;

use crate::{home, open, start};

fn config(session: &Session) -> String {
    std::fs::read_to_string(session.dir().join("config.toml")).unwrap()
}

#[tokio::test]
async fn a_theme_is_tried_on_and_saved_only_when_chosen() {
    let (session, tui) = start("# mine\n").await;
    let colour = || tui.style_of("home").map(|style| style.foreground);
    tui.sees("home").await;
    let before = colour();
    tui.prefix("sj");
    tui.until("the preview", |screen| screen.contains("Settings") && colour() != before).await;
    tui.escape();
    tui.until("the old theme", |screen| !screen.contains("Settings") && colour() == before).await;

    tui.prefix("s");
    tui.click("nord").await;
    tui.click("Notifications").await;
    tui.click("Toast only").await;
    tui.sees("● Toast only").await;
    let saved = config(&session);
    assert!(["# mine", "\"nord\"", "\"herdr\""].iter().all(|part| saved.contains(part)), "{saved}");
}

#[tokio::test]
async fn the_theme_can_follow_the_terminal() {
    let (_session, tui) = start("[theme]\nauto_switch = true").await;
    tui.sees("home").await;
    tui.send("\x1b]11;rgb:ffff/ffff/ffff\x07");
    tui.until("latte", |_| tui.style_of("home").is_some_and(|style| style.foreground == 0x24c_4f69)).await;
}

#[tokio::test]
async fn a_reload_applies_what_it_can_and_names_the_rest() {
    let (session, tui) = start("").await;
    session.configure("onboarding = false\n[keys]\nprefix = 'ctrl+a'\n[ui]\nfoo = 1");
    tui.prefix("R");
    tui.sees("ctrl+a ? keys").await;
    tui.sees("ui.foo").await;
    session.configure("onboarding = false\n[keys]\nprefix = 'ctrl+s'");
    session.cli(&["server", "reload-config"]).await.success();
    tui.sees("ctrl+s ? keys").await;
}

#[tokio::test]
async fn recommended_integrations_are_installed() {
    let mut session = home("");
    let bin = session.script("claude", "").with_file_name("");
    session.write(".claude/settings.json", "{}");
    session.set_env("PATH", format!("{}:/usr/bin:/bin", bin.display()));
    let (session, tui) = open(session).await;
    tui.prefix("s\x1b[Z");
    tui.click("Install recommended: claude").await;
    tui.sees("installed").await;
    assert!(std::fs::read_to_string(session.home().join(".claude/settings.json")).unwrap().contains("hooks"));
}
