//! The hooks and plugins that Herdr installs into agents.
