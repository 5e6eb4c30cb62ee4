//! Seeded terminal output.

use fastrand::Rng;
use herdr_terminal::Size;

pub const CLUSTERS: &[&str] = &[
    "日本語",
    "ｶﾞ",
    "e\u{301}",
    "🇯🇵",
    "⚠\u{fe0f}",
    "👩\u{200d}👩\u{200d}👧",
    "👍🏽",
    "का",
    "\u{fffd}",
    "\u{17d8}",
];
/// Parts of clusters, which join or not according to where they land.
const FRAGMENTS: &[&str] =
    &["\u{301}", "\u{fe0f}", "\u{200d}", "🇯", "❤", "\u{600}", "\u{1100}", "\u{93e}", "\u{200b}"];

pub fn size(rng: &mut Rng) -> Size {
    Size { cols: rng.u16(2..30), rows: rng.u16(1..10) }
}

pub fn pick<T: ToString>(rng: &mut Rng, choices: &[T]) -> String {
    choices[rng.usize(..choices.len())].to_string()
}

pub fn word(rng: &mut Rng) -> String {
    (0..rng.usize(1..12)).map(|_| rng.alphanumeric()).collect()
}

pub fn style(rng: &mut Rng) -> String {
    let ground = pick(rng, &[38, 48, 58]);
    let params = match rng.usize(..8) {
        0 => format!("{ground};5;{}", rng.u8(..)),
        1 => format!("{ground};2;{};{};{}", rng.u8(..), rng.u8(..), rng.u8(..)),
        2 => format!("{ground}:2::{}:{}:{}", rng.u8(..), rng.u8(..), rng.u8(..)),
        3 => format!("4:{}", rng.u8(..6)),
        4 => pick(rng, &[1, 2, 3, 4, 7, 8, 9, 22, 23, 24, 27, 28, 29, 31, 39, 42, 49, 59, 95, 104]),
        5 => return format!("\x1b]8;;{}\x1b\\", pick(rng, &["", "", "https://example.org/a;b"])),
        _ => pick(rng, &["", "0"]),
    };
    format!("\x1b[{params}m")
}

/// What a log is made of.
pub fn plain_step(rng: &mut Rng) -> String {
    match rng.usize(..10) {
        0..4 => word(rng),
        4 => " ".repeat(rng.usize(1..4)),
        5 => pick(rng, CLUSTERS),
        6 => style(rng),
        _ => "\r\n".to_owned(),
    }
}

/// Anything that the terminal acts on.
pub fn step(rng: &mut Rng) -> String {
    let (few, other) = (rng.u8(..12), rng.u8(..32));
    match rng.usize(..20) {
        0..8 => plain_step(rng),
        8 => pick(rng, FRAGMENTS),
        9 => pick(rng, &["\r", "\n", "\x08", "\t", "\x0e", "\x0f"]),
        10 => format!("\x1b{}", pick(rng, &["7", "8", "D", "E", "H", "M", "(0", "(B", ")0", "l", "m"])),
        11..15 => {
            format!("\x1b[{few}{}", rng.choice(b"@ABCDEFGILMPSTXZbd").map(|&byte| char::from(byte)).unwrap())
        }
        15 => format!("\x1b[{}{}", few % 3, pick(rng, &["J", "K", "K"])),
        16 | 17 => format!("\x1b[{few};{other}{}", pick(rng, &["H", "H", "H", "r", "s"])),
        18 => format!(
            "\x1b[{}{}",
            pick(rng, &["4", "?6", "?7", "?69", "?1049", "?47", "?25", "?1002"]),
            pick(rng, &["h", "l", "l"])
        ),
        _ => pick(
            rng,
            &["\x1b[r", "\x1b[r", "\x1b[!p", "\x1b]2;a title\x07", "\x1b[>5u", "\x1b[<u", "\x1b[3J", "\x1bc"],
        ),
    }
}

pub fn output(rng: &mut Rng, step: fn(&mut Rng) -> String, steps: usize) -> String {
    (0..rng.usize(..=steps)).map(|_| step(rng)).collect()
}

/// `bytes`, cut at random places.
pub fn pieces<'a>(rng: &mut Rng, mut bytes: &'a [u8], longest: usize) -> Vec<&'a [u8]> {
    std::iter::from_fn(|| bytes.split_off(..rng.usize(1..=longest).min(bytes.len().max(1)))).collect()
}

/// Runs a property for each seed, and names the seed that fails. `HERDR_TEST_ROUNDS` multiplies `seeds`.
pub fn for_seeds(seeds: u64, property: impl Fn(&mut Rng)) {
    let rounds = std::env::var("HERDR_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..seeds * rounds {
        let run = std::panic::AssertUnwindSafe(|| property(&mut Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "seed {seed}");
    }
}
