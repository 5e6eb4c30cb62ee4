//! `herdr update` and `herdr channel`, against a feed on loopback.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use herdr_tests::{Output, Session, binary};
use serde_json::json;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::support::*;

/// Stands in for a release: the binary under test, with another version.
fn release(version: &str) -> String {
    let real = binary().display().to_string();
    format!("#!/bin/sh\n[ \"$1\" = --version ] && exec echo herdr {version}\nexec '{real}' \"$@\"\n")
}

fn listing(version: &str, url: &str, contents: &str) -> serde_json::Value {
    let platform = format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH);
    json!({"version": version, "binaries": {platform: {"url": url, "sha256": hex::encode(Sha256::digest(contents))}}})
}

/// Serves files, and returns their address. The one named `cut` ends before its stated length.
async fn serve(files: HashMap<String, String>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut peer, _)) = listener.accept().await {
            let mut lines = BufReader::new(&mut peer).lines();
            let request = lines.next_line().await.unwrap().unwrap();
            while lines.next_line().await.unwrap().is_some_and(|line| !line.is_empty()) {}
            let name = &request.split(' ').nth(1).unwrap()[1..];
            let reply = files.get(name).map_or("HTTP/1.1 404 Not Found\r\n\r\n".to_owned(), |body| {
                let sent = if name == "cut" { &body[..20] } else { body };
                format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{sent}", body.len())
            });
            peer.write_all(reply.as_bytes()).await.unwrap();
        }
    });
    address
}

/// Makes a copy of the binary under test, in that directory of the home, the session's.
async fn install(session: &mut Session, dir: &str) -> PathBuf {
    let copy = session.home().join(dir).join("herdr");
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    // By another process, since a file cannot be run while any fork of ours has it open for writing.
    Output::of(session.program("cp").arg(binary()).arg(&copy)).await.success();
    session.set_binary(&copy);
    copy
}

fn use_feed(session: &Session, url: &str) {
    session.configure(&format!("# mine\n[update]\nfeed_url = '{url}'\n"));
}

#[tokio::test]
#[ignore = "needs curl"]
async fn an_update_replaces_the_binary_and_hands_over_the_running_session() {
    let (stable, preview) = (release("99.0.0"), release("99.1.0-preview.1"));
    let feed = json!({
        "stable": listing("99.0.0", "stable", &stable),
        "preview": listing("99.1.0-preview.1", "preview", &preview),
    });
    let files =
        [("v/feed.json", feed.to_string()), ("v/stable", stable.clone()), ("v/preview", preview.clone())];
    let address = serve(files.map(|(name, body)| (name.to_owned(), body)).into()).await;

    for (command, installed) in [(&["update"][..], stable), (&["channel", "set", "preview"], preview)] {
        let mut session = Session::prepare();
        use_feed(&session, &format!("{address}/v/feed.json"));
        let path = install(&mut session, "bin").await;
        session.launch().await;
        let pane = session.shell().await;
        let (shell, server) = (shell_pid(&session, &pane).await, session.ping().await.pid);

        assert!(session.cli(command).await.success().contains("handed over session default"));
        assert_eq!(fs::read_to_string(path).unwrap(), installed);
        ended(server).await;
        session.ping().await;
        assert_eq!(shell_pid(&session, &pane).await, shell);
    }
}

#[tokio::test]
#[ignore = "needs curl"]
async fn a_bad_download_leaves_the_binary_as_it_was() {
    let good = release("99.0.0");
    let cases = [
        ("corrupt", listing("99.0.0", "altered", &good), "SHA-256"),
        ("short", listing("99.0.0", "cut", &good), "cannot download"),
        ("absent", listing("99.0.0", "nothing", &good), "404"),
        ("mislabelled", listing("99.9.9", "good", &good), "calls itself"),
        ("foreign", json!({"version": "99.0.0", "binaries": {}}), "has no binary for"),
        ("malformed", json!({"version": "soon"}), "not a release feed"),
        ("empty", json!(null), "has no stable release"),
    ];
    let mut files: HashMap<_, _> = cases
        .iter()
        .map(|(name, stable, _)| (name.to_string(), json!({"stable": stable}).to_string()))
        .collect();
    files.extend(
        [("good", good.clone()), ("cut", good.clone()), ("altered", format!("{good}#"))]
            .map(|(name, body)| (name.to_owned(), body)),
    );
    files.insert("old".into(), json!({"stable": listing("0.0.1", "good", &good)}).to_string());
    let address = serve(files).await;
    let mut session = Session::prepare();
    let path = install(&mut session, "bin").await;
    let inode = fs::metadata(&path).unwrap().ino();

    for (name, _, cause) in cases {
        use_feed(&session, &format!("{address}/{name}"));
        let update = session.cli(&["update"]).await;
        assert!(update.code == Some(1) && update.stderr.contains(cause), "{name}: {update:?}");
    }
    use_feed(&session, &format!("{address}/old"));
    assert!(session.cli(&["update"]).await.success().contains("up to date"));
    assert_eq!(fs::metadata(&path).unwrap().ino(), inode);
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[tokio::test]
async fn without_a_feed_or_under_a_package_manager_it_says_how_to_update() {
    let mut session = Session::prepare();
    let config = session.configure("# mine\n");
    assert_eq!(session.cli(&["channel", "show"]).await.success(), "stable\n");
    assert!(session.cli(&["channel", "set", "preview"]).await.success().contains("no release feed"));
    assert_eq!(session.cli(&["channel", "show"]).await.success(), "preview\n");
    assert!(fs::read_to_string(config).unwrap().contains("# mine"));
    assert_eq!(session.cli(&["channel", "set", "nightly"]).await.code, Some(2));
    assert_eq!(session.cli(&["update"]).await.code, Some(1));

    install(&mut session, "Cellar/herdr/0.9.0/bin").await;
    session.cli(&["channel", "set", "stable"]).await.success();
    for command in [&["update"][..], &["channel", "set", "preview"]] {
        let refused = session.cli(command).await;
        assert!(refused.code == Some(1) && refused.stderr.contains("brew upgrade herdr"), "{refused:?}");
    }
    assert_eq!(session.cli(&["channel", "show"]).await.success(), "stable\n");
}

#[tokio::test]
#[ignore = "needs bash, tar, shasum and curl"]
async fn the_release_script_makes_an_archive_that_works_and_a_feed_that_reads() {
    let mut session = Session::prepare();
    let (script, out) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts/release"), session.home().join("dist"));
    let mut release = session.program(script);
    release
        .args(["--url", &format!("file://{}", out.display()), "--binary"])
        .arg(binary())
        .arg("--out")
        .arg(&out);
    Output::of(release.env("GZIP", "-1")).await.success();

    let unpack = "cd dist && shasum -a 256 -c SHA256SUMS >&2 && tar -xzf herdr-*.tar.gz --strip-components 1 -C .. && \
        grep -qF \"$(shasum -a 256 herdr-*.tar.gz | cut -c 1-64)\" herdr.rb";
    Output::of(session.program("sh").args(["-c", unpack])).await.success();
    for file in ["man/herdr.1", "completions/herdr.bash", "completions/_herdr", "completions/herdr.fish"] {
        assert!(fs::read_to_string(session.home().join(file)).unwrap().contains("workspace"), "{file}");
    }
    use_feed(&session, &format!("file://{}/feed.json", out.display()));
    session.set_binary(session.home().join("herdr")).launch().await;
    assert_works(&session, &session.shell().await).await;
    assert!(session.cli(&["update"]).await.success().contains("up to date"));
}
