//! Hosts that refuse, and links that die.

use std::process::Stdio;

use herdr_tests::{Output, eventually, within};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::network::{on_network, report, shell};

#[test]
#[ignore = "needs root and sshd"]
fn each_refusal_names_its_cause() {
    on_network(async |mut network| {
        let keyless = network.idle_host("keyless", "AuthorizedKeysFile none").await;
        let changed = network.idle_host("changed", "").await;
        let bare = network.idle_host("bare", "").await;
        let mut strict = network.idle_host("strict", "AllowTcpForwarding no").await;
        strict.session.launch().await;
        shell(&changed.session, "rm host_key*; ssh-keygen -q -t ed25519 -N '' -f host_key").await;
        shell(&bare.session, "rm .local/bin/herdr").await;
        network.client.launch().await;

        let closed_port = format!("ssh://{}:1", keyless.address);
        for (host, code, cause) in [
            ("nowhere.invalid", "host_unreachable", "Could not resolve hostname"),
            (&closed_port, "host_unreachable", "Connection refused"),
            ("keyless", "login_refused", "Permission denied"),
            ("changed", "host_key_rejected", "has changed"),
            ("bare", "herdr_not_installed", "install one there"),
            ("strict", "forwarding_refused", "AllowTcpForwarding"),
        ] {
            let output = network.remote(host, &["workspace", "create"]).await;
            assert_eq!(output.error_code(), code, "{output:?}");
            assert!(output.stderr.contains(cause), "{output:?}");
        }
        assert_eq!(network.client.cli(&["--remote=-V", "workspace", "create"]).await.code, Some(2));
        assert_eq!(network.client.cli(&["pane", "get", "bare/w1:p1"]).await.error_code(), "host_not_found");
        assert!(network.client.snapshot().await.workspaces.is_empty());
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn waits_and_events_outlast_a_cut_link_and_a_killed_ssh() {
    on_network(async |mut network| {
        let mut host = network.idle_host("box", "").await;
        host.session.set_env("HERDR_LOG", "herdr=debug").launch().await;
        let (client, pane) = (&network.client, host.session.shell().await);
        report(&host.session, &pane, "working").await;
        let spawn = |args: &[&str]| {
            let mut command = client.command(&[&["--remote", "box"], args].concat());
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        };
        let mut events = spawn(&["events", "--type", "workspace_renamed"]);
        let wait = spawn(&["agent", "wait", "worker", "--until", "blocked"]);
        let brief_wait = spawn(&["agent", "wait", "worker", "--until", "unknown", "--timeout", "15000"]);
        let mut lines = BufReader::new(events.stdout.take().unwrap()).lines();
        let mut next_event = async || within("an event", lines.next_line()).await.unwrap().unwrap();
        let rename =
            async |label| _ = host.session.cli(&["workspace", "rename", "w1", label]).await.success();
        assert!(next_event().await.contains("started"));
        let log = host.session.dir().join("herdr-server.log");
        let waits = || std::fs::read_to_string(&log).unwrap().matches("/WaitAgent").count();
        eventually("both waits", async || (waits() == 2).then_some(())).await;

        host.set_link(false).await;
        let cut = std::time::Instant::now();
        rename("during-the-cut").await;
        report(&host.session, &pane, "blocked").await;
        eventually("ssh to notice", async || network.ssh_masters().is_empty().then_some(())).await;
        println!("a dead link was noticed in {:.1?}", cut.elapsed());
        let timed_out = Output::from(within("the brief wait", brief_wait.wait_with_output()).await.unwrap());
        assert_eq!(timed_out.error_code(), "timeout");

        host.set_link(true).await;
        assert!(next_event().await.contains("during-the-cut"));
        let waited = Output::from(within("the wait", wait.wait_with_output()).await.unwrap());
        assert_eq!(waited.result()["agent"]["agent_status"], "blocked");

        shell(client, &format!("kill -KILL {}", network.ssh_masters().join(" "))).await;
        rename("after-the-kill").await;
        assert!(next_event().await.contains("after-the-kill"));
    });
}
