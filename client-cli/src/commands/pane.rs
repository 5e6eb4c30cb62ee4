//! The `pane` commands that need more than their generated form.

use std::io::IsTerminal;

use clap::{Arg, ArgGroup, Command};
use herdr_sdk::Error;
use herdr_sdk::proto::{json, schema};
use serde_json::{Value, json};

use super::no_args;
use crate::catalog::Written;
use crate::invocation::{Invocation, block_on, flag, switch};
use crate::output::{Failure, Outcome, print, print_result};
use crate::rpc;

pub const COMMANDS: &[Written] = &[
    Written::extending("pane focus", focus_args, focus),
    Written::extending("pane input", no_args, input),
    Written::extending("pane move", move_args, move_pane),
    Written::extending("pane exec", |command| command.mut_arg("json", |it| it.hide(false)), exec),
];

fn focus_args(command: Command) -> Command {
    command
        .about("Focus a pane, or the one beside it.")
        .mut_arg("direction", |direction| direction.required(false))
        .arg(Arg::new("PANE").help("The pane to focus.").conflicts_with("=pane_id"))
        .group(ArgGroup::new("goal").args(["PANE", "direction"]).required(true))
}

fn focus(invocation: &Invocation) -> Outcome {
    match invocation.text("PANE") {
        Some(id) => {
            print_result(invocation, rpc::call(invocation, &schema::FOCUS_PANE, json!({"pane_id": id}))?)
        }
        None => invocation.rpc().run(invocation),
    }
}

fn input(invocation: &Invocation) -> Outcome {
    let request = invocation.rpc().request(invocation)?;
    if request["pane_id"].is_null() && rpc::calling_pane(&invocation.host()?).is_none() {
        return Err(Failure::usage("outside a pane, say which pane"));
    }
    invocation.rpc().send(invocation, request)
}

fn move_args(command: Command) -> Command {
    let beside = |arg: Arg| arg.conflicts_with_all(["new-tab", "new-workspace"]);
    command
        .args([
            flag("tab", "ID", "Move it into this tab.").requires("split"),
            beside(
                flag("split", "SIDE", "Which side of the target it takes.").value_parser(["right", "down"]),
            ),
            beside(flag("target-pane", "ID", "The pane to divide. Default: the tab's active one.")),
            beside(flag("ratio", "N", "The target's share. Default: 0.5.").value_parser(rpc::number)),
            switch("new-tab", "Move it into a tab of its own."),
            flag("workspace", "ID", "The new tab's workspace.").conflicts_with_all(["tab", "new-workspace"]),
            switch("new-workspace", "Move it into a workspace of its own."),
            flag("label", "TEXT", "The label of the new tab or workspace.").conflicts_with("tab"),
            flag("tab-label", "TEXT", "The label of the new workspace's tab.")
                .conflicts_with_all(["tab", "new-tab"]),
        ])
        .group(ArgGroup::new("destination").args(["tab", "new-tab", "new-workspace"]).required(true))
}

fn move_pane(invocation: &Invocation) -> Outcome {
    let text = |id| invocation.text(id);
    let mut request = invocation.rpc().request(invocation)?;
    request["destination"] = match text("tab") {
        Some(tab) => json!({
            "type": "tab", "tab_id": tab, "split": text("split"), "target_pane_id": text("target-pane"),
            "ratio": invocation.matches.get_one::<Value>("ratio"),
        }),
        None if invocation.has("new-tab") => {
            json!({"type": "new_tab", "workspace_id": text("workspace"), "label": text("label")})
        }
        None => json!({"type": "new_workspace", "label": text("label"), "tab_label": text("tab-label")}),
    };
    invocation.rpc().send(invocation, request)
}

/// Passes the program's output on, and ends with its exit code.
fn exec(invocation: &Invocation) -> Outcome {
    let request = invocation.rpc().request(invocation)?;
    let mut line_ends = (!std::io::stdout().is_terminal()).then(LineEnds::default);
    block_on(async {
        let mut replies = rpc::start(&invocation.host()?, &schema::EXEC_PANE, &request).await?;
        while let Some(reply) = replies.next().await? {
            let exit_code = reply["value"].as_i64();
            if invocation.has("json") {
                print_result(invocation, reply)?;
            } else if let Some(output) = json::to_bytes(&reply["value"]) {
                print(line_ends.as_mut().map(|ends| ends.restore(&output)).unwrap_or(output))?;
            }
            if let Some(code) = exit_code {
                print(line_ends.map_or("", LineEnds::finish))?;
                return Err(Failure::Exit(code.try_into().unwrap_or(1)));
            }
        }
        Err(Error::unavailable("the server did not say how the program ended").into())
    })
}

/// Takes out the CR that a terminal puts before each LF, so that a pipe gets what the program wrote.
#[derive(Default)]
struct LineEnds {
    /// The last byte was a CR, which is held back until the next is known.
    held: bool,
}

impl LineEnds {
    fn restore(&mut self, output: &[u8]) -> Vec<u8> {
        let mut restored = Vec::with_capacity(output.len() + 1);
        for &byte in output {
            if std::mem::replace(&mut self.held, byte == b'\r') && byte != b'\n' {
                restored.push(b'\r');
            }
            if !self.held {
                restored.push(byte);
            }
        }
        restored
    }

    fn finish(self) -> &'static str {
        if self.held { "\r" } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::LineEnds;

    #[test]
    fn only_the_terminals_own_returns_go_however_the_output_is_cut() {
        for size in 1..5 {
            let mut ends = LineEnds::default();
            let restored: Vec<_> =
                b"a\r\nb\r\r\n1%\r2%\r".chunks(size).flat_map(|it| ends.restore(it)).collect();
            assert_eq!((restored.as_slice(), ends.finish()), (&b"a\nb\r\n1%\r2%"[..], "\r"));
        }
    }
}
