//! Feeds the same bytes to our terminal and to alacritty's, and compares text, styles and cursor.

use std::path::Path;

use alacritty_terminal::event::VoidListener;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::term::test::TermSize;
use alacritty_terminal::term::{Config, Term, TermMode};
use alacritty_terminal::vte::ansi::{self, Processor};
use fastrand::Rng;
use herdr_proto::style::Color;
use herdr_proto::v1::{self as pb, Underline};
use herdr_terminal::{Size, Terminal};

use crate::random::{self, pick};
use crate::{all_rows, cells, terminal};

struct Pair {
    ours: Terminal,
    theirs: Term<VoidListener>,
    parser: Processor,
}

impl Pair {
    fn new(Size { cols, rows }: Size) -> Self {
        let theirs = Term::new(Config::default(), &TermSize::new(cols.into(), rows.into()), VoidListener);
        Self { ours: terminal(cols, rows, ""), theirs, parser: Processor::new() }
    }

    fn feed(&mut self, rng: &mut Rng, text: &str, longest_piece: usize) {
        random::pieces(rng, text.as_bytes(), longest_piece)
            .into_iter()
            .for_each(|piece| self.ours.feed(piece));
        self.parser.advance(&mut self.theirs, text.as_bytes());
    }

    fn screen_difference(&mut self) -> Option<String> {
        let (cursor, point) = (self.ours.cursor(), self.theirs.grid().cursor.point);
        let ours = (cursor.row, cursor.col, cursor.visible);
        let theirs =
            (point.line.0 as u32, point.column.0 as u32, self.theirs.mode().contains(TermMode::SHOW_CURSOR));
        if ours != theirs {
            return Some(format!("cursor: ours {ours:?}, theirs {theirs:?}"));
        }
        let rows = self.ours.screen_rows();
        self.difference(&rows, 0)
    }

    fn history_difference(&mut self) -> Option<String> {
        let (rows, theirs) = (all_rows(&mut self.ours), self.theirs.grid().total_lines());
        if rows.len() != theirs {
            return Some(format!("rows: ours {}, theirs {theirs}", rows.len()));
        }
        self.difference(&rows, -(self.theirs.grid().history_size() as i32))
    }

    fn difference(&self, rows: &[pb::Row], first_line: i32) -> Option<String> {
        rows.iter().zip(first_line..).find_map(|(row, line)| {
            let (mut ours, theirs) = (cells(row), self.their_cells(line));
            // Accepted: alacritty does not keep blinking.
            ours.iter_mut().for_each(|(_, style)| {
                *style = style.take().and_then(|it| plain_as_none(pb::Style { blink: false, ..it }))
            });
            let at = (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at))?;
            Some(format!("row {line}, cluster {at}: ours {:?}, theirs {:?}", ours.get(at), theirs.get(at)))
        })
    }

    fn their_cells(&self, line: i32) -> Vec<(String, Option<pb::Style>)> {
        let row = (0..self.theirs.columns()).map(|col| &self.theirs.grid()[Line(line)][Column(col)]);
        let runs = row.filter(|cell| !cell.flags.contains(Flags::WIDE_CHAR_SPACER)).map(|cell| {
            // alacritty marks where a tab began, and draws the mark as a blank.
            let base = if cell.c == '\t' { ' ' } else { cell.c };
            let text = [base].iter().chain(cell.zerowidth().unwrap_or_default()).collect();
            // Accepted: the cell that a wide character wrapped away from takes its style there, and none here.
            let style = their_style(cell).filter(|_| !cell.flags.contains(Flags::LEADING_WIDE_CHAR_SPACER));
            pb::Run { text, style }
        });
        cells(&pb::Row { runs: runs.collect(), ..Default::default() })
    }
}

fn their_style(cell: &Cell) -> Option<pb::Style> {
    let color = |color| match color {
        ansi::Color::Named(named) if (named as usize) < 16 => Color::Indexed(named as u8),
        ansi::Color::Named(_) => Color::Default,
        ansi::Color::Indexed(index) => Color::Indexed(index),
        ansi::Color::Spec(rgb) => Color::Rgb(rgb.r, rgb.g, rgb.b),
    };
    let has = |flag| cell.flags.contains(flag);
    let underlines = [
        (Flags::UNDERLINE, Underline::Single),
        (Flags::DOUBLE_UNDERLINE, Underline::Double),
        (Flags::UNDERCURL, Underline::Curly),
        (Flags::DOTTED_UNDERLINE, Underline::Dotted),
        (Flags::DASHED_UNDERLINE, Underline::Dashed),
    ];
    plain_as_none(pb::Style {
        foreground: color(cell.fg).into(),
        background: color(cell.bg).into(),
        underline_color: cell.underline_color().map_or_default(color).into(),
        underline: underlines.iter().find(|(flag, _)| has(*flag)).map_or(0, |&(_, shape)| shape.into()),
        bold: has(Flags::BOLD),
        dim: has(Flags::DIM),
        italic: has(Flags::ITALIC),
        blink: false,
        inverse: has(Flags::INVERSE),
        hidden: has(Flags::HIDDEN),
        strikethrough: has(Flags::STRIKEOUT),
        link: cell.hyperlink().map_or_default(|link| link.uri().to_owned()),
    })
}

fn plain_as_none(style: pb::Style) -> Option<pb::Style> {
    (style != pb::Style::default()).then_some(style)
}

fn replay_all(directory: &Path) -> usize {
    let paths = directory.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { replay_all(&path) } else { usize::from(replay(&path)) }).sum()
}

fn replay(path: &Path) -> bool {
    if path.extension().is_none_or(|extension| extension != "cast") {
        return false;
    }
    let cast = std::fs::read_to_string(path).unwrap();
    let mut lines = cast.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let header = lines.next().unwrap();
    let cells = |key: &str| header[key].as_u64().unwrap() as u16;
    let (mut pair, mut rng) =
        (Pair::new(Size { cols: cells("width"), rows: cells("height") }), Rng::with_seed(1));
    let (mut cleared, mut compared_at) = (false, -1.0);
    for event in lines.filter(|event| event[1] == "o") {
        // Accepted: the emoji selector makes a cluster two cells wide here, as the programs expect,
        // and changes nothing in alacritty. A zero-width space, which joins no cluster, is dropped here.
        let output = event[2].as_str().unwrap().replace(['\u{fe0f}', '\u{200b}'], "");
        pair.feed(&mut rng, &output, 200);
        cleared |= output.contains("\x1b[2J") || output.contains("\x1b[1;1H\x1b[J");
        let at = event[0].as_f64().unwrap();
        if !pair.ours.mid_update() && at > compared_at + 0.25 {
            compared_at = at;
            assert_eq!(pair.screen_difference(), None, "{} at {at} s", path.display());
        }
    }
    pair.feed(&mut rng, "\x1b[?2026l", 8);
    assert_eq!(pair.screen_difference(), None, "{}", path.display());
    // Accepted: `CSI 2 J` moves the screen into alacritty's history. Here it adds nothing, so that a
    // program which clears and prints everything again leaves one copy.
    if !cleared {
        assert_eq!(pair.history_difference(), None, "{}", path.display());
    }
    true
}

#[test]
fn agents_look_the_same() {
    assert_eq!(replay_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/recordings")), 13);
}

#[test]
fn editors_pagers_and_shells_look_the_same() {
    assert_eq!(replay_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings")), 6);
}

/// Output on which the two should agree. Where alacritty departs from xterm, the step says how.
fn narrow_step(rng: &mut Rng, Size { cols, rows }: Size) -> String {
    let (few, row, col) = (rng.u16(..6), rng.u16(..=rows + 1), rng.u16(..=cols + 1));
    match rng.usize(..24) {
        0..6 => random::word(rng),
        6 => pick(rng, &["é", "e\u{301}", "─│", " "]),
        7 | 8 => random::style(rng),
        9..12 => pick(rng, &["\r\n", "\r\n", "\r", "\n", "\x08", "\x1bD", "\x1bE", "\x1bM"]),
        // Accepted: in the last column, alacritty's tab wraps to the next row.
        12 => format!("\x1b[{col}G{}", pick(rng, &["\t", "\x1b[2I", "\x1bH", "\x1b[g", "\x1b[C"])),
        // Accepted: alacritty's CUU and CUD do not stop at the margins.
        13 => format!("\x1b[r\x1b[{row};{col}H\x1b[{few}{}", pick(rng, &["A", "B", "E", "F"])),
        14 | 15 => format!("\x1b[{few}{}", pick(rng, &["@", "C", "D", "G", "L", "M", "S", "T", "X", "d"])),
        // Accepted: alacritty's DCH, given more cells than are left, also erases before the cursor.
        16 => format!("\x1b[{}G\x1b[{}P", col.clamp(1, cols - 1), few.min(cols - col.clamp(1, cols - 1))),
        // Accepted: on the second row, alacritty's `CSI 1 J` leaves the first.
        17 => pick(rng, &["\x1b[J", "\x1b[2J", "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[3;4H\x1b[1J"]),
        18 | 19 => format!("\x1b[{row};{col}H"),
        20 => format!("\x1b[{};{}r", row.clamp(1, rows - 1), rng.u16(row.clamp(1, rows - 1) + 1..=rows)),
        21 => format!("\x1b[{}{}", pick(rng, &["4", "?7", "?25"]), pick(rng, &["h", "l"])),
        22 => format!("\x1b(0lqkxmj\x1b(Bx\x1b[{few}b"),
        _ => pick(rng, &["\x1b7", "\x1b8", "\x1b[?1049h", "\x1b[?1049l"]),
    }
}

/// Wide characters are only added and erased by the row. Accepted: alacritty can leave half of one.
fn wide_step(rng: &mut Rng, _: Size) -> String {
    match rng.usize(..8) {
        0..3 => pick(rng, &["日", "本語", "한글", "😀", "語\u{301}"]),
        3 | 4 => random::word(rng),
        5 => random::style(rng),
        _ => pick(rng, &["\r\n", "\r\n", "\r\x1b[K"]),
    }
}

fn compare_random(step: fn(&mut Rng, Size) -> String, with_history: bool) {
    random::for_seeds(150, |rng| {
        let size = Size { cols: rng.u16(6..24), rows: rng.u16(3..9) };
        let differs = |steps: &[String]| {
            let (mut pair, mut rng) = (Pair::new(size), Rng::with_seed(steps.len() as u64));
            let on_screen = steps.chunks(5).find_map(|steps| {
                pair.feed(&mut rng, &steps.concat(), 9);
                pair.screen_difference()
            });
            on_screen.or_else(|| with_history.then(|| pair.history_difference())?)
        };
        let mut steps: Vec<String> = (0..100).map(|_| step(rng, size)).collect();
        if differs(&steps).is_some() {
            while let Some(fewer) = (0..steps.len())
                .map(|index| [&steps[..index], &steps[index + 1..]].concat())
                .find(|fewer| differs(fewer).is_some())
            {
                steps = fewer;
            }
        }
        assert_eq!(differs(&steps), None, "{size:?} {steps:?}");
    });
}

#[test]
fn random_sequences_look_the_same() {
    compare_random(narrow_step, false);
}

#[test]
fn random_wide_text_looks_the_same_in_history_too() {
    compare_random(wide_step, true);
}
