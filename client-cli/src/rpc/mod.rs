//! The commands that are generated from `herdr.proto`: arguments in, one call, the result out.

mod call;
mod parameter;

use clap::Command;
use herdr_sdk::proto::json;
use herdr_sdk::proto::schema::{self, Kind, Method};
use serde_json::{Value, json};

pub use self::call::{call, call_host, start};
use self::parameter::{Form, Parameter, Spelling};
pub use self::parameter::{absolute, calling_pane, number, read_input};
use crate::invocation::{Invocation, block_on, switch};
use crate::output::{Outcome, print, print_result};

include!(concat!(env!("OUT_DIR"), "/commands.rs"));

pub struct Rpc {
    pub method: &'static Method,
    output: Output,
    parameters: &'static [Parameter],
}

/// What a command prints without `--json`.
#[derive(PartialEq)]
enum Output {
    Json,
    Silent,
    /// The field at this path, as it is.
    Field(&'static [&'static str]),
}

impl Rpc {
    pub fn define(&self, command: Command) -> Command {
        let json = switch("json", "Print the result as JSON.").hide(self.output == Output::Json);
        let command =
            self.parameters.iter().fold(command, |command, it| it.define(self.method.request, command));
        command.about(self.method.doc).arg(json)
    }

    pub fn takes_words(&self) -> bool {
        self.parameters.iter().flat_map(|parameter| parameter.spellings).any(|it| it.form == Form::Words)
    }

    pub fn run(&self, invocation: &Invocation) -> Outcome {
        self.send(invocation, self.request(invocation)?)
    }

    /// The request that the arguments describe.
    pub fn request(&self, invocation: &Invocation) -> Outcome<Value> {
        let mut request = json!({});
        self.parameters.iter().try_for_each(|it| it.read(self.method.request, invocation, &mut request))?;
        Ok(request)
    }

    /// Makes the call and prints its results.
    pub fn send(&self, invocation: &Invocation, request: Value) -> Outcome {
        if !self.method.streams {
            return self.print(invocation, call(invocation, self.method, request)?);
        }
        block_on(async {
            let mut replies = start(&invocation.host()?, self.method, &request).await?;
            while let Some(result) = replies.next().await? {
                self.print(invocation, result)?;
            }
            Ok(())
        })
    }

    pub fn print(&self, invocation: &Invocation, result: Value) -> Outcome {
        match self.output {
            Output::Silent if !invocation.has("json") => Ok(()),
            Output::Field(path) if !invocation.has("json") => {
                let value = path.iter().fold(&result, |value, name| &value[name]);
                match self.method.response.field(path).map(|field| field.kind) {
                    Some(Kind::Bytes) => print(json::to_bytes(value).unwrap_or_default()),
                    _ => print(value.as_str().unwrap_or_default()),
                }
            }
            _ => print_result(invocation, result),
        }
    }
}
