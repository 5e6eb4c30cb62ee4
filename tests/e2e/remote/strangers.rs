//! Other users of a host, who can reach its loopback ports and listen on free ones.

use std::assert_matches;
use std::convert::Infallible;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use herdr_tests::{Output, within};
use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::network::{Machine, on_network, shell};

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
        assert_matches!(listening().await.lines().collect::<Vec<_>>()[..], [only] if only.contains(&address)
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

/// Listens on a port of the host as soon as it is free, refuses every call with a made-up proof, and
/// reports each one's path and whether it came with a token.
async fn squat(host: &Machine, port: u16) -> UnboundedReceiver<(String, bool)> {
    let listener = host.listen(port).await;
    let (report, reports) = unbounded_channel();
    let service = hyper::service::service_fn(move |call: http::Request<_>| {
        _ = report.send((call.uri().path().to_owned(), call.headers().contains_key("authorization")));
        let mut refusal = tonic::Status::unauthenticated("").into_http::<tonic::body::Body>();
        for (name, value) in [("herdr-error-code", "unauthenticated"), ("herdr-proof-bin", &"A".repeat(43))] {
            refusal.headers_mut().insert(name, value.parse().unwrap());
        }
        std::future::ready(Ok::<_, Infallible>(refusal))
    });
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let server = http2::Builder::new(TokioExecutor::new());
            tokio::spawn(server.serve_connection(TokioIo::new(stream), service.clone()));
        }
    });
    reports
}

#[test]
#[ignore = "needs root and sshd"]
fn whoever_takes_over_an_old_port_gets_neither_a_call_nor_the_token() {
    on_network(async |mut network| {
        let mut host = network.host("box").await;
        let pane = host.session.shell().await;
        let run = ["pane", "run", &pane, "echo secret$((6*7))"];
        for ending in ["crash", "live-handoff", "stop"] {
            network.remote("box", &["tab", "list"]).await.success();
            let port = host.session.cli(&["server", "open-tcp"]).await.result()["port"].as_u64().unwrap();
            // A lasting client, held still so that it cannot find the new port before the old is taken.
            let mut events = network.client.command(&["--remote", "box", "events"]);
            let mut events = events.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
            let mut lines = BufReader::new(events.stdout.take().unwrap()).lines();
            within("the events to start", lines.next_line()).await.unwrap().unwrap();
            let signal =
                async |name| shell(&network.client, &format!("kill -{name} {}", events.id().unwrap())).await;
            signal("STOP").await;

            match ending {
                "crash" => host.session.crash().await,
                "stop" => host.session.stop().await,
                _ => _ = host.session.cli(&["server", ending]).await.success(),
            }
            let mut calls = squat(&host, port as u16).await;
            signal("CONT").await;
            let ran = network.remote("box", &run).await;
            if ending == "stop" {
                assert_eq!(ran.error_code(), "server_not_running");
            } else {
                ran.success();
                host.session.wait_for(&pane, "secret42").await;
            }
            within("the events to go on or end", lines.next_line()).await.unwrap();

            let mut seen: Vec<_> = std::iter::from_fn(|| calls.try_recv().ok()).collect();
            seen.dedup();
            assert_eq!(seen, [("/herdr.v1.ServerService/Ping".to_owned(), false)], "after a {ending}");
        }
    });
}
