//! A pane's terminal: emulator, history, frames and input encoding.
