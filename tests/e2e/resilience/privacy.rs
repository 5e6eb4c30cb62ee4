//! What other users, and the disk, get to see.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use herdr_tests::{Output, Session};

use crate::support::*;

#[tokio::test]
async fn files_are_private_and_hold_no_pane_text() {
    let mut session = Session::prepare();
    fs::create_dir_all(session.dir()).unwrap();
    session.set_env("HERDR_LOG", "herdr=trace");
    session.wrap(["sh", "-c", r#"umask 0; exec "$@""#, "sh"]).launch().await;
    let pane = session.shell().await;
    session.run(&pane, "echo secret-$((1 + 1))").await;
    session.wait_for(&pane, "secret-2").await;
    split(&session, &pane, &["sh", "-c", "sleep 600", "secret-argument"]).await.unwrap();
    session.crash().await;
    hand_over(&session, Default::default()).await.unwrap();
    session.restart().await;

    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(session.dir()), mode(session.socket())), (0o700, 0o600));
    session.stop().await;
    assert!(
        fs::read_to_string(session.dir().join("herdr-server.log")).unwrap().contains("handed 2 panes over")
    );
    for file in fs::read_dir(session.dir()).unwrap().map(|file| file.unwrap().path()) {
        assert_eq!(mode(&file), 0o600, "{file:?}");
        assert!(!fs::read_to_string(&file).unwrap().contains("secret"), "{file:?}");
    }
}

#[tokio::test]
#[ignore = "needs root, setpriv and python3"]
async fn another_user_is_refused_even_if_the_socket_is_opened_up() {
    const PING: &str = r#"
import socket, sys
peer = socket.socket(socket.AF_UNIX)
peer.connect(sys.argv[1])
try:
    peer.sendall(b'{"id":"1","method":"ping","params":{}}\n')
    print("answered" if b"pong" in peer.recv(4096) else "refused")
except ConnectionError:
    print("refused")
"#;
    let session = Session::start().await;
    for path in
        session.socket().ancestors().take_while(|path| path.starts_with(session.home().parent().unwrap()))
    {
        fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
    }
    for (uid, outcome) in [("0", "answered\n"), ("65534", "refused\n")] {
        let mut ping = session.program("setpriv");
        ping.args(["--reuid", uid, "/usr/bin/python3", "-c", PING]).arg(session.socket());
        assert_eq!(Output::of(&mut ping).await.success(), outcome);
    }
}
