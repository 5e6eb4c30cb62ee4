//! The main job, done with each of nine real agents against the mock model.

mod job;

use herdr_sdk::v1::ReplySource;
use herdr_tests::mock_model::{COMMAND, QUESTION, QUICK_REPLY, SLOW_REPLY, TOOL_REPLY};
use herdr_tests::real_agents::{RealAgent, offline};
use herdr_tests::{Output, eventually};
use job::Job;
use serde_json::Value;

macro_rules! main_jobs {
    ($($test:ident: $agent:ident,)*) => {$(
        #[test]
        #[ignore = "needs the agents that .ci/run installs, and user namespaces"]
        fn $test() {
            offline(main_job(RealAgent::$agent));
        }
    )*};
}

main_jobs! {
    claude: Claude,
    codex: Codex,
    copilot: Copilot,
    gemini: Gemini,
    kilo: Kilo,
    kimi: Kimi,
    opencode: OpenCode,
    pi: Pi,
    qwen: Qwen,
}

async fn main_job(agent: RealAgent) {
    let job = Job::start(agent).await;
    a_slow_turn_is_waited_for_and_read(&job).await;
    an_approval_blocks_until_it_is_answered(&job).await;
    a_long_prompt_reaches_the_model_whole(&job).await;
    a_model_error_fails_the_turn(&job).await;
    an_interrupt_ends_the_turn(&job).await;
    a_question_is_answered_in_free_words(&job).await;
    an_approval_between_paste_and_enter_is_not_approved(&job).await;
}

async fn a_question_is_answered_in_free_words(job: &Job) {
    const WORDS: &str = "Neither: keep it in flat files";
    // These offer the mock model no tool for a question.
    if matches!(job.agent, RealAgent::Codex | RealAgent::Pi) {
        return;
    }
    job.clear_draft().await;
    job.agent("prompt", &["Ask me (mock-question)", "--wait"]).await;
    assert!(job.dialog().await.question.contains(QUESTION));
    assert_eq!(job.call("answer", &["3"]).await.error_code(), "invalid_agent_text");
    let mut record = job.agent("answer", &["3", "--text", WORDS, "--wait"]).await;
    // Kimi shows the answers once more before it sends them.
    if job.agent == RealAgent::Kimi {
        record = job.agent("answer", &["submit", "--wait"]).await;
    }
    assert_finished(&record, 6, "completed");
    assert!(job.model.requests().iter().any(|request| request.body.to_string().contains(WORDS)));
}

async fn a_slow_turn_is_waited_for_and_read(job: &Job) {
    let record = job.agent("prompt", &["Explain the compiler (mock-slow)", "--wait"]).await;
    assert_finished(&record, 1, "completed");
    job.sidebar_shows("○✓").await;
    let screen = job.call("read", &[]).await;
    assert!(screen.success().contains("reports what does not fit"), "{}", screen.stdout);

    let reply = job.reply().await;
    if matches!(job.agent, RealAgent::Copilot | RealAgent::Kilo | RealAgent::Kimi) {
        assert!(reply.text.contains("cuts the source") && reply.text.contains("does not fit"), "{reply:?}");
    } else {
        assert_eq!((reply.source(), reply.text.trim_end()), (ReplySource::Transcript, SLOW_REPLY));
    }
}

async fn an_approval_blocks_until_it_is_answered(job: &Job) {
    let record = job.agent("prompt", &["Clear the build folder (mock-tool)", "--wait"]).await;
    assert_eq!(record["agent_status"], "blocked", "{record:#}");
    job.sidebar_shows("▲").await;
    let dialog = job.dialog().await;
    assert!(dialog.question.contains(COMMAND) && dialog.choices.len() >= 2, "{dialog:#?}");
    assert_eq!(job.call("prompt", &["Anything else"]).await.error_code(), "agent_blocked");
    assert!(!job.approval_mark().exists());

    job.agent("answer", &["1", "--dialog", &dialog.id]).await;
    assert_finished(&job.agent("wait", &[]).await, 2, "completed");
    std::fs::remove_file(job.approval_mark()).expect("the approved command has run");
    assert!(job.call("reply", &[]).await.success().contains(TOOL_REPLY));
}

async fn a_long_prompt_reaches_the_model_whole(job: &Job) {
    let lines = (1..=400).map(|n| format!("Line {n:03} of a long prompt, which must arrive whole\n"));
    let prompt = lines.collect::<String>() + "(mock-quick)";
    assert!(prompt.len() > 20_000);
    assert_finished(&job.agent("prompt", &[&prompt, "--wait"]).await, 3, "completed");
    let request = job.model.requests().pop().unwrap();
    assert_eq!(
        request.user_texts().concat().matches(&prompt).count(),
        1,
        "{:?}",
        request.user_texts().last()
    );
    assert!(job.reply().await.text.contains(QUICK_REPLY));
}

async fn a_model_error_fails_the_turn(job: &Job) {
    assert_eq!(job.call("prompt", &["Fail (mock-error)", "--wait"]).await.error_code(), "agent_turn_failed");
    assert_finished(&job.agent("get", &[]).await, 4, "failed");
}

async fn an_interrupt_ends_the_turn(job: &Job) {
    job.model.set_quote(&(1..=80).map(|n| format!("tick{n} ")).collect::<String>());
    let record = job.agent("prompt", &["Take your time (mock-quote-40)"]).await;
    assert_eq!(record["agent_status"], "working", "{record:#}");
    job.until_shown("tick2").await;
    job.sidebar_shows("◐").await;
    for _ in 0..job.agent.escapes_to_interrupt() {
        job.press("esc").await;
    }
    assert_finished(&job.agent("wait", &["--turn", "5"]).await, 5, "interrupted");
    let hung_up = async || job.model.requests().pop().unwrap().answered;
    assert!(!eventually("the model's stream to end", hung_up).await);
}

fn assert_finished(record: &Value, turn: u64, outcome: &str) {
    assert!(record["agent_status"] == "idle" || record["agent_status"] == "done", "{record:#}");
    assert_eq!((&record["turn"], &record["last_outcome"]), (&turn.into(), &outcome.into()), "{record:#}");
}

/// A user's rule file widens the gap between the paste and its Enter, and the model's tool call is let go inside it.
async fn an_approval_between_paste_and_enter_is_not_approved(job: &Job) {
    job.clear_draft().await;
    job.widen_submit_gap().await;
    job.agent("prompt", &["Clear the build folder (mock-held)"]).await;
    job.until_asked("mock-held").await;
    let mut second = job.command("prompt", &["Second thoughts"]);
    let (second, ()) = tokio::join!(Output::of(&mut second), async {
        job.until_shown("Second thoughts").await;
        job.model.release();
    });
    assert_eq!(second.error_code(), "agent_blocked");
    job.until_shown(COMMAND).await;
    assert_eq!(job.agent("get", &[]).await["agent_status"], "blocked");
    assert!(!job.approval_mark().exists());
}

#[test]
#[ignore = "needs the agents that .ci/run installs, and user namespaces"]
fn claude_can_be_refused_trust() {
    offline(async {
        let (job, started) = Job::launch(RealAgent::Claude).await;
        assert_eq!(started.error_code(), "agent_not_ready");
        job.dialog().await;
        // Claude exits, before or after the dialog is seen to close.
        let answered = job.call("answer", &["no"]).await;
        assert!(answered.stderr.is_empty() || answered.error_code() == "agent_not_running", "{answered:?}");
        job.until_shown("isn't trusted").await;
    });
}
