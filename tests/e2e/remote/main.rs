//! Remote hosts: real `ssh` and `sshd`, on a network of the test's own making.

mod attach;
mod commands;
mod failures;
mod fleet;
mod latency;
mod network;
#[path = "../sdk/packages.rs"]
mod packages;
mod strangers;
