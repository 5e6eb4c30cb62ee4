//! Agents through a real server, played by a small fake one.

mod answers;
mod bench;
mod crashes;
#[allow(dead_code, reason = "`bench` compiles it as a program; here it is only checked")]
mod fake;
mod prompts;
mod reading;
mod reports;
mod starting;
mod waits;
