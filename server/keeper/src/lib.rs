//! The process that owns pane processes and outlives the server.
