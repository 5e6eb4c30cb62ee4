//! The settings dialog: theme, notifications and integrations.

use futures_util::FutureExt;
use herdr_sdk::Client;
use herdr_sdk::config::{Delivery, ThemeName};
use herdr_sdk::v1::{self as pb, Integration, IntegrationState};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::{Flow, Input, Layer, dismiss};
use crate::calls::Pending;
use crate::canvas::{Canvas, after, colour, padded, take_rows};
use crate::context::Context;
use crate::notifier;
use crate::prefs::{self, Prefs};
use crate::press::Press;
use crate::sound::Chime;
use crate::target::Target;
use crate::theme::Theme;
use crate::widgets::{self, Hint, List};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Theme,
    Notifications,
    Integrations,
}

const PAGES: [(Page, &str); 3] =
    [(Page::Theme, "Theme"), (Page::Notifications, "Notifications"), (Page::Integrations, "Integrations")];

/// Each with its name in the config.
const DELIVERIES: [(Delivery, &str, &str); 5] = [
    (Delivery::Auto, "auto", "Toast, and the terminal's when away"),
    (Delivery::Herdr, "herdr", "Toast only"),
    (Delivery::Terminal, "terminal", "The terminal's notification"),
    (Delivery::System, "system", "The desktop's notification"),
    (Delivery::Off, "off", "None"),
];

/// What a row is for.
enum Row<'a> {
    Theme(ThemeName),
    FollowTerminal,
    Delivery(usize),
    Sound,
    InstallRecommended,
    Integration(&'a Integration),
}

pub struct Settings {
    page: Page,
    list: List,
    /// The theme in the config, while another is being tried on.
    saved_theme: ThemeName,
    integrations: Vec<Integration>,
    listing: Pending<Vec<Integration>>,
}

impl Settings {
    pub fn open(cx: &mut Context) {
        Self::open_at(cx, Page::Theme);
    }

    pub fn open_integrations(cx: &mut Context) {
        Self::open_at(cx, Page::Integrations);
    }

    fn open_at(cx: &mut Context, page: Page) {
        let saved_theme = cx.prefs.config.theme.chosen(cx.prefs.is_light);
        let mut settings = Self {
            page,
            list: List::default(),
            saved_theme,
            integrations: Vec::new(),
            listing: Pending::default(),
        };
        settings.turn_to(page, cx);
        cx.open(settings);
    }

    fn turn_to(&mut self, page: Page, cx: &mut Context) {
        self.page = page;
        let saved =
            self.rows().iter().position(|row| matches!(row, Row::Theme(name) if *name == self.saved_theme));
        self.list.chosen = saved.unwrap_or(0);
        if page == Page::Integrations {
            self.change_integrations(cx, Vec::new(), true);
        }
    }

    fn rows(&self) -> Vec<Row<'_>> {
        match self.page {
            Page::Theme => {
                std::iter::once(Row::FollowTerminal).chain(ThemeName::all().map(Row::Theme)).collect()
            }
            Page::Notifications => (0..DELIVERIES.len()).map(Row::Delivery).chain([Row::Sound]).collect(),
            Page::Integrations => std::iter::once(Row::InstallRecommended)
                .chain(self.integrations.iter().map(Row::Integration))
                .collect(),
        }
    }

    fn recommended(&self) -> Vec<String> {
        let lacking = self
            .integrations
            .iter()
            .filter(|each| each.recommended && each.state() != IntegrationState::Current);
        lacking.map(|integration| integration.target.clone()).collect()
    }

    /// Installs or removes these, and then lists them all again.
    fn change_integrations(&mut self, cx: &Context, targets: Vec<String>, install: bool) {
        let failed = cx.calls.reporter();
        let work = |client: Client| async move {
            let mut service = client.integrations();
            for target in targets {
                let outcome = match install {
                    true => {
                        service.install_integration(pb::InstallIntegrationRequest { target }).await.map(drop)
                    }
                    false => service
                        .uninstall_integration(pb::UninstallIntegrationRequest { target })
                        .await
                        .map(drop),
                };
                outcome.unwrap_or_else(|status| failed(status.into()));
            }
            Ok(service.list_integrations(pb::ListIntegrationsRequest {}).await?.into_inner().integrations)
        };
        // In a task of its own, so that closing the dialog does not stop it half way.
        self.listing = cx.fetch(cx.fleet.active, |client| {
            tokio::spawn(work(client)).map(|ended| ended.unwrap_or(Ok(Vec::new())))
        });
    }

    fn activate(&mut self, cx: &mut Context) {
        let (theme, sound) = (&cx.prefs.config.theme, cx.prefs.config.ui.sound.enabled);
        match self.rows().get(self.list.chosen) {
            Some(Row::Theme(name)) => {
                let key = match cx.prefs.is_light.filter(|_| theme.auto_switch) {
                    None => "theme.name",
                    Some(true) => "theme.light_name",
                    Some(false) => "theme.dark_name",
                };
                prefs::save(cx, key, name.as_str());
            }
            Some(Row::FollowTerminal) => prefs::save(cx, "theme.auto_switch", !theme.auto_switch),
            Some(Row::Delivery(index)) => prefs::save(cx, "ui.toast.delivery", DELIVERIES[*index].1),
            Some(Row::Sound) => {
                prefs::save(cx, "ui.sound.enabled", !sound);
                (!sound).then(|| notifier::play(cx, Chime::Done));
            }
            Some(Row::InstallRecommended) => self.change_integrations(cx, self.recommended(), true),
            Some(Row::Integration(integration)) => {
                let install = integration.state() != IntegrationState::Current;
                self.change_integrations(cx, vec![integration.target.clone()], install);
            }
            None => {}
        }
        self.saved_theme = cx.prefs.config.theme.chosen(cx.prefs.is_light);
    }

    /// Dresses the whole screen in the theme under the cursor, or else in the saved one.
    fn try_on(&self, cx: &mut Context, closing: bool) {
        let Prefs { config, theme, is_light } = &mut cx.prefs;
        let name = match self.rows().get(self.list.chosen) {
            Some(Row::Theme(name)) if !closing => *name,
            _ => config.theme.chosen(*is_light),
        };
        *theme = Theme::new(config, name, *is_light);
    }

    fn lines(&self, row: &Row, cx: &Context) -> (Line<'static>, Line<'static>) {
        let (theme, config) = (&cx.prefs.theme, &cx.prefs.config);
        let marked = |on: bool, [yes, no]: [&'static str; 2], label: &str| {
            Line::from(vec![
                if on { yes.fg(theme.accent) } else { no.fg(theme.faint) },
                format!(" {label}").into(),
            ])
        };
        let (radio, check) = (["●", "○"], ["■", "□"]);
        let plain = |left| (left, Line::default());
        match row {
            Row::Theme(name) => {
                let palette = name.palette();
                let swatches = [palette.accent, palette.red, palette.yellow, palette.green, palette.text];
                let swatches = swatches.map(|swatch| " ●".fg(colour(swatch)).bg(colour(palette.panel_bg)));
                let end = Span::from(" ").bg(colour(palette.panel_bg));
                (
                    marked(*name == self.saved_theme, radio, name.as_str()),
                    swatches.into_iter().chain([end]).collect(),
                )
            }
            Row::FollowTerminal => {
                plain(marked(config.theme.auto_switch, check, "Follow the terminal's light or dark"))
            }
            Row::Delivery(index) => {
                let (delivery, _, label) = DELIVERIES[*index];
                plain(marked(config.ui.toast.delivery() == delivery, radio, label))
            }
            Row::Sound => plain(marked(config.ui.sound.enabled, check, "Play a sound")),
            Row::InstallRecommended => plain(match self.recommended().join(", ") {
                none if none.is_empty() => "Nothing to install for agents on PATH".fg(theme.muted).into(),
                names => format!("Install recommended: {names}").fg(theme.accent).into(),
            }),
            Row::Integration(integration) => {
                let state = match integration.state() {
                    IntegrationState::Current => "installed".fg(theme.green),
                    IntegrationState::Outdated => "outdated".fg(theme.yellow),
                    IntegrationState::NeedsRepair => "needs repair".fg(theme.red),
                    _ if integration.recommended => "recommended".fg(theme.accent),
                    _ => "not on PATH".fg(theme.faint),
                };
                (
                    marked(integration.state() == IntegrationState::Current, check, &integration.target),
                    state.into(),
                )
            }
        }
    }

    fn draw_pages(&self, canvas: &mut Canvas, mut area: Rect, cx: &Context) {
        let theme = &cx.prefs.theme;
        for (index, (page, name)) in PAGES.into_iter().enumerate() {
            let style =
                if page == self.page { Style::new().fg(theme.accent).bold() } else { theme.muted.into() };
            let used = canvas.line(area, Span::styled(format!(" {name} "), style));
            canvas.target(used, Target::Item(index));
            area = after(area, used.width + 1);
        }
    }
}

impl Layer for Settings {
    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        let page = |step: usize| PAGES[(self.page as usize + step) % PAGES.len()].0;
        let (length, mut flow) = (self.rows().len(), Flow::Keep);
        match input {
            Input::Key(Press::Tab | Press::Right | Press::Char('l'), _) => self.turn_to(page(1), cx),
            Input::Key(Press::BackTab | Press::Left | Press::Char('h'), _) => {
                self.turn_to(page(PAGES.len() - 1), cx)
            }
            Input::Key(Press::Enter | Press::Char(' '), _) => self.activate(cx),
            Input::Key(Press::Char('q'), _) => flow = Flow::Close,
            Input::Key(press, _) | Input::Wheel(press) if self.list.press(press, length) => {}
            // The pages' names are the first items, and the rows follow.
            Input::Click(&Target::Item(index)) if index < PAGES.len() => self.turn_to(PAGES[index].0, cx),
            Input::Click(&Target::Item(index)) => {
                self.list.chosen = index - PAGES.len();
                self.activate(cx);
            }
            _ => flow = dismiss(input),
        }
        self.try_on(cx, flow == Flow::Close);
        flow
    }

    fn refresh(&mut self, cx: &mut Context) -> Flow {
        match self.listing.take() {
            Some(Ok(integrations)) => {
                self.integrations = integrations;
                self.integrations.sort_by_key(|integration| !integration.recommended);
            }
            Some(Err(error)) => cx.toasts.error(&error),
            None => {}
        }
        self.try_on(cx, false);
        Flow::Keep
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let (theme, rows) = (&cx.prefs.theme, self.rows());
        let verb = match rows.get(self.list.chosen) {
            Some(Row::Integration(integration)) if integration.state() == IntegrationState::Current => {
                "remove"
            }
            Some(Row::Integration(_) | Row::InstallRecommended) => "install",
            _ => "save",
        };
        let foot =
            [Hint::key(Press::Enter, verb), Hint::key(Press::Tab, "page"), Hint::key(Press::Escape, "close")];
        let height = 21.min(canvas.area().height.saturating_sub(6));
        let mut area = widgets::dialog(canvas, theme, "Settings", (54, height), &foot);
        self.draw_pages(canvas, take_rows(&mut area, 1), cx);
        widgets::rule(canvas, take_rows(&mut area, 1), theme);
        for (line, index) in area.rows().zip(self.list.window(rows.len(), area.height.into())) {
            if index == self.list.chosen {
                widgets::highlight(canvas, line, theme);
            }
            let (left, right) = self.lines(&rows[index], cx);
            canvas.split_line(padded(line, 1), left, right, 12);
            canvas.target(line, Target::Item(PAGES.len() + index));
        }
    }
}
