//! `[theme]`: a bundled palette, chosen by name, and the user's changes to it.

use herdr_proto::style::Color;
use serde::Deserialize;

use super::palettes::{BUNDLED, Bundled};
use super::read::{Entry, Setting, nearest, sections};

sections! {
    pub struct Theme {
        name: ThemeName,
        /// Follows the outer terminal's light or dark mode.
        auto_switch: bool,
        dark_name: Option<ThemeName>,
        light_name: Option<ThemeName>,
        custom: CustomColors,
    }
}

impl Theme {
    /// The theme to use. `is_light` is the outer terminal's mode, if it has told.
    pub fn chosen(&self, is_light: Option<bool>) -> ThemeName {
        match is_light.filter(|_| self.auto_switch) {
            None => self.name,
            Some(true) => self.light_name.unwrap_or(self.name.variant(true)),
            Some(false) => self.dark_name.unwrap_or(self.name.variant(false)),
        }
    }
}

/// One of the bundled themes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ThemeName(usize);

impl ThemeName {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..BUNDLED.len()).map(Self)
    }

    pub fn as_str(self) -> &'static str {
        self.bundled().names[0]
    }

    pub fn is_light(self) -> bool {
        self.bundled().is_light
    }

    /// Its colours, without the user's changes.
    pub fn palette(self) -> Palette {
        Palette::from_slots(self.bundled().colors.map(Color::from))
    }

    /// Its sibling for that mode, or itself if it has none.
    fn variant(self, is_light: bool) -> Self {
        let sibling = Self(if is_light { self.0 + 1 } else { self.0.saturating_sub(1) });
        let light = if is_light { sibling } else { self };
        let are_pair =
            self.is_light() != is_light && BUNDLED.get(light.0).is_some_and(|theme| theme.is_light);
        if are_pair { sibling } else { self }
    }

    fn bundled(self) -> &'static Bundled {
        &BUNDLED[self.0]
    }
}

impl TryFrom<String> for ThemeName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let wanted = name.trim().to_lowercase().replace([' ', '_'], "-");
        Self::all().find(|theme| theme.bundled().names.contains(&wanted.as_str())).ok_or_else(|| {
            let hint = nearest(&wanted, Self::all().map(Self::as_str))
                .map(|name| format!(" (did you mean {name}?)"));
            format!("unknown theme {name:?}{}", hint.unwrap_or_default())
        })
    }
}

macro_rules! palette {
    ($($slot:ident)*) => {
        pub(super) const SLOTS: &[&str] = &[$(stringify!($slot)),*];

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Palette {
            $(pub $slot: Color,)*
        }

        impl Palette {
            fn from_slots([$($slot),*]: [Color; SLOTS.len()]) -> Self {
                Self { $($slot),* }
            }
        }
    };
}

palette! {
    accent panel_bg sidebar_bg active_row_bg selection_bg surface0 surface1 surface_dim overlay0 overlay1
    text subtext0 mauve green yellow red blue teal peach
}

/// The slots that the user has set, in the order of [`Palette`]'s fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CustomColors([Option<ThemeColor>; SLOTS.len()]);

impl CustomColors {
    /// `accent` gives way to a custom accent.
    pub(super) fn over(&self, theme: ThemeName, accent: Option<ThemeColor>) -> Palette {
        let mut custom = self.0;
        custom[0] = custom[0].or(accent);
        let own = theme.bundled().colors;
        Palette::from_slots(std::array::from_fn(|slot| {
            custom[slot].map_or(own[slot].into(), |color| color.0)
        }))
    }
}

impl Setting for CustomColors {
    fn read(&mut self, table: &Entry) {
        for entry in table.entries() {
            match SLOTS.iter().position(|slot| *slot == entry.key) {
                Some(slot) => self.0[slot].read(&entry),
                None => entry.unknown(SLOTS.iter().copied()),
            }
        }
    }
}

/// A colour as the config spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ThemeColor(pub Color);

impl TryFrom<String> for ThemeColor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let color = parse_color(&text.trim().to_lowercase());
        color.map(Self).ok_or_else(|| format!("{text:?} is not #rgb, #rrggbb, rgb(r,g,b) or a colour's name"))
    }
}

fn parse_color(text: &str) -> Option<Color> {
    if let Some(digits) = text.strip_prefix('#') {
        let digits: Vec<u8> =
            digits.chars().map(|c| c.to_digit(16).map(|digit| digit as u8)).collect::<Option<_>>()?;
        return match digits[..] {
            [r, g, b] => Some(Color::Rgb(r * 17, g * 17, b * 17)),
            [r1, r0, g1, g0, b1, b0] => Some(Color::Rgb(r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0)),
            _ => None,
        };
    }
    if let Some(parts) = text.strip_circumfix("rgb(", ')') {
        let parts: Vec<u8> = parts.split(',').map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
        return <[u8; 3]>::try_from(parts).ok().map(|[r, g, b]| Color::Rgb(r, g, b));
    }
    Some(Color::Indexed(match text {
        "reset" | "default" | "none" | "transparent" => return Some(Color::Default),
        "black" => 0,
        "red" => 1,
        "green" => 2,
        "yellow" => 3,
        "blue" => 4,
        "magenta" | "purple" => 5,
        "cyan" => 6,
        "gray" | "grey" => 7,
        "darkgray" | "darkgrey" => 8,
        "lightred" => 9,
        "lightgreen" => 10,
        "lightyellow" => 11,
        "lightblue" => 12,
        "lightmagenta" => 13,
        "lightcyan" => 14,
        "white" => 15,
        _ => return None,
    }))
}
