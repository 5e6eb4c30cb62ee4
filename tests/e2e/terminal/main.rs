//! End-to-end tests: a pane's terminal, as programs and scripts meet it.

mod programs;
mod reading;
mod waiting;
