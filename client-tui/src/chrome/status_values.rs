//! The entries at the right of the tab bar.

use std::time::Duration;

use herdr_sdk::config::StatusEntry;
use herdr_sdk::proto::text::one_line;
use herdr_sdk::v1::RunCommandRequest;
use ratatui::style::Stylize;
use ratatui::text::Line;
use tokio::time::Instant;

use crate::calls::Pending;
use crate::canvas::Canvas;
use crate::context::Context;
use crate::{clock, title};

/// The state of each configured entry; only commands have any.
#[derive(Default)]
pub struct StatusValues(Vec<Run>);

#[derive(Default)]
struct Run {
    output: String,
    call: Pending<String>,
    /// When to run it next. Unset while it runs, and for what is no command.
    due: Option<Instant>,
}

impl StatusValues {
    pub fn restart(cx: &mut Context) {
        let entries = cx.prefs.config.ui.tab_bar_right.0.iter().filter(|_| !cx.direct);
        let due = |entry: &StatusEntry| matches!(entry, StatusEntry::Command { .. }).then(Instant::now);
        cx.status_values = Self(entries.map(|entry| Run { due: due(entry), ..Run::default() }).collect());
    }

    /// Takes in finished commands, and starts those that are due.
    pub fn refresh(cx: &mut Context) {
        let mut runs = std::mem::take(&mut cx.status_values.0);
        for (run, entry) in runs.iter_mut().zip(&cx.prefs.config.ui.tab_bar_right.0) {
            let StatusEntry::Command { command, interval_seconds, timeout_seconds } = entry else { continue };
            if let Some(outcome) = run.call.take() {
                run.output = outcome.unwrap_or_default();
                run.due = Some(Instant::now() + Duration::from_secs(*interval_seconds));
            }
            if cx.fleet.shown().link().is_some() && run.due.take_if(|due| *due <= Instant::now()).is_some() {
                let request =
                    RunCommandRequest { command: command.clone(), timeout_ms: Some(timeout_seconds * 1000) };
                run.call = cx.fetch(cx.fleet.active, |client| async move {
                    let ended = client.server().run_command(request).await?.into_inner();
                    let last = ended.output.trim_end().lines().last().filter(|_| ended.exit_code == Some(0));
                    Ok(one_line(&strip_ansi_escapes::strip_str(last.unwrap_or("")), 200))
                });
            }
        }
        cx.status_values.0 = runs;
    }

    pub fn deadline(cx: &Context) -> Option<Instant> {
        cx.fleet.shown().link().and(cx.status_values.0.iter().filter_map(|run| run.due).min())
    }

    pub fn line(&self, canvas: &mut Canvas, cx: &Context) -> Line<'static> {
        let (ui, server) = (&cx.prefs.config.ui, cx.fleet.shown());
        let values = ui.tab_bar_right.0.iter().zip(&self.0).map(|(entry, run)| match entry {
            StatusEntry::Zoom if server.layout().is_some_and(|layout| layout.zoomed) => "ZOOM".into(),
            StatusEntry::Zoom => String::new(),
            StatusEntry::Hostname => title::hostname(server).into(),
            StatusEntry::Datetime { format } => date_and_time(canvas, format),
            StatusEntry::Text { text } => text.clone(),
            StatusEntry::Command { .. } => run.output.clone(),
        });
        let values: Vec<_> = values.filter(|value| !value.is_empty()).collect();
        let joined = values.join(&ui.tab_bar_right_separator);
        if joined.is_empty() {
            Line::default()
        } else {
            format!(" {joined} ").fg(cx.prefs.theme.muted).into()
        }
    }
}

fn date_and_time(canvas: &mut Canvas, format: &str) -> String {
    let now = jiff::ZonedDateTime::now();
    let write = |time: &jiff::ZonedDateTime| {
        jiff::fmt::strtime::format(format, time).unwrap_or_else(|_| format.into())
    };
    // Two moments of one minute tell whether it shows seconds.
    let [first, second] =
        [0, 1].map(|second| now.with().second(second).build().map(|time| write(&time)).ok());
    let (period, wall) = (if first == second { 60 } else { 1 }, clock::wall());
    canvas.expire_in(Duration::from_secs((wall.as_secs() / period + 1) * period) - wall);
    write(&now)
}
