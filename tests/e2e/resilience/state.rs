//! The state file: what comes back after all our processes have died.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use herdr_tests::{Session, eventually};
use rustix::process::Signal;

use crate::support::*;

fn set_aside(session: &Session) -> Vec<PathBuf> {
    let files = fs::read_dir(session.dir()).unwrap().map(|file| file.unwrap().path());
    files.filter(|path| path.to_string_lossy().contains("state.unusable-")).collect()
}

#[tokio::test]
async fn a_shutdown_that_kills_the_panes_first_keeps_the_layout() {
    let mut session = Session::start().await;
    let panes = furnish(&session).await;
    let (before, ours) = (outline(&session).await, session.ping().await);
    for pane in &panes {
        signal(shell_pid(&session, pane).await, Signal::HUP);
    }
    tokio::time::sleep(Duration::from_millis(300)).await;
    signal(ours.keeper_pid.unwrap(), Signal::TERM);
    session.ended().await;

    session.launch().await;
    assert_eq!(outline(&session).await, before);
}

#[tokio::test]
async fn every_answered_change_survives_a_kill_of_all_our_processes() {
    let mut session = Session::start().await;
    let names: Vec<String> = (1..=12).map(|number| format!("workspace {number}")).collect();
    for name in &names {
        workspace(&session, name).await.unwrap();
    }
    let closed = workspace(&session, "closed").await.unwrap().workspace_id;
    close(&session, &closed).await.unwrap();
    session.kill().await;

    session.launch().await;
    assert_eq!(labels(&session).await, names);
    assert_ne!(workspace(&session, "next").await.unwrap().workspace_id, closed);
}

#[tokio::test]
async fn a_damaged_file_is_kept_and_the_last_good_copy_is_used() {
    let mut session = Session::start().await;
    furnish(&session).await;
    let before = outline(&session).await;
    let path = session.dir().join("state.json");
    let damages: [fn(String) -> String; 3] = [
        |text| text[..text.len() / 2].to_owned(),
        |_| String::new(),
        |text| text.replacen(r#""id":"w1""#, r#""id":"w2""#, 1),
    ];
    for damage in damages {
        session.stop().await;
        let damaged = damage(fs::read_to_string(&path).unwrap());
        fs::write(&path, &damaged).unwrap();
        session.launch().await;
        assert_eq!(outline(&session).await, before);
        assert_warns(&session, "is damaged").await;
        assert_warns(&session, "last good copy").await;
        assert!(set_aside(&session).iter().any(|kept| fs::read_to_string(kept).unwrap() == damaged));
    }
    let status = session.cli(&["status"]).await;
    assert!(format!("{}{}", status.stdout, status.stderr).contains("is damaged"), "{status:?}");
}

#[tokio::test]
async fn an_unreadable_file_is_kept_and_ids_that_the_copy_missed_are_not_given_again() {
    let mut session = Session::start().await;
    workspace(&session, "old").await.unwrap();
    session.restart().await;
    let (path, copy) = (session.dir().join("state.json"), session.dir().join("state.v1.good-1.json"));
    let old_copy = fs::read(&copy).unwrap();
    let missed = workspace(&session, "missed").await.unwrap().workspace_id;
    session.stop().await;
    fs::write(&copy, old_copy).unwrap();
    // Unlike a mode, this stops root too.
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();

    session.launch().await;
    assert_eq!(labels(&session).await, ["old"]);
    assert!(set_aside(&session)[0].is_dir());
    assert_ne!(workspace(&session, "new").await.unwrap().workspace_id, missed);
}

#[tokio::test]
async fn a_newer_file_is_never_overwritten() {
    let mut session = Session::start().await;
    workspace(&session, "before").await.unwrap();
    session.stop().await;
    let newer = r#"{"format":2,"workspaces":"in another shape"}"#;
    let path = session.write(session.dir().join("state.json"), newer);

    session.launch().await;
    assert_warns(&session, "newer herdr").await;
    workspace(&session, "after").await.unwrap();
    session.restart().await;
    assert_eq!(labels(&session).await, ["before", "after"]);
    assert_eq!(fs::read_to_string(path).unwrap(), newer);
}

/// The fixture stays as it is: every later version must open it.
#[tokio::test]
async fn a_file_of_format_1_opens() {
    let mut session = Session::prepare();
    session.write(session.dir().join("state.json"), include_str!("state-format-1.json"));
    session.launch().await;
    assert_eq!(session.ping().await.warnings, [""; 0]);
    assert_eq!(labels(&session).await, ["api", "docs"]);

    let snapshot = session.snapshot().await;
    let ids: Vec<_> = snapshot.panes.iter().map(|pane| pane.pane_id.as_str()).collect();
    assert_eq!(ids, ["w1:p1", "w1:p2", "w1:p3", "w1:p4", "w3:p1"]);
    assert_eq!((&*snapshot.panes[0].cwd, snapshot.panes[1].label()), ("/usr", "tests ✓"));
    assert_eq!((&*snapshot.tabs[1].label, snapshot.focused_pane_id()), ("logs", "w3:p1"));
    assert!(snapshot.layouts[0].zoomed);
    assert_eq!(split(&session, "w1:p4", &[]).await.unwrap().pane_id, "w1:p5");
    assert_eq!(workspace(&session, "next").await.unwrap().workspace_id, "w4");
}

#[tokio::test]
async fn a_crash_needs_no_state_file() {
    let session = Session::start().await;
    let [pane, ..] = furnish(&session).await;
    let (before, shell) = (outline(&session).await, shell_pid(&session, &pane).await);
    session.write(session.dir().join("state.json"), "{");
    session.crash().await;
    assert_eq!((outline(&session).await, shell_pid(&session, &pane).await), (before, shell));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_process_that_every_copy_of_the_state_has_lost_is_sheltered() {
    let session = Session::start().await;
    let shell = shell_pid(&session, &session.shell().await).await;
    let ours = session.ping().await;
    signal(ours.pid, Signal::STOP);
    fs::remove_file(session.dir().join("state.json")).unwrap();
    for fd in fs::read_dir(format!("/proc/{}/fd", ours.keeper_pid.unwrap())).unwrap().flatten() {
        if fs::read_link(fd.path()).unwrap().to_string_lossy().starts_with("/memfd:herdr-file") {
            fs::write(fd.path(), "damaged").unwrap();
        }
    }
    signal(ours.pid, Signal::KILL);

    session.ping().await;
    assert_eq!(labels(&session).await, ["recovered"]);
    assert_eq!(shell_pid(&session, &session.snapshot().await.panes[0].pane_id).await, shell);
}

#[tokio::test]
async fn a_missing_directory_is_announced_and_remembered() {
    let mut session = Session::start().await;
    let dir = session.write("mounted/file", "").parent().unwrap().to_owned();
    let pane = session.shell_in(&dir).await;
    session.stop().await;
    let away = dir.with_file_name("away");
    fs::rename(&dir, &away).unwrap();

    session.launch().await;
    assert!(session.read(&pane).await.contains(&format!("{} is missing", dir.display())));
    assert_works(&session, &pane).await;
    session.crash().await;
    session.stop().await;

    fs::rename(&away, &dir).unwrap();
    session.launch().await;
    assert_eq!(session.snapshot().await.panes[0].cwd, dir.to_str().unwrap());
}

#[tokio::test]
#[ignore = "needs unshare, to mount a small disk"]
async fn a_full_disk_loses_no_earlier_state_and_stops_no_pane() {
    let mut session = Session::prepare();
    session.configure("");
    // The socket stays outside the small disk, which only the server can see.
    let mount = r#"mount -t tmpfs -o size=256k,mode=700 small "$HOME/small" && XDG_CONFIG_HOME=$HOME/small exec "$@""#;
    session.write("small/empty", "");
    session.set_env("HERDR_SOCKET_PATH", session.socket().to_owned());
    session.wrap(["unshare", "-rm", "sh", "-c", mount, "sh"]).launch().await;
    let pane = workspace(&session, "earlier").await.unwrap().pane_id;
    let disk =
        format!("/proc/{}/root{}/small", session.ping().await.keeper_pid.unwrap(), session.home().display());
    let saved = || fs::read_to_string(format!("{disk}/herdr/state.json")).unwrap();
    let copied =
        || fs::read_to_string(format!("{disk}/herdr/state.v1.good-1.json")).is_ok_and(|copy| copy == saved());
    eventually("the copy", async || copied().then_some(())).await;
    fs::write(format!("{disk}/filler"), vec![1; 1 << 20]).unwrap_err();

    workspace(&session, "later").await.unwrap();
    assert_warns(&session, "No space left").await;
    assert!(saved().contains("earlier") && !saved().contains("later"));
    session.crash().await;
    assert_eq!(labels(&session).await, ["earlier", "later"]);
    assert_works(&session, &pane).await;

    fs::remove_file(format!("{disk}/filler")).unwrap();
    eventually("the save", async || saved().contains("later").then_some(())).await;
    assert_eq!(session.ping().await.warnings, [""; 0]);
}
