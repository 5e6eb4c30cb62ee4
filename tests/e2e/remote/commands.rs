//! `--remote` on commands, and the ways in for other programs.

use herdr_tests::{Output, Tui, eventually};

use crate::network::{on_network, shell};
use crate::packages::{Language, Package};

#[test]
#[ignore = "needs root and sshd"]
fn commands_print_the_same_there_as_here_and_share_one_login() {
    on_network(async |mut network| {
        let mut host = network.host("box").await;
        let pane = host.session.shell().await;
        host.session.configure("nonsense = 1");
        let first =
            futures_util::future::join_all((0..5).map(|_| network.remote("box", &["tab", "list"]))).await;
        first.iter().for_each(|output| _ = output.success());

        let commands: [&[&str]; 7] = [
            &["workspace", "list"],
            &["pane", "read", &pane],
            &["pane", "get", "w9:p9"],
            &["pane", "exec", "--", "sh", "-c", "echo out; exit 3"],
            &["session", "list"],
            &["config", "check"],
            &["integration", "status"],
        ];
        for command in commands {
            assert_eq!(network.remote("box", command).await, host.session.cli(command).await);
        }
        assert_eq!(host.logins(), 1);

        for destination in [format!("dev@{}", host.address), format!("ssh://dev@{}:22", host.address)] {
            network.remote(&destination, &["pane", "get", &pane]).await.success();
        }
        host.session.crash().await;
        network.remote("box", &["pane", "get", &pane]).await.success();
        assert_eq!(host.logins(), 3);

        network.client.cli(&["host", "disconnect", "box"]).await.success();
        network.remote("box", &["pane", "get", &pane]).await.success();
        assert_eq!(host.logins(), 4);

        let jump = format!(r"printf 'Host inner\nHostName {}\nProxyJump box\n' >>.ssh/config", host.address);
        shell(&network.client, &jump).await;
        network.remote("inner", &["server", "stop"]).await.success();
        host.session.ended().await;
        assert_eq!(host.logins(), 6);
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn a_far_server_starts_only_when_asked_and_with_the_path_of_a_login() {
    on_network(async |mut network| {
        let host =
            network.idle_host("box", "ForceCommand printf 'Welcome'; eval \"$SSH_ORIGINAL_COMMAND\"").await;
        network.client.launch().await;
        assert_eq!(network.remote("box", &["workspace", "list"]).await.error_code(), "server_not_running");

        shell(&host.session, "mv .local/bin odd; echo 'printf noise; PATH=$HOME/odd:$PATH' >.profile").await;
        network.client.cli(&["host", "start", "box", "--session", "work"]).await.success();
        let exec = ["--session", "work", "pane", "exec", "--", "sh", "-c", "echo $PATH $HERDR_SOCKET_PATH"];
        network.remote("box", &["--session", "work", "workspace", "create"]).await.success();
        let output = network.remote("box", &exec).await;
        assert!(output.success().contains("/odd:") && output.stdout.contains("sessions/work"), "{output:?}");
        assert!(network.client.snapshot().await.workspaces.is_empty());
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn a_password_is_asked_for_once_and_only_at_a_terminal() {
    on_network(async |mut network| {
        let options = "PasswordAuthentication yes\nPermitRootLogin yes\nAuthorizedKeysFile none";
        let mut host = network.idle_host("box", options).await;
        // In place, since `sshd` has this very file mounted.
        let set = r#"users=$(sed "s|^dev:[*]|dev:$(perl -e 'print crypt("sesame", q($6$salt))')|" passwd); echo "$users" >passwd"#;
        shell(&host.session, set).await;
        host.session.launch().await;
        network.save(&host).await;
        network.client.launch().await;
        let failed = async || {
            network.client.cli(&["agent", "list", "--all-hosts"]).await.result()["failed_hosts"].take()
        };
        assert_eq!(failed().await[0]["code"], "login_refused");

        let mut terminal = Tui::spawn(&network.client, &["host", "start", "box"], (120, 30));
        terminal.sees("password:").await;
        terminal.send("sesame\r");
        assert_eq!(terminal.exit_code().await, 0);
        assert_eq!(failed().await, serde_json::json!([]));
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn an_unmanaged_connection_and_its_relay_end_soon_after_their_last_use() {
    on_network(async |mut network| {
        let host = network.host("box").await;
        network.client.configure("remote.manage_ssh_config = false");
        // The script's own pipe is also open as descriptor 7, where the relay must not keep it.
        let script = "herdr --remote box tab list 7>&1 | cat && herdr --remote box tab list";
        shell(&network.client, script).await;
        eventually("a relay", async || (network.relays().len() == 1).then_some(())).await;
        assert_eq!((network.ssh_masters().len(), host.logins()), (1, 1));
        let is_over = || network.relays().is_empty() && network.ssh_masters().is_empty();
        eventually("both to end", async || is_over().then_some(())).await;
    });
}

fn package_reaches_a_host(language: Language, check: &str) {
    on_network(async |mut network| {
        let host = network.host("box").await;
        let package = Package::install(&network.client, language).await;
        Output::of(package.program(check).arg("box")).await.success();
        assert_eq!(host.session.snapshot().await.workspaces.len(), 1);
    });
}

#[test]
#[ignore = "needs root, sshd and Python"]
fn python_reaches_a_host_in_one_call() {
    package_reaches_a_host(Language::Python, "check.py");
}

#[test]
#[ignore = "needs root, sshd and Node"]
fn typescript_reaches_a_host_in_one_call() {
    package_reaches_a_host(Language::TypeScript, "check.ts");
}
