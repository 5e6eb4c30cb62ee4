//! Every call that differs between Linux and macOS.
