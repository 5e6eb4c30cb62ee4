//! Integrations from install to resume: with stand-ins for all 18 agents, and with eight real ones.

mod commands;
mod hooks;
mod plugins;
mod real;
mod resume;
mod stage;
