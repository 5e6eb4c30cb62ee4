//! Crashes, upgrades, damaged state and overload.

mod chaos;
mod crash;
mod handoff;
mod privacy;
mod processes;
mod state;
mod support;
mod update;
