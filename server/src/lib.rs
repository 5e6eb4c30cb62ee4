//! The Herdr server: workspaces, panes, agents and the gRPC services.
