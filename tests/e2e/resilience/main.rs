//! Crashes, upgrades, damaged state and overload.

mod chaos;
mod crash;
mod handoff;
mod overload;
mod privacy;
mod processes;
mod soak;
mod state;
mod support;
mod update;
