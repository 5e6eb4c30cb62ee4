//! The manual's shell recipes, run as they are written.

use herdr_tests::{Output, Session};

#[tokio::test]
#[ignore = "needs jq"]
async fn the_automation_recipes_run() {
    let session = Session::start().await;
    session.script("codex", include_str!("codex.sh"));
    let blocks = include_str!("../../../docs/automation.md").split("```sh\n").skip(1);
    let script: String = blocks.map(|block| block.split("```").next().unwrap()).collect();
    let mut shell = session.program("sh");
    shell.args(["-ec", &script]).current_dir(session.repository("app").await);

    let output = Output::of(&mut shell).await;
    for reply in ["Review the last commit in app", "Make the parser faster in try-three", "listening on 8000"]
    {
        assert!(output.success().contains(reply), "no {reply:?} in {output:#?}");
    }
    assert!(!output.stderr.contains("error"), "{output:#?}");
}
