//! `[keys]`: the user's bindings laid over the defaults.

use std::fmt;

use herdr_proto::keys::{CTRL, SHIFT, key_name, parse_key};
use herdr_proto::v1::key::Code;
use herdr_proto::v1::{Key, NamedKey};
use serde::Deserialize;

use super::actions::{ACTIONS, Action, ActionInfo};
use super::read::{Entry, Setting, sections};

const MAX_BINDINGS: usize = 2000;

/// A key and its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub code: Code,
    pub modifiers: u32,
}

impl Chord {
    fn parse(name: &str) -> Result<Self, String> {
        let key = parse_key(name).map_err(|error| error.message)?;
        key.code.map(|code| Self { code, modifiers: key.modifiers }).ok_or_else(String::new)
    }

    /// What a pressed key can stand for, the most literal first: `shift+/` is also `?`, and a key of
    /// another script is also the Latin one in its place.
    fn readings(key: &Key) -> impl Iterator<Item = Self> {
        let modifiers = key.modifiers;
        let is_symbol = |c: u32| c != 0 && char::from_u32(c).is_some_and(|c| !c.is_alphabetic() && c != ' ');
        let typed = match key.code {
            Some(Code::Character(c)) if modifiers & SHIFT != 0 => {
                if key.shifted == 0 {
                    c
                } else {
                    key.shifted
                }
            }
            _ => 0,
        };
        let is_foreign = matches!(key.code, Some(Code::Character(128..))) && key.base_layout != 0;
        let literal = key.code.map(|code| Self { code, modifiers });
        let symbol =
            is_symbol(typed).then_some(Self { code: Code::Character(typed), modifiers: modifiers & !SHIFT });
        let latin = is_foreign.then_some(Self { code: Code::Character(key.base_layout), modifiers });
        [literal, symbol, latin].into_iter().flatten()
    }

    pub fn matches(self, key: &Key) -> bool {
        Self::readings(key).any(|reading| reading == self)
    }

    pub fn key(self) -> Key {
        Key { code: Some(self.code), modifiers: self.modifiers, ..Key::default() }
    }

    fn types_text(self) -> bool {
        matches!(self.code, Code::Character(_)) && self.modifiers & !SHIFT == 0
    }

    fn is_fixed_in_navigate_mode(self) -> bool {
        use NamedKey::{Enter, Escape, Left, Right, Tab};
        match self.code {
            Code::Named(key) if key == Tab as i32 => self.modifiers & !SHIFT == 0,
            _ if self.modifiers != 0 => false,
            Code::Named(key) => [Escape, Enter, Left, Right].map(i32::from).contains(&key),
            Code::Character(c) => matches!(char::from_u32(c), Some('1'..='9')),
            Code::Function(_) => false,
        }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&key_name(&self.key()))
    }
}

/// When a binding applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Direct,
    /// Straight after the prefix.
    Prefix,
    Navigate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub scope: Scope,
    pub chord: Chord,
    pub action: Action,
}

/// As the config spells it, such as `prefix+shift+n`.
impl fmt::Display for Binding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", if self.scope == Scope::Prefix { "prefix+" } else { "" }, self.chord)
    }
}

/// Every binding in force. No two share a scope and a chord.
#[derive(Clone, Debug, PartialEq)]
pub struct Keymap {
    pub prefix: Chord,
    pub bindings: Vec<Binding>,
    pub commands: Vec<CustomCommand>,
}

impl Keymap {
    /// What a pressed key does.
    pub fn action(&self, scope: Scope, key: &Key) -> Option<Action> {
        Chord::readings(key).find_map(|chord| self.bound(scope, chord))
    }

    pub fn bindings_of(&self, action: Action) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(move |binding| binding.action == action)
    }

    fn bound(&self, scope: Scope, chord: Chord) -> Option<Action> {
        let binding = self.bindings.iter().find(|binding| (binding.scope, binding.chord) == (scope, chord));
        binding.map(|binding| binding.action)
    }

    fn unbound() -> Self {
        let prefix = Chord { code: Code::Character('b'.into()), modifiers: CTRL };
        Self { prefix, bindings: Vec::new(), commands: Vec::new() }
    }

    /// A default whose key the user has taken is left out.
    fn add_defaults<'a>(&mut self, actions: impl Iterator<Item = &'a ActionInfo>) {
        for binding in actions.flat_map(|info| expand(info.action, info.default).unwrap_or_default()) {
            let _ = self.add(binding);
        }
    }

    fn add(&mut self, binding: Binding) -> Result<(), String> {
        let Binding { scope, chord, .. } = binding;
        let reason = match self.bound(scope, chord) {
            Some(Action::Command(_)) => "already runs a custom command".into(),
            Some(other) => format!("is already bound to {}", other.info().map_or("", |info| info.name)),
            None if chord == self.prefix && scope == Scope::Prefix => "sends the prefix to the pane".into(),
            None if chord == self.prefix => "is the prefix".into(),
            None if scope == Scope::Direct && chord.types_text() => {
                format!("would catch ordinary typing (did you mean prefix+{chord}?)")
            }
            None if scope == Scope::Navigate && chord.is_fixed_in_navigate_mode() => {
                "has a fixed meaning in navigate mode".into()
            }
            None if self.bindings.len() >= MAX_BINDINGS => {
                format!("passes the limit of {MAX_BINDINGS} bindings")
            }
            None => {
                self.bindings.push(binding);
                return Ok(());
            }
        };
        Err(format!("{binding} {reason}"))
    }

    /// Returns whether the entry replaces the action's default: it does unless all of it is refused.
    fn bind(&mut self, action: Action, entry: &Entry) -> bool {
        let elements = entry.elements();
        let mut replaces = elements.is_empty();
        for element in elements {
            let Some(text) = element.parse::<String>() else { continue };
            let outcomes = match expand(action, &text) {
                Ok(bindings) => bindings.into_iter().map(|binding| self.add(binding)).collect(),
                Err(reason) => vec![Err(reason)],
            };
            replaces |= outcomes.is_empty() || outcomes.iter().any(Result::is_ok);
            if let Some(reason) = outcomes.into_iter().find_map(Result::err) {
                element
                    .complain(format_args!("invalid keybinding {}: {reason}; ignoring binding", entry.path));
            }
        }
        replaces
    }

    fn add_command(&mut self, table: &Entry) {
        let mut command = CustomCommand::default();
        command.read(table);
        let entries = table.entries();
        let has_bad_type = entries.iter().any(|entry| entry.key == "type") && command.r#type.is_none();
        if has_bad_type || command.command.trim().is_empty() {
            return table
                .complain("a keys.command needs a command, of type shell, pane or popup; ignoring it");
        }
        if let Some(key) = entries.iter().find(|entry| entry.key == "key") {
            self.bind(Action::Command(self.commands.len()), key);
        }
        self.commands.push(command);
    }
}

impl Default for Keymap {
    fn default() -> Self {
        let mut keymap = Self::unbound();
        keymap.add_defaults(ACTIONS.iter());
        keymap
    }
}

impl Setting for Keymap {
    fn read(&mut self, table: &Entry) {
        *self = Self::unbound();
        let (prefix, entries): (Vec<_>, Vec<_>) =
            table.entries().into_iter().partition(|entry| entry.key == "prefix");
        for entry in prefix {
            match entry.parse::<String>().map(|name| Chord::parse(&name)) {
                Some(Ok(chord)) => self.prefix = chord,
                Some(Err(reason)) => entry.refuse(reason),
                None => {}
            }
        }
        let mut replaced = Vec::new();
        for entry in entries {
            let name = if entry.key == "fullscreen" { "zoom" } else { entry.key };
            match (name, ACTIONS.iter().find(|info| info.name == name)) {
                (_, Some(info)) => replaced.extend(self.bind(info.action, &entry).then_some(name)),
                ("command", _) => entry.elements().iter().for_each(|command| self.add_command(command)),
                ("indexed", _) => entry.complain(
                    "[keys.indexed] is no longer read; in [keys], set switch_tab, switch_workspace or \
                     focus_agent to a range such as \"alt+1..9\"",
                ),
                _ => entry.unknown(ACTIONS.iter().map(|info| info.name).chain(["prefix", "command"])),
            }
        }
        self.add_defaults(ACTIONS.iter().filter(|info| !replaced.contains(&info.name)));
    }
}

/// The bindings that one string stands for: none, one, or nine for `1..9`.
fn expand(action: Action, text: &str) -> Result<Vec<Binding>, String> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let after_prefix = text.split_once('+').filter(|(first, _)| first.trim().eq_ignore_ascii_case("prefix"));
    let navigates = action.info().is_some_and(|info| info.name.starts_with("navigate_"));
    let (scope, name) = match (after_prefix, navigates) {
        (Some(_), true) => return Err("navigate mode takes keys without the prefix".into()),
        (Some((_, name)), false) => (Scope::Prefix, name),
        (None, true) => (Scope::Navigate, text),
        (None, false) => (Scope::Direct, text),
    };
    let bind = |name: &str, action| Ok(Binding { scope, chord: Chord::parse(name)?, action });
    if action.numbered(0).is_none() {
        return bind(name, action).map(|binding| vec![binding]);
    }
    let (modifiers, digits) = name.split_at(name.rfind('+').map_or(0, |plus| plus + 1));
    let digits = match digits.trim().as_bytes() {
        b"1..9" => 1..=9,
        &[digit @ b'1'..=b'9'] => usize::from(digit - b'0')..=usize::from(digit - b'0'),
        _ => return Err("its key must be 1..9, or one of those digits".into()),
    };
    digits
        .map(|digit| bind(&format!("{modifiers}{digit}"), action.numbered(digit - 1).unwrap_or(action)))
        .collect()
}

sections! {
    /// A `[[keys.command]]`.
    pub struct CustomCommand {
        /// As written. [`Keymap::bindings_of`] has what it came to.
        key: Option<toml::Value>,
        command: String,
        /// Read it with [`CustomCommand::kind`].
        r#type: Option<CommandType>,
        description: String,
        /// A popup's size, with its border.
        width: Extent,
        height: Extent,
    }
}

impl CustomCommand {
    pub fn kind(&self) -> CommandType {
        self.r#type.unwrap_or(CommandType::Shell)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CommandType {
    /// Detached.
    Shell,
    /// In a temporary zoomed pane.
    Pane,
    Popup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Extent {
    Cells(u16),
    Percent(u16),
}

impl Default for Extent {
    fn default() -> Self {
        Self::Percent(50)
    }
}

impl TryFrom<toml::Value> for Extent {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match (text.strip_suffix('%').map(str::parse), text.parse()) {
            (Some(Ok(percent @ 1..=100)), _) => Ok(Self::Percent(percent)),
            (_, Ok(cells @ 1..)) => Ok(Self::Cells(cells)),
            _ => Err("expected a number of cells, or a share such as \"80%\""),
        }
    }
}
