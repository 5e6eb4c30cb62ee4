//! Starts an agent in a new pane, prompts it, answers its dialogs and prints its reply.
//!
//! ```sh
//! cargo run -p herdr-sdk --example drive_agent -- claude "Summarise this repository"
//! ```

use std::error::Error;

use herdr_sdk::v1::*;
use herdr_sdk::{Client, Host};

const NAME: &str = "helper";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [kind, prompt, args @ ..] = &arguments[..] else {
        return Err("usage: drive_agent KIND PROMPT [AGENT ARGUMENT...]".into());
    };
    // `Host::resolve(Some("me@box"), None)` would do all of this on another machine.
    let client = Host::resolve(None, None)?.connect().await?;

    let cwd = std::env::current_dir()?.to_str().map(String::from);
    let request = CreateWorkspaceRequest { cwd, ..Default::default() };
    let workspace = client.workspaces().create_workspace(request).await?.into_inner();
    let target_pane_id = workspace.root_pane.map(|pane| pane.pane_id);
    let request =
        SplitPaneRequest { target_pane_id, direction: SplitDirection::Right.into(), ..Default::default() };
    let pane_id = client.panes().split_pane(request).await?.into_inner().pane.unwrap_or_default().pane_id;

    let request = StartAgentRequest {
        name: NAME.into(),
        kind: kind.into(),
        pane_id,
        args: args.into(),
        ..Default::default()
    };
    match client.agents().start_agent(request).await.map_err(herdr_sdk::Error::from) {
        // It asks whether to trust the directory.
        Err(error) if error.code == "agent_not_ready" => answer_dialogs(&client).await?,
        started => _ = started?,
    }

    let wait = Some(WaitOptions::default());
    let request = PromptAgentRequest { target: NAME.into(), text: prompt.into(), wait, ..Default::default() };
    client.agents().prompt_agent(request).await?;
    answer_dialogs(&client).await?;

    let reply = client.agents().get_agent_reply(GetAgentReplyRequest { target: NAME.into() }).await?;
    println!("{}", reply.into_inner().text);
    Ok(())
}

/// Puts each of the agent's questions to the user, until it has none.
async fn answer_dialogs(client: &Client) -> Result<(), Box<dyn Error>> {
    let mut agent =
        client.agents().get_agent(GetAgentRequest { target: NAME.into() }).await?.into_inner().agent;
    while let Some(dialog) = agent.and_then(|agent| agent.dialog) {
        println!("{}", dialog.question);
        dialog.choices.iter().for_each(|choice| println!("  {}. {}", choice.number, choice.label));
        let choice = std::io::stdin().lines().next().ok_or("no answer")??;
        let (dialog_id, wait) = (Some(dialog.id), Some(WaitOptions::default()));
        let request =
            AnswerAgentRequest { target: NAME.into(), choice, dialog_id, wait, ..Default::default() };
        agent = client.agents().answer_agent(request).await?.into_inner().agent;
    }
    Ok(())
}
