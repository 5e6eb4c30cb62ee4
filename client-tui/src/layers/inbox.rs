//! Every agent that waits for the user, with the means to answer it from here.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use herdr_sdk::v1::{Agent, AgentStatus, AnswerAgentRequest, GetAgentReplyRequest, PromptAgentRequest};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;

use super::form::{Ask, Field, Form};
use super::preview::Preview;
use super::{Flow, Input, Layer, dismiss};
use crate::calls::Pending;
use crate::canvas::{Canvas, after, below, padded, take_last_rows, take_rows};
use crate::chrome::words;
use crate::context::Context;
use crate::fleet::{self, Place};
use crate::press::Press;
use crate::target::Target;
use crate::widgets::{self, Editor, Hint, List};
use crate::{actions, errands, text};

/// A digit this soon after the question changed by itself was meant for the one before.
const SETTLE: Duration = Duration::from_millis(400);
const ENTRY_ROWS: u16 = 3;
const REPLY_TAIL_BYTES: usize = 2000;
/// For each server. More at once would keep it from the keys that are typed meanwhile.
const MAX_REPLIES_UNDER_WAY: usize = 8;

#[derive(Default)]
pub struct Inbox {
    list: List,
    chosen: Option<Chosen>,
    /// By the agent's place and its turn.
    replies: HashMap<(Place, u64), Reply>,
    /// Follow-ups being written.
    drafts: HashMap<Place, Editor>,
    writing: bool,
    /// Whether it has been filled once; what comes after that may take the user by surprise.
    filled: bool,
}

struct Chosen {
    place: Place,
    dialog_id: Option<String>,
    /// When it, or its question, last changed by itself.
    swapped: Option<Instant>,
    preview: Option<Preview>,
}

struct Reply {
    call: Pending<String>,
    /// Its end, once the call is over.
    text: Option<String>,
}

impl Reply {
    fn collect(&mut self) {
        if let Some(answer) = self.call.take() {
            let text = answer.as_deref().unwrap_or_default().trim();
            self.text =
                Some(text[text.ceil_char_boundary(text.len().saturating_sub(REPLY_TAIL_BYTES))..].into());
        }
    }
}

impl Inbox {
    fn agent<'a>(&self, cx: &'a Context) -> Option<(usize, &'a Agent)> {
        let place = &self.chosen.as_ref()?.place;
        let server = &cx.fleet.servers[place.server];
        Some((place.server, server.agent(&server.pane(&place.spot)?.pane_id)?))
    }

    /// Makes the agent at the list's position the chosen one.
    fn choose(&mut self, cx: &Context, by_user: bool) {
        let waiting = cx.fleet.waiting();
        self.list.chosen = self.list.chosen.min(waiting.len().saturating_sub(1));
        let (previous, was_filled) = (self.chosen.take(), std::mem::replace(&mut self.filled, true));
        let Some(&(server, agent)) = waiting.get(self.list.chosen) else { return };
        let place = Place::pane(server, &agent.pane_id);
        let dialog_id = agent.dialog.as_ref().map(|dialog| dialog.id.clone());
        let swapped = match &previous {
            Some(old) if old.place == place && old.dialog_id == dialog_id => old.swapped,
            _ => (!by_user && was_filled).then(Instant::now),
        };
        let preview = previous.filter(|old| old.place == place).and_then(|old| old.preview);
        self.chosen = Some(Chosen { place, dialog_id, swapped, preview });
    }

    fn answer(&self, number: u32, cx: &mut Context) {
        if self.chosen.as_ref().and_then(|chosen| chosen.swapped).is_some_and(|at| at.elapsed() < SETTLE) {
            return cx.toasts.note("The question has just changed".into());
        }
        let Some((server, agent @ Agent { pane_id, dialog: Some(dialog), .. })) = self.agent(cx) else {
            return;
        };
        let name = fleet::name_of(agent).to_owned();
        let (target, dialog_id) = (pane_id.clone(), Some(dialog.id.clone()));
        let request =
            AnswerAgentRequest { target, choice: number.to_string(), dialog_id, ..Default::default() };
        let Some(choice) = dialog.choices.iter().find(|choice| choice.number == number && choice.takes_text)
        else {
            return errands::answer(cx, server, name, request);
        };
        let form = Form::new(&choice.label, "answer", vec![Field::text("Answer", "", "in your own words")]);
        cx.open(Ask::new(form, move |cx, fields| {
            if let text @ Some(_) = fields[0].get() {
                errands::answer(cx, server, name.clone(), AnswerAgentRequest { text, ..request.clone() });
            }
        }));
    }

    fn send(&mut self, cx: &mut Context) {
        self.writing = false;
        let draft =
            self.chosen.as_ref().and_then(|chosen| self.drafts.remove(&chosen.place)).unwrap_or_default();
        let Some((server, agent)) = self.agent(cx) else {
            return errands::not_delivered(cx, &"the agent has gone", draft.text());
        };
        if !draft.text().trim().is_empty() {
            // A blocked agent takes it when its turn is over.
            let queue = agent.agent_status() != AgentStatus::Done;
            let (target, text) = (agent.pane_id.clone(), draft.text().to_owned());
            let request = PromptAgentRequest { target, text, queue, ..Default::default() };
            errands::prompt(cx, server, fleet::name_of(agent).into(), request);
        }
    }

    fn write(&mut self, input: Input, cx: &mut Context) {
        let Some(chosen) = &self.chosen else { return };
        let draft = self.drafts.entry(chosen.place.clone()).or_insert_with(Editor::multiline);
        match input {
            Input::Key(Press::Enter, _) => self.send(cx),
            Input::Key(press, _) if press.cancels() => self.writing = false,
            Input::Key(press, _) => _ = draft.press(press),
            Input::Paste(text) => cx.paste_into(draft, text),
            _ => {}
        }
    }

    fn fetch_replies(&mut self, cx: &mut Context) {
        let mut under_way = vec![0; cx.fleet.servers.len()];
        for ((place, _), reply) in &mut self.replies {
            reply.collect();
            under_way[place.server] += usize::from(reply.text.is_none());
        }
        let done =
            cx.fleet.waiting().into_iter().filter(|(_, agent)| agent.agent_status() == AgentStatus::Done);
        let done: Vec<_> = done.map(|(server, agent)| (server, agent.pane_id.clone(), agent.turn)).collect();
        for (server, target, turn) in done {
            if under_way[server] < MAX_REPLIES_UNDER_WAY
                && let Entry::Vacant(entry) = self.replies.entry((Place::pane(server, &target), turn))
            {
                under_way[server] += 1;
                let call = cx.fetch(server, |client| async move {
                    Ok(client
                        .agents()
                        .get_agent_reply(GetAgentReplyRequest { target })
                        .await?
                        .into_inner()
                        .text)
                });
                entry.insert(Reply { call, text: None });
            }
        }
    }

    /// The question, or the end of the reply.
    fn message<'a>(&'a self, server: usize, agent: &'a Agent) -> &'a str {
        let question = agent.dialog.as_ref().map(|dialog| &dialog.question);
        let reply = self
            .replies
            .get(&(Place::pane(server, &agent.pane_id), agent.turn))
            .and_then(|reply| reply.text.as_ref());
        let reply = reply.filter(|_| agent.agent_status() == AgentStatus::Done);
        [question, reply, agent.message.as_ref()]
            .into_iter()
            .flatten()
            .find(|text| !text.is_empty())
            .map_or("", |t| t)
    }

    fn draw_list(&self, canvas: &mut Canvas, mut area: Rect, cx: &Context) {
        let (theme, waiting) = (&cx.prefs.theme, cx.fleet.waiting());
        for index in self.list.window(waiting.len(), usize::from((area.height + 1) / ENTRY_ROWS).max(1)) {
            let (server, agent) = waiting[index];
            let entry = take_rows(&mut area, 2);
            take_rows(&mut area, ENTRY_ROWS - 2);
            if index == self.list.chosen {
                widgets::highlight(canvas, entry, theme);
            }
            canvas.target(entry, Target::Item(index));
            let workspace = cx.fleet.workspace_label(&Place::pane(server, &agent.pane_id));
            let name = format!(" {}  ", cx.fleet.agent_name(server, agent)).fg(theme.text).bold();
            let left = Line::from(vec![cx.prefs.mark(agent.agent_status()), name, workspace.fg(theme.muted)]);
            let right = match cx.fleet.servers[server].link() {
                Some(_) => words::age(canvas, agent).fg(theme.muted),
                None => "offline".fg(theme.red),
            };
            canvas.split_line(padded(entry, 1), left, right.into(), 7);
            let message = self.message(server, agent);
            let message = if agent.dialog.is_some() {
                message
            } else {
                message.lines().rfind(|line| line.contains(char::is_alphanumeric)).unwrap_or("")
            };
            canvas.line(after(padded(below(entry, 1), 1), 2), words::gist(message).fg(theme.subtext));
        }
    }

    fn draw_detail(&self, canvas: &mut Canvas, mut area: Rect, cx: &Context) {
        let theme = &cx.prefs.theme;
        let (Some(chosen), Some((server, agent))) = (&self.chosen, self.agent(cx)) else {
            return widgets::paragraph(
                canvas,
                area,
                "That agent has gone. Enter copies what you wrote.",
                theme.muted,
            );
        };
        let field = take_last_rows(&mut area, if self.writing { 3 } else { 1 });
        take_last_rows(&mut area, 1);
        canvas.tint(field, Style::new().bg(theme.field));
        if !self.writing {
            canvas.target(field, Target::Press(Press::Char('r')));
        }
        let invitation = format!("Send {} a follow-up", cx.fleet.agent_name(server, agent));
        let empty = Editor::default();
        let draft = self.drafts.get(&chosen.place).unwrap_or(&empty);
        draft.draw(canvas, padded(field, 1), theme, &invitation, self.writing);

        let choices = agent.dialog.as_ref().map_or(&[][..], |dialog| &dialog.choices);
        let lines = text::wrap(self.message(server, agent), area.width);
        // A question comes whole if it can, since it is what gets approved.
        let room = match agent.dialog {
            Some(_) => usize::from(area.height).saturating_sub(choices.len() + 1),
            None => usize::from(area.height / 3),
        };
        let cut = if lines.len() > room { (lines.len() + 1 - room).min(lines.len()) } else { 0 };
        if cut > 0 {
            canvas.line(
                take_rows(&mut area, 1),
                format!("… {} above", text::count(cut, "line")).fg(theme.yellow),
            );
        }
        for line in &lines[cut..] {
            canvas.line(take_rows(&mut area, 1), line.fg(theme.text));
        }
        take_rows(&mut area, u16::from(!lines.is_empty()));
        for choice in choices {
            let row = take_rows(&mut area, 1);
            let number = format!(" {} ", choice.number).fg(theme.accent).bg(theme.field).bold();
            canvas.line(row, vec![number, " ".into(), choice.label.as_str().fg(theme.text)]);
            if let Some(digit) = char::from_digit(choice.number, 10).filter(|_| !self.writing) {
                canvas.target(row, Target::Press(Press::Char(digit)));
            }
        }
        take_rows(&mut area, u16::from(!choices.is_empty()));
        if let Some(preview) = chosen.preview.as_ref().filter(|_| area.height > 2) {
            let inside = widgets::panel(canvas, area, theme, theme.border, "");
            canvas.line(padded(area, 1), " live ".fg(theme.muted));
            preview.draw(canvas, inside);
        }
    }

    fn hints(&self, cx: &Context) -> Vec<Hint> {
        if self.writing {
            let new_line = Hint::new("alt+enter", "new line");
            return vec![Hint::key(Press::Enter, "send"), new_line, Hint::key(Press::Escape, "back")];
        }
        let mut hints = Vec::new();
        if let Some((_, agent)) = self.agent(cx) {
            let choices = agent.dialog.as_ref().map_or(0, |dialog| dialog.choices.len().min(9));
            hints.extend((choices > 0).then(|| Hint::new(&format!("1-{choices}"), "answer")));
            hints.extend([Hint::key(Press::Char('r'), "reply"), Hint::key(Press::Enter, "go")]);
            hints.push(Hint::new("↑↓", "choose"));
        }
        hints.push(Hint::key(Press::Escape, "close"));
        hints
    }
}

impl Layer for Inbox {
    fn shades(&self) -> bool {
        true
    }

    fn input(&mut self, input: Input, cx: &mut Context) -> Flow {
        match input {
            Input::Key(..) | Input::Paste(_) if self.writing => self.write(input, cx),
            Input::Key(Press::Char('q'), _) => return Flow::Close,
            Input::Key(Press::Enter, _) => {
                if let Some(chosen) = &self.chosen {
                    actions::focus(cx, &chosen.place);
                }
                return Flow::Close;
            }
            Input::Key(Press::Char('r') | Press::Tab, _) => self.writing = self.chosen.is_some(),
            Input::Key(Press::Char(digit @ '1'..='9'), _) => self.answer(digit as u32 - '0' as u32, cx),
            Input::Key(press, _) | Input::Wheel(press)
                if !self.writing && self.list.press(press, cx.fleet.waiting().len()) =>
            {
                self.choose(cx, true);
            }
            Input::Click(&Target::Item(index)) => {
                (self.list.chosen, self.writing) = (index, false);
                self.choose(cx, true);
            }
            _ if self.writing => {}
            _ => return dismiss(input),
        }
        Flow::Keep
    }

    fn refresh(&mut self, cx: &mut Context) -> Flow {
        let is_chosen = |&(server, agent): &(usize, &Agent)| {
            self.chosen.as_ref().is_some_and(|chosen| chosen.place == Place::pane(server, &agent.pane_id))
        };
        self.list.chosen = cx.fleet.waiting().iter().position(is_chosen).unwrap_or(self.list.chosen);
        // What is being written stays with its agent, even one that has gone: it must not answer another.
        if !self.writing {
            self.choose(cx, false);
        }
        self.fetch_replies(cx);
        if let Some((server, pane_id)) = self.agent(cx).map(|(server, agent)| (server, agent.pane_id.clone()))
            && let Some(Chosen { preview, .. }) = &mut self.chosen
        {
            preview.get_or_insert_with(|| Preview::new(server, pane_id)).refresh(cx);
        }
        Flow::Keep
    }

    fn draw(&self, canvas: &mut Canvas, cx: &Context) {
        let (theme, screen, count) = (&cx.prefs.theme, canvas.area(), cx.fleet.waiting().len());
        if self.chosen.is_none() {
            let area = widgets::dialog(canvas, theme, "Inbox", (40, 3), &self.hints(cx));
            canvas.line_centred(below(area, 1), "Nobody is waiting for you".fg(theme.text));
            canvas.line_centred(below(area, 2), "Blocked and finished agents come here".fg(theme.faint));
            return;
        }
        let size = (
            if screen.width > 110 { (screen.width - 12).min(150) } else { 110 },
            (screen.height * 3 / 4).max(30),
        );
        let mut area = widgets::dialog(canvas, theme, &format!("Inbox · {count}"), size, &self.hints(cx));
        area = below(area, u16::from(area.height > 20));
        if area.width >= 70 {
            let width = (area.width / 3).clamp(26, 44);
            self.draw_list(canvas, Rect { width, ..area }, cx);
            self.draw_detail(canvas, after(area, width + 2), cx);
        } else {
            let entries = count.clamp(1, usize::from(area.height / 8).max(1)) as u16;
            self.draw_list(canvas, take_rows(&mut area, entries * ENTRY_ROWS - 1), cx);
            widgets::rule(canvas, take_rows(&mut area, 1), theme);
            self.draw_detail(canvas, area, cx);
        }
    }
}
