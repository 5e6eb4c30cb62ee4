//! The Python and TypeScript packages.

use herdr_tests::{Output, Session};

use crate::packages::{Language, Package};

async fn check_and_fan_out(language: Language, check: &str, example: &str) {
    // So long a home that the package has to work out the short socket's path.
    let mut session = Session::prepare_with_home_name(&"h".repeat(100));
    session.script("codex", include_str!("codex.sh"));
    session.repository("project").await;
    session.launch().await;
    let package = Package::install(&session, language).await;

    Output::of(&mut package.program(check)).await.success();

    let output = Output::of(package.program(example).args(["project", "codex", "hello"])).await;
    let replies: Vec<_> = output.success().split("== ").skip(1).collect();
    assert_eq!(replies.len(), 3, "{output:?}");
    for (reply, number) in replies.iter().zip(1..) {
        assert!(reply.contains(&format!("hello in attempt-{number}")), "{output:?}");
    }
}

#[tokio::test]
#[ignore = "needs Python and the packages of .ci/setup.d/sdks.sh"]
async fn the_wheel_works_outside_the_checkout() {
    check_and_fan_out(Language::Python, "check.py", "fan_out.py").await;
}

#[tokio::test]
#[ignore = "needs Node and the packages of .ci/setup.d/sdks.sh"]
async fn the_npm_package_works_outside_the_checkout() {
    check_and_fan_out(Language::TypeScript, "check.ts", "fan-out.ts").await;
}
