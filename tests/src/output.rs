//! What a finished command printed.

use serde_json::Value;
use tokio::process::Command;

use crate::within;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// Unset if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub async fn of(command: &mut Command) -> Self {
        within(&format!("{:?}", command.as_std().get_args()), command.output()).await.unwrap().into()
    }

    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn success(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:#?}");
        &self.stdout
    }

    /// The `result` of a call that must have succeeded.
    #[track_caller]
    pub fn result(&self) -> Value {
        self.json(self.success())["result"].take()
    }

    /// The error code of a call that must have failed.
    #[track_caller]
    pub fn error_code(&self) -> String {
        assert_eq!(self.code, Some(1), "{self:#?}");
        self.json(&self.stderr)["error"]["code"].as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    fn json(&self, text: &str) -> Value {
        serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Self { code: output.status.code(), stdout, stderr }
    }
}
