//! The `agent` commands that print for people.

use std::fmt::Write;

use clap::{Arg, ArgGroup, Command};
use herdr_detection::{Catalog, Screen};
use herdr_sdk::paths;
use herdr_sdk::proto::{json, schema};
use serde_json::{Value, json};

use super::no_args;
use crate::catalog::Written;
use crate::invocation::{Invocation, flag, switch};
use crate::output::{Failure, Outcome, plain, print, print_line, print_result, table, warn};
use crate::rpc;

pub const COMMANDS: &[Written] = &[
    Written::extending("agent reply", no_args, reply),
    Written::new("agent explain", "Say why an agent is in its state.", explain_args, explain),
];

fn reply(invocation: &Invocation) -> Outcome {
    let result = rpc::call(invocation, &schema::GET_AGENT_REPLY, invocation.rpc().request(invocation)?)?;
    if invocation.has("json") {
        return print_result(invocation, result);
    }
    if result["source"] == "screen" {
        warn("note: this is the agent's screen text, since no record of its own was found");
    }
    let text = plain(&result["text"]);
    print_line(text.trim_suffix('\n'))
}

fn explain_args(command: Command) -> Command {
    command
        .args([
            Arg::new("TARGET").help("The agent's name or pane."),
            flag("file", "PATH", "Judge this saved screen instead, without a server. `-` is standard input.")
                .requires("agent"),
            flag("agent", "KIND", "The kind whose rules judge the file.").conflicts_with("TARGET"),
            switch("verbose", "Also list every rule.").short('v'),
            switch("json", "The same as `--format json`."),
            flag("format", "VALUE", "How to print it.").value_parser(["text", "json"]).conflicts_with("json"),
        ])
        .group(ArgGroup::new("subject").args(["TARGET", "file"]).required(true))
}

fn explain(invocation: &Invocation) -> Outcome {
    let explanation = match invocation.text("file").zip(invocation.text("agent")) {
        Some((file, kind)) => explain_file(file, kind)?,
        None => {
            let request = json!({"target": invocation.text("TARGET")});
            rpc::call(invocation, &schema::EXPLAIN_AGENT, request)?["explain"].take()
        }
    };
    if invocation.has("json") || invocation.text("format") == Some("json") {
        return print_line(explanation);
    }
    print(summary(&explanation))?;
    if invocation.has("verbose") {
        let columns = ["id", "state", "priority", "region", "matched"];
        let rules = explanation["rules"].as_array().into_iter().flatten();
        print(format!("\n{}", table(columns, rules.map(|rule| columns.map(|column| plain(&rule[column]))))))?;
    }
    Ok(())
}

fn explain_file(file: &str, kind: &str) -> Outcome<Value> {
    let catalog = Catalog::load(&paths::config_dir().join("agent-detection"));
    catalog.warnings().for_each(|warning| warn(format!("warning: {warning}")));
    let Some(kind) = catalog.kind(kind) else {
        let known: Vec<_> = catalog.manifests().into_iter().map(|manifest| manifest.agent).collect();
        return Err(Failure::usage(format!(
            "unknown agent kind {kind:?}; the kinds are {}",
            known.join(", ")
        )));
    };
    let text = String::from_utf8_lossy(&rpc::read_input(file)?).replace("\r\n", "\n");
    let screen = Screen::of_text(text.trim_start_matches('\u{feff}').trim_end());
    Ok(json::of(&schema::EXPLANATION, &kind.explain(&screen))?)
}

fn summary(explanation: &Value) -> String {
    let mut text = String::new();
    for key in ["agent", "state", "decided_by", "manifest"] {
        _ = writeln!(text, "{key}: {}", plain(&explanation[key]));
    }
    let rule = &explanation["rule"];
    let [id, region, priority] = ["id", "region", "priority"].map(|key| plain(&rule[key]));
    _ = match rule {
        Value::Null => writeln!(text, "rule: none"),
        _ => writeln!(
            text,
            "rule: {id} (region={region} priority={priority})\nevidence: {}",
            explanation["evidence"]
        ),
    };
    text
}
