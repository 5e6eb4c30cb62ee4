//! `--remote` on commands, and the ways in for other programs.

use std::os::unix::fs::PermissionsExt;

use herdr_tests::Output;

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
#[ignore = "needs root, sshd and grpcurl"]
fn another_user_of_the_host_gets_nothing_from_the_port() {
    on_network(async |mut network| {
        let host = network.host("box").await;
        let listening = async || shell(&host.session, "ip netns exec box ss -Hltn 'sport != 22'").await;
        assert_eq!(listening().await, "");
        network.remote("box", &["status"]).await.success();
        let opened = host.session.cli(&["server", "open-tcp"]).await.result();
        let (address, token) = (format!("127.0.0.1:{}", opened["port"]), opened["token"].as_str().unwrap());
        assert!(
            matches!(listening().await.lines().collect::<Vec<_>>()[..], [only] if only.contains(&address))
        );

        shell(&host.session, r#"cp "$(command -v grpcurl)" /run"#).await;
        let as_stranger =
            "ip netns exec box setpriv --reuid 65534 --regid 65534 --clear-groups /run/grpcurl -plaintext";
        for call in ["list", "herdr.v1.ServerService/Ping"] {
            let output = Output::of(
                host.session.program("sh").args(["-c", &format!("{as_stranger} {address} {call}")]),
            )
            .await;
            assert!(output.stderr.contains("Unauthenticated"), "{output:?}");
        }

        let ssh_dir = herdr_sdk::paths::ssh_dir(network.client.dir());
        assert_eq!(ssh_dir.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        let homes = format!("{} {}", host.session.home().display(), network.client.home().display());
        let readable = format!("cat /proc/[0-9]*/cmdline $(find {homes} -type f) 2>/dev/null || true");
        assert!(!shell(&host.session, &readable).await.contains(token));

        let with_token = format!("{as_stranger} -H 'authorization: Bearer {token}' {address} list");
        assert!(shell(&host.session, &with_token).await.contains("herdr.v1.PaneService"));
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
