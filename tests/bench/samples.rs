//! Terminal output to measure with. `HERDR_BENCH_SEED` varies it.

use std::fmt::Write;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Log,
    Colour,
    Cjk,
    Redraw,
}

/// Lines of this kind until `enough` says so, given the bytes and the lines so far.
pub fn output(kind: Kind, enough: impl Fn(usize, usize) -> bool) -> String {
    let seed = std::env::var("HERDR_BENCH_SEED").map_or(1, |seed| seed.parse().expect("a number"));
    let mut random = fastrand::Rng::with_seed(seed);
    let vocabulary: Vec<String> =
        (0..4000).map(|_| (0..random.usize(2..10)).map(|_| random.lowercase()).collect()).collect();
    let (mut text, mut lines) = (String::new(), 0);
    while !enough(text.len(), lines) {
        if let Kind::Redraw = kind {
            _ = write!(text, "\x1b[{}H\x1b[K\x1b[38;2;{};80;200m", random.u8(1..38), random.u8(..));
        }
        for _ in 0..random.usize(2..15) {
            let word = &vocabulary[random.usize(..vocabulary.len())];
            match kind {
                Kind::Cjk => text.extend((0..3).map(|_| random.char('\u{4e00}'..'\u{9000}'))),
                Kind::Colour if random.u8(..3) == 0 => {
                    _ = write!(text, "\x1b[38;5;{}m{word}\x1b[m ", random.u8(..))
                }
                _ => _ = write!(text, "{word} "),
            }
        }
        text.push_str(if let Kind::Redraw = kind { "\x1b[m" } else { "\n" });
        lines += 1;
    }
    text
}

pub fn lines(kind: Kind, count: usize) -> String {
    output(kind, |_, lines| lines == count)
}
