//! End-to-end tests: workspaces.
