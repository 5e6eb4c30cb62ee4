//! The event loop: takes in what happened, then draws as little as that needs.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use herdr_sdk::v1::attach_response::Kind as Said;
use herdr_sdk::v1::{MouseAction, MouseTracking, ViewUpdate};
use herdr_sdk::{Error, Result};
use ratatui::layout::Rect;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tokio::time::Instant;

use crate::calls::Sequel;
use crate::canvas::Canvas;
use crate::chrome::{self, StatusValues, panes};
use crate::context::Context;
use crate::fleet::{Connection, Place};
use crate::link::News;
use crate::notifier::{self, Notifier};
use crate::outer::{self, Event, Input, Outer, Report, Tracking};
use crate::stack::Stack;
use crate::uplink::{Surroundings, Uplink};
use crate::{clipboard, clock, prefs, title};

/// The least time between frames that only changes to the session cause.
const PACE: Duration = Duration::from_millis(25);
/// Past this many held events, the terminal is left unread.
const MAX_HELD: usize = 4096;

/// When the whole screen must be drawn again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Redraw {
    No,
    Soon,
    Now,
}

pub struct App {
    cx: Context,
    stack: Stack,
    canvas: Canvas,
    uplinks: Vec<Uplink>,
    notifier: Notifier,
    surroundings: Surroundings,
    held: VecDeque<Event>,
    redraw: Redraw,
    drawn_at: Instant,
    /// What has changed on the canvas since it was painted.
    damage: Option<Vec<Rect>>,
    here: Option<Place>,
}

impl App {
    pub fn new(mut cx: Context, uplinks: Vec<Uplink>) -> Self {
        // What is typed ahead of the first view is for its pane.
        cx.calls.hold_for_call();
        Self {
            cx,
            stack: Stack::default(),
            canvas: Canvas::default(),
            uplinks,
            notifier: Notifier::default(),
            surroundings: Surroundings { focused: true, terminal: Default::default() },
            held: VecDeque::new(),
            redraw: Redraw::Now,
            drawn_at: Instant::now(),
            damage: None,
            here: None,
        }
    }

    /// Runs until the user detaches or the server ends it, and returns its last words.
    pub async fn run(
        mut self,
        mut news: mpsc::Receiver<(usize, News)>,
        mut sequels: mpsc::UnboundedReceiver<Sequel>,
    ) -> io::Result<Result<String>> {
        let mut input = Input::new()?;
        let mut resized = signal(SignalKind::window_change())?;
        for kind in
            [SignalKind::terminate(), SignalKind::hangup(), SignalKind::interrupt(), SignalKind::quit()]
        {
            let mut ended = signal(kind)?;
            self.cx
                .calls
                .spawn(async move { ended.recv().await }, |cx, _| cx.exit = Some(Ok("detached".into())));
        }
        self.cx.area = Outer::area().unwrap_or(self.cx.area);
        loop {
            let deadline = self.settle()?;
            if let Some(outcome) = self.cx.exit.take() {
                return Ok(outcome);
            }
            tokio::select! {
                biased;
                events = input.next(), if self.held.len() < MAX_HELD => self.held.extend(events?),
                Some(sequel) = sequels.recv() => {
                    sequel(&mut self.cx);
                    self.redraw = Redraw::Now;
                }
                _ = resized.recv() => {
                    self.cx.area = Outer::area().unwrap_or(self.cx.area);
                    self.cx.outer.forget_screen();
                    self.redraw = Redraw::Now;
                }
                () = clock::until(deadline) => self.redraw = Redraw::Now,
                Some((server, first)) = news.recv() => {
                    self.hear(server, first);
                    while let Ok((server, more)) = news.try_recv() {
                        self.hear(server, more);
                    }
                }
            }
        }
    }

    /// Deals with held input, draws, and returns when it next has something to do by itself.
    fn settle(&mut self) -> io::Result<Option<Instant>> {
        if self.redraw == Redraw::Now {
            self.refresh();
        }
        while self.cx.calls.held_until(&self.cx.fleet).is_none()
            && self.cx.exit.is_none()
            && let Some(event) = self.held.pop_front()
        {
            if self.handle(event) {
                self.redraw = Redraw::Now;
                self.stack.refresh(&mut self.cx);
            }
        }
        if self.redraw == Redraw::Soon && self.drawn_at.elapsed() >= PACE {
            self.redraw = Redraw::Now;
            self.refresh();
        }
        if self.redraw == Redraw::Now {
            self.draw();
        }
        if let Some(damage) = self.damage.take() {
            self.set_modes();
            self.cx.outer.paint(&self.canvas, &damage);
        }
        self.cx.outer.flush()?;
        self.uplinks.iter_mut().for_each(|uplink| uplink.acknowledge(&self.cx));
        let paced = (self.redraw == Redraw::Soon).then(|| self.drawn_at + PACE);
        let held = self.cx.calls.held_until(&self.cx.fleet);
        let timed = [self.notifier.deadline(), self.stack.pointer.deadline, StatusValues::deadline(&self.cx)];
        Ok([paced, held, self.canvas.expires].into_iter().chain(timed).flatten().min())
    }

    /// Brings everything that follows the session or the clock up to date.
    fn refresh(&mut self) {
        let cx = &mut self.cx;
        if self.stack.pointer.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            self.stack.pointer.scroll_on(cx);
        }
        if let Some(here) = cx.fleet.here().filter(|here| self.here.as_ref() != Some(here)) {
            cx.last_pane = self.here.replace(here);
        }
        self.notifier.review(cx, self.surroundings.focused);
        StatusValues::refresh(cx);
        self.stack.refresh(cx);
    }

    fn draw(&mut self) {
        for uplink in &mut self.uplinks {
            uplink.sync(&mut self.cx, &self.surroundings);
        }
        self.stack.draw(&mut self.canvas, &self.cx);
        if let Some(title) = title::window_title(&self.cx) {
            self.cx.outer.set_title(&title);
        }
        (self.redraw, self.drawn_at, self.damage) = (Redraw::No, Instant::now(), Some(vec![self.cx.area]));
    }

    fn set_modes(&mut self) {
        let server = self.cx.fleet.shown();
        let motion = server.screens.values().any(|screen| screen.modes.mouse() == MouseTracking::Motion);
        let asked = server.focused_screen().map_or_default(|screen| screen.modes);
        let captures = self.cx.prefs.config.ui.mouse_capture || asked.mouse() != MouseTracking::Unspecified;
        self.cx.outer.track_mouse(match (captures, motion || self.stack.hovers()) {
            (false, _) => Tracking::Off,
            (true, false) => Tracking::Drags,
            (true, true) => Tracking::AllMotion,
        });
        self.cx.outer.report_keys(asked.keyboard_flags);
    }

    /// Returns whether anything of Herdr's own may look different now.
    fn handle(&mut self, event: Event) -> bool {
        let cx = &mut self.cx;
        match event {
            Event::Key(key) => return self.stack.key(key, cx),
            Event::Paste(text) => return self.stack.paste(text, cx),
            Event::Unknown(bytes) => return self.stack.unknown(bytes, cx),
            Event::Mouse(mouse) => {
                let is_motion =
                    |event: &Event| matches!(event, Event::Mouse(next) if next.action() == MouseAction::Move);
                // A divider need not visit every place that the pointer passed while it was moving.
                if self.stack.pointer.skips_motion()
                    && is_motion(&event)
                    && self.held.front().is_some_and(is_motion)
                {
                    return false;
                }
                // A click lands on what earlier input has made of the screen.
                if self.redraw == Redraw::Now && !is_motion(&event) {
                    self.stack.draw(&mut self.canvas, cx);
                }
                return self.stack.mouse(mouse, &self.canvas, cx);
            }
            Event::OversizedPaste => {
                cx.toasts
                    .error(&format_args!("Not pasted: the limit is {} MiB", outer::MAX_PASTE_BYTES >> 20));
            }
            Event::Focus(focused) => {
                self.surroundings.focused = focused;
                if focused && cx.prefs.config.ui.redraw_on_focus_gained {
                    cx.outer.forget_screen();
                }
            }
            Event::Report(report) => self.learn(report),
        }
        true
    }

    fn learn(&mut self, report: Report) {
        let terminal = &mut self.surroundings.terminal;
        match report {
            Report::Foreground(rgb) => terminal.foreground = Some(rgb),
            Report::Background(rgb) => {
                terminal.background = Some(rgb);
                let [_, red, green, blue] = rgb.to_be_bytes().map(u32::from);
                self.cx.prefs.set_dark(299 * red + 587 * green + 114 * blue < 128_000);
            }
            Report::Palette(index, rgb) => _ = terminal.palette.insert(index, rgb),
            Report::CellSize { width, height } => {
                (terminal.cell_width, terminal.cell_height) = (width, height)
            }
            Report::Dark(dark) => {
                self.cx.prefs.set_dark(dark);
                self.cx.outer.ask_about_colours();
            }
        }
    }

    fn hear(&mut self, index: usize, news: News) {
        let cx = &mut self.cx;
        let server = &mut cx.fleet.servers[index];
        match news {
            News::Said(Said::Update(update)) => return self.update(index, update),
            News::Changed(change) => {
                self.notifier.observe(&cx.prefs, index, &change);
                server.mirror.apply(change);
                // Held input may be waiting for just this.
                let urgency = if self.held.is_empty() { Redraw::Soon } else { Redraw::Now };
                return self.redraw = self.redraw.max(urgency);
            }
            News::Up(link) => {
                server.connection = Connection::Up(link);
                self.uplinks[index].restart();
                // A restored session has other terminals than those of the last view.
                if index == cx.fleet.active {
                    cx.calls.hold_for_call();
                }
            }
            News::Down(error) => self.lose(index, error),
            News::Said(Said::Notification(notification)) => {
                notifier::relay(cx, index, notification, self.surroundings.focused);
            }
            News::Said(Said::Clipboard(text)) => clipboard::copy(cx, text),
            News::Said(Said::Bell(_)) => return cx.outer.ring(),
            News::Said(Said::WindowTitle(title)) => {
                server.title = Some(title).filter(|title| !title.is_empty())
            }
            News::Said(Said::ConfigReloaded(_)) => _ = prefs::reload(cx),
            News::Said(Said::Problem(problem)) => cx.toasts.error(&problem),
        }
        self.redraw = Redraw::Now;
    }

    fn update(&mut self, index: usize, ViewUpdate { view, frames }: ViewUpdate) {
        self.uplinks[index].undrawn += 1;
        let cx = &mut self.cx;
        if let Some(view) = view {
            if std::mem::take(&mut self.uplinks[index].lacks_view) && index == cx.fleet.active {
                cx.calls.release();
            }
            cx.fleet.servers[index].show(view);
            let screens = &cx.fleet.shown().screens;
            cx.selection.take_if(|selection| !screens.contains_key(&selection.terminal_id));
            self.redraw = Redraw::Now;
        }
        for frame in frames {
            let screen = cx.fleet.servers[index].screens.entry(frame.terminal_id.clone()).or_default();
            let look =
                |screen: &_| (chrome::thumb(screen), crate::screen::Screen::height(screen), screen.cols);
            let before = look(screen);
            let rows = screen.apply(frame.frame.unwrap_or_default());
            let simple = before == look(screen) && self.redraw != Redraw::Now && self.stack.is_empty();
            if index == cx.fleet.active {
                match simple
                    .then(|| panes::draw_rows(&mut self.canvas, cx, &frame.terminal_id, &rows))
                    .flatten()
                {
                    Some(damage) => self.damage.get_or_insert_default().extend(damage),
                    None => self.redraw = Redraw::Now,
                }
            }
        }
    }

    fn lose(&mut self, index: usize, error: Error) {
        let cx = &mut self.cx;
        if index == 0 {
            let exit = match &*error.code {
                "server_stopped" => Some(Ok("the server has stopped".into())),
                "terminal_closed" => Some(Ok("the terminal has closed".into())),
                code if code == "terminal_taken" || code.ends_with("not_found") && cx.direct => {
                    Some(Err(error.clone()))
                }
                _ => (!self.uplinks[0].has_been_up).then(|| Err(error.clone())),
            };
            // The news of a failed retry may come in the same batch.
            cx.exit = cx.exit.take().or(exit);
        } else if error.code == "server_stopped" && cx.fleet.active == index {
            cx.fleet.active = 0;
        }
        if cx.fleet.active == index && cx.fleet.shown().link().is_some() {
            self.held.clear();
            cx.calls.release();
        }
        let server = &mut cx.fleet.servers[index];
        (server.connection, server.view.popup_terminal_id) = (Connection::Down(error.message), None);
    }
}
