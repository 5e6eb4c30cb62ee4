//! The TUI on remote hosts.

use herdr_tests::Tui;
use herdr_tests::eventually;

use crate::network::{on_network, report, shell};

#[test]
#[ignore = "needs root and sshd"]
fn attaching_installs_starts_and_survives_a_cut_without_replaying_keys() {
    on_network(async |mut network| {
        let host = network.idle_host("box", "").await;
        shell(&host.session, "rm .local/bin/herdr").await;
        let mut tui = Tui::spawn(&network.client, &["--remote", "box"], (120, 30));
        tui.sees("[y/N]").await;
        tui.send("y\r");
        tui.sees("│#").await;
        assert!(host.session.home().join(".local/bin/herdr").is_file());
        tui.send("touch before; printf '\\033]52;c;aGk=\\007'\r");
        tui.writes("\x1b]52;c;aGk=").await;
        assert!(host.session.home().join("before").exists());

        host.set_link(false).await;
        tui.sees("offline").await;
        tui.send("touch during\r");
        host.set_link(true).await;
        tui.loses("offline").await;
        tui.send("touch after\r");
        eventually("the file", async || host.session.home().join("after").exists().then_some(())).await;
        assert!(!host.session.home().join("during").exists());

        tui.prefix("q");
        assert_eq!(tui.exit_code().await, 0);
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn a_host_of_another_platform_is_offered_nothing() {
    on_network(async |mut network| {
        let options = "ForceCommand PATH=$HOME/other:$PATH; eval \"$SSH_ORIGINAL_COMMAND\"";
        let host = network.idle_host("box", options).await;
        let set_up =
            "rm .local/bin/herdr; mkdir other; echo 'echo Plan9 mips' >other/uname; chmod +x other/uname";
        shell(&host.session, set_up).await;
        let mut tui = Tui::spawn(&network.client, &["--remote", "box"], (200, 30));
        tui.sees("cannot run this one").await;
        assert_eq!(tui.exit_code().await, 1);
        assert!(!host.session.home().join(".local/bin/herdr").exists());
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn notifications_and_sounds_arrive_here() {
    on_network(async |mut network| {
        let host = network.host("box").await;
        let [_shown, hidden] = [host.session.shell().await, host.session.shell().await];
        report(&host.session, &hidden, "working").await;
        network.client.script("afplay", r#"touch "$HOME/played""#);
        network.client.remove_env("HERDR_DISABLE_SOUND");
        let tui = Tui::spawn(&network.client, &["--remote", "box"], (120, 30));
        tui.sees("worker").await;
        report(&host.session, &hidden, "blocked").await;
        tui.sees("worker needs you").await;
        eventually("a sound", async || network.client.home().join("played").exists().then_some(())).await;
        host.session.cli(&["notification", "show", "Tea is ready"]).await.success();
        tui.sees("Tea is ready").await;
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn a_pasted_image_is_uploaded_and_its_path_typed() {
    on_network(async |mut network| {
        let host = network.host("box").await;
        let pane = host.session.shell().await;
        network
            .client
            .set_env("WAYLAND_DISPLAY", "test")
            .script("wl-paste", r"printf '\211PNG\r\n\032\npixels'");
        let tui = Tui::spawn(&network.client, &["--remote", "box"], (200, 30));
        tui.sees("│$").await;
        tui.send("tail -c 6 \x16");
        tui.sees(".png").await;
        tui.send("\r");
        host.session.wait_for(&pane, "pixels").await;
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn one_sidebar_shows_every_host_even_while_one_is_dead() {
    on_network(async |mut network| {
        let hosts = [network.host("dead").await, network.host("north").await, network.host("south").await];
        for host in &hosts {
            network.save(host).await;
            report(&host.session, &host.session.shell().await, "working").await;
            host.session.cli(&["workspace", "rename", "w1", &format!("on-{}", host.name)]).await.success();
        }
        hosts[0].set_link(false).await;
        let tui = Tui::attach(&network.client).await;
        tui.sees("on-north").await;
        tui.click("on-south").await;
        tui.send("echo $((6*7))\r");
        hosts[2].session.wait_for("w1:p1", "42").await;
        hosts[0].set_link(true).await;
        tui.sees("on-dead").await;
    });
}
