//! The hooks and plugins that Herdr installs into agents, and the reading of what they send.
//!
//! An integration is an entry in `table.rs`: where its agent keeps settings, the files that Herdr
//! owns there, how they are wired into the user's files, how a hook's payload becomes a report, and
//! what that report counts for.
//!
//! Sending reports is left to the CLI, applying them to the server, and resume commands to the rule files.

mod changes;
mod edit;
mod environment;
mod hook;
mod integration;
mod table;
mod template;
mod wiring;

pub use environment::Environment;
pub use hook::{HookCall, Report};
pub use integration::Integration;
pub use table::INTEGRATIONS;

const SOURCE_PREFIX: &str = "herdr:";

/// The integration that reports under this source.
pub fn of_source(source: &str) -> Option<&'static Integration> {
    let id = source.strip_prefix(SOURCE_PREFIX)?;
    INTEGRATIONS.iter().find(|integration| integration.id() == id)
}

/// The integration called `target`.
pub fn find(target: &str) -> herdr_proto::Result<&'static Integration> {
    INTEGRATIONS.iter().find(|integration| integration.target == target).ok_or_else(|| {
        let known: Vec<_> = INTEGRATIONS.iter().map(|integration| integration.target).collect();
        let (target, known) = (herdr_proto::text::one_line(target, 80), known.join(", "));
        let message = format!("unknown integration target: {target}\ncurrently supported: {known}");
        herdr_proto::Error::invalid("invalid_target", message)
    })
}

/// Why an install or uninstall cannot go on, in words that name the file.
type Outcome<T = ()> = Result<T, String>;
