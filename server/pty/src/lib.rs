//! A terminal on a live PTY: its reader, input queue and watchers.
