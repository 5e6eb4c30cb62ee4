//! `pane wait-output`.

use herdr_tests::{Output, Session};

async fn wait(session: &Session, pane: &str, options: &[&str]) -> Output {
    session.cli(&[&["pane", "wait-output", pane], options].concat()).await
}

async fn assert_matches_only_output(session: &Session, pane: &str) {
    for round in ["one", "two"] {
        session.run(pane, &format!("sleep 0.1; echo marker {round} | tr ' ' -")).await;
        let matched = wait(session, pane, &["--match", "marker"]).await.result();
        assert!(matched["matched_line"].as_str().unwrap().ends_with(&format!("marker-{round}")), "{matched}");
    }
}

#[tokio::test]
async fn neither_the_echo_nor_an_earlier_run_matches() {
    let session = Session::start().await;
    let pane = session.shell().await;
    assert_matches_only_output(&session, &pane).await;

    let missed = wait(&session, &pane, &["--match", "marker-one", "--timeout", "50"]).await;
    assert_eq!(missed.error_code(), "timeout");
    assert!(missed.stderr.contains("--since all"), "{missed:?}");
    wait(&session, &pane, &["--match", "marker-one", "--since", "all"]).await.success();
    assert!(
        !wait(&session, &pane, &["--match", "nowhere", "--timeout", "0"]).await.stderr.contains("--since")
    );
    assert_eq!(wait(&session, &pane, &["--regex", "("]).await.error_code(), "invalid_regex");
}

#[tokio::test]
#[ignore = "needs bash and zsh"]
async fn a_line_editor_that_is_still_starting_echoes_twice_and_neither_matches() {
    let session = Session::start().await;
    for shell in ["bash --norc", "zsh -f"] {
        let pane = session.shell().await;
        session.run(&pane, &format!("echo start$((1+1)); sleep 0.3; exec {shell}")).await;
        session.wait_for(&pane, "start2").await;
        assert_matches_only_output(&session, &pane).await;
    }
}

#[tokio::test]
async fn a_line_that_has_scrolled_far_away_matches() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.run(&pane, "seq 200000").await;
    for number in ["200000", "1234"] {
        assert_eq!(
            wait(&session, &pane, &["--regex", &format!("^{number}$")]).await.result()["matched_line"],
            number
        );
    }
}

#[tokio::test]
async fn a_wait_ends_when_its_pane_does() {
    let session = Session::start().await;
    let (pane, _another) = (session.shell().await, session.shell().await);
    session.run(&pane, "sleep 0.3; exit").await;
    let code = wait(&session, &pane, &["--match", "never"]).await.error_code();
    // On a slow machine, the pane may be gone before the wait begins.
    assert!(["pane_closed", "pane_not_found"].contains(&code.as_str()), "{code}");
}
