//! Cuts a program's output into text, controls and escape sequences.
//!
//! It follows DEC's state machine, as vte does. Unlike vte, it hands over text in whole runs,
//! bounds its buffers, and can write out a half-read sequence for another process to finish.

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;

const MAX_PARAMS: usize = 32;
/// The longest OSC 52: 3 MiB of text in base64.
const MAX_CLIPBOARD_BYTES: usize = 4 << 20;
/// The longest of any other control string.
const MAX_STRING_BYTES: usize = 8 << 10;

pub enum Token<'a> {
    /// Printable ASCII.
    Ascii(&'a str),
    /// Anything else without C0 controls or DEL.
    Text(&'a str),
    Control(u8),
    Escape {
        intermediate: u8,
        action: u8,
    },
    Csi(&'a Csi),
    /// The body of an OSC, and the terminator for an answer to reuse.
    Osc(&'a [u8], &'static str),
    Dcs(&'a [u8]),
}

/// Bytes that are being parsed.
pub struct Input<'a> {
    rest: &'a [u8],
    /// A stretch of them that is known to be UTF-8. Checking all at once is far quicker than by the line.
    checked: &'a str,
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, checked: "" }
    }
}

/// A control sequence. A byte that it lacks is 0.
#[derive(Default)]
pub struct Csi {
    pub marker: u8,
    pub params: Params,
    pub intermediate: u8,
    pub action: u8,
}

/// Numeric parameters. There is always one, and an omitted one is 0.
#[derive(Default)]
pub struct Params {
    values: [u16; MAX_PARAMS],
    last: usize,
    /// Bit n is set if a colon came before value n.
    colons: u64,
}

impl Params {
    pub fn parse(text: &str) -> Self {
        let mut params = Self::default();
        params.read(&mut text.as_bytes());
        params
    }

    /// Takes digits and separators from the front of `input`, for as long as there is room.
    #[inline]
    fn read(&mut self, input: &mut &[u8]) {
        let mut value = u32::from(self.values[self.last]);
        while let [byte, rest @ ..] = *input {
            match byte {
                b'0'..=b'9' => value = (value * 10 + u32::from(byte - b'0')).min(u16::MAX.into()),
                b';' | b':' if self.last + 1 < MAX_PARAMS => {
                    self.values[self.last] = std::mem::take(&mut value) as u16;
                    self.last += 1;
                    self.colons |= u64::from(*byte == b':') << self.last;
                }
                _ => break,
            }
            *input = rest;
        }
        self.values[self.last] = value as u16;
    }

    #[inline]
    pub fn all(&self) -> &[u16] {
        &self.values[..=self.last]
    }

    pub fn get(&self, index: usize) -> u16 {
        self.all().get(index).copied().unwrap_or(0)
    }

    /// A count or a position, for which 0 means 1.
    pub fn count(&self, index: usize) -> usize {
        self.get(index).max(1).into()
    }

    /// The values that colons tie to the one at `index`.
    #[inline]
    pub fn tied_to(&self, index: usize) -> &[u16] {
        let count = (self.colons >> (index + 1)).trailing_ones() as usize;
        &self.values[index + 1..index + 1 + count]
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Ground,
    Utf8,
    Escape,
    CsiStart,
    Csi,
    /// Inside a malformed control sequence.
    CsiIgnored,
    String,
    /// After an ESC that may end the string.
    StringEnd,
}

#[derive(Default)]
pub struct Parser {
    state: State,
    csi: Csi,
    /// The byte that began the control string, such as `]`.
    introducer: u8,
    too_long: bool,
    /// The control string so far, or the first bytes of a character.
    buffer: Vec<u8>,
}

impl Parser {
    /// Takes the next token from the front of `input`. `None` means that all of it is used up.
    #[inline(always)]
    pub fn next<'a, 'input: 'a>(&'a mut self, input: &mut Input<'input>) -> Option<Token<'a>> {
        let Input { rest: input, checked } = input;
        loop {
            let &byte = input.first()?;
            // Most output is text and CSI, and plain branches are predicted better than the table below.
            if self.state == State::Ground {
                if (0x20..0x7f).contains(&byte) {
                    let text = input.split_off(..ascii_run(input))?;
                    // SAFETY: `ascii_run` counts only bytes below 0x7f.
                    return Some(Token::Ascii(unsafe { str::from_utf8_unchecked(text) }));
                } else if let Some(rest) = input.strip_prefix(b"\x1b[") {
                    (self.state, *input) = (State::CsiStart, rest);
                    if !input.is_empty() && self.continue_csi(input) {
                        return Some(Token::Csi(&self.csi));
                    }
                } else if byte < 0x80 {
                    *input = &input[1..];
                    if self.control(byte) {
                        return Some(Token::Control(byte));
                    }
                } else if let Some(text) = valid_text(input, checked) {
                    *input = &input[text.len()..];
                    return Some(Token::Text(text));
                } else {
                    self.begin(State::Utf8);
                }
                continue;
            }
            match self.state {
                State::Utf8 => {
                    if self.continue_character(input) {
                        return Some(Token::Text(str::from_utf8(&self.buffer).unwrap_or("\u{fffd}")));
                    }
                }
                State::String => {
                    if self.continue_string(input) {
                        return Some(Token::Osc(&self.buffer, "\x07"));
                    }
                }
                State::StringEnd if byte == b'\\' => {
                    *input = &input[1..];
                    self.state = State::Ground;
                    match (self.introducer, self.too_long) {
                        (b']', false) => return Some(Token::Osc(&self.buffer, "\x1b\\")),
                        (b'P', false) => return Some(Token::Dcs(&self.buffer)),
                        _ => {}
                    }
                }
                State::StringEnd => _ = self.control(ESC),
                _ if !(0x20..0x7f).contains(&byte) => {
                    *input = &input[1..];
                    if self.control(byte) {
                        return Some(Token::Control(byte));
                    }
                }
                State::Escape => {
                    *input = &input[1..];
                    if self.continue_escape(byte) {
                        return Some(Token::Escape { intermediate: self.csi.intermediate, action: byte });
                    }
                }
                _ => {
                    if self.continue_csi(input) {
                        return Some(Token::Csi(&self.csi));
                    }
                }
            }
        }
    }

    /// Bytes that bring a new parser to this one's state.
    pub fn unfinished(&self) -> Vec<u8> {
        let Csi { marker, params, intermediate, .. } = &self.csi;
        let mut bytes = match self.state {
            State::Ground => return Vec::new(),
            State::Utf8 => return self.buffer.clone(),
            State::Escape => vec![ESC, *intermediate],
            State::CsiStart => b"\x1b[".to_vec(),
            State::CsiIgnored => b"\x1b[<<".to_vec(),
            State::Csi => {
                let mut bytes = vec![ESC, b'[', *marker];
                for (index, value) in params.all().iter().enumerate() {
                    bytes.extend((index > 0).then_some(b";:"[(params.colons >> index & 1) as usize]));
                    bytes.extend(value.to_string().bytes());
                }
                bytes.push(*intermediate);
                bytes
            }
            // A privacy message is skipped, as this string would have been.
            State::String | State::StringEnd if self.too_long => b"\x1b^".to_vec(),
            State::String | State::StringEnd => [&[ESC, self.introducer], &self.buffer[..]].concat(),
        };
        bytes.retain(|&byte| byte != 0);
        bytes.extend((self.state == State::StringEnd).then_some(ESC));
        bytes
    }

    /// Gives back the memory of a long string that has ended.
    pub fn shrink(&mut self) {
        if self.state == State::Ground {
            self.buffer = Vec::new();
        }
    }

    fn begin(&mut self, state: State) {
        self.state = state;
        self.too_long = false;
        self.buffer.clear();
    }

    /// Acts on a byte that is no part of a sequence. Returns whether the emulator must, too.
    #[inline]
    fn control(&mut self, byte: u8) -> bool {
        match byte {
            ESC => (self.state, self.csi.intermediate) = (State::Escape, 0),
            CAN | SUB => self.state = State::Ground,
            _ => return byte < 0x20,
        }
        false
    }

    // Each `continue_` function returns whether a token is complete.

    fn continue_character(&mut self, input: &mut &[u8]) -> bool {
        self.buffer.push(input[0]);
        let error = str::from_utf8(&self.buffer).err().map(|error| error.error_len());
        // A byte that breaks a character begins whatever comes next.
        if !matches!(error, Some(Some(_))) || self.buffer.len() == 1 {
            *input = &input[1..];
        }
        if error != Some(None) {
            self.state = State::Ground;
        }
        self.state == State::Ground
    }

    fn continue_escape(&mut self, byte: u8) -> bool {
        match (self.csi.intermediate, byte) {
            (0, 0x20..0x30) => self.csi.intermediate = byte,
            // No sequence that we know has two intermediates, or this one.
            (_, 0x20..0x30) => self.csi.intermediate = b'/',
            (0, b'[') => self.state = State::CsiStart,
            (0, b']' | b'P' | b'X' | b'^' | b'_') => {
                self.introducer = byte;
                self.begin(State::String);
            }
            _ => self.state = State::Ground,
        }
        self.state == State::Ground
    }

    #[inline(always)]
    fn continue_csi(&mut self, input: &mut &[u8]) -> bool {
        let csi = &mut self.csi;
        if self.state == State::CsiStart {
            self.state = State::Csi;
            (csi.marker, csi.intermediate) = (0, 0);
            (csi.params.values[0], csi.params.last, csi.params.colons) = (0, 0, 0);
            if let [marker @ b'<'..=b'?', rest @ ..] = *input {
                (csi.marker, *input) = (*marker, rest);
            }
        }
        if csi.intermediate == 0 {
            csi.params.read(input);
        }
        let [byte @ 0x20..0x7f, rest @ ..] = *input else { return false };
        *input = rest;
        match byte {
            0x40.. => {
                csi.action = *byte;
                return std::mem::take(&mut self.state) == State::Csi;
            }
            // Programs ask for modifyOtherKeys with `CSI > 4 ; ? m`, so a late `?` is kept.
            0x20..0x30 | b'?' if csi.intermediate == 0 => csi.intermediate = *byte,
            _ => self.state = State::CsiIgnored,
        }
        false
    }

    fn continue_string(&mut self, input: &mut &[u8]) -> bool {
        let (text, rest) = input.split_at(text_run(input));
        if !self.too_long {
            self.buffer.extend_from_slice(text);
        }
        let osc = self.introducer == b']';
        let clipboard = osc && self.buffer.starts_with(b"52;");
        if self.buffer.len() > if clipboard { MAX_CLIPBOARD_BYTES } else { MAX_STRING_BYTES } {
            (self.too_long, self.buffer) = (true, Vec::new());
        }
        *input = rest.get(1..).unwrap_or_default();
        match rest.first() {
            Some(&ESC) => self.state = State::StringEnd,
            Some(&(CAN | SUB)) => self.state = State::Ground,
            Some(&BEL) if osc => {
                self.state = State::Ground;
                return !self.too_long;
            }
            // A string that was never closed must not swallow the pane. Only base64 comes in lines.
            Some(b'\r' | b'\n') if !clipboard => (self.state, *input) = (State::Ground, rest),
            _ => {}
        }
        false
    }
}

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// The length of the printable ASCII at the start of `bytes`.
#[inline]
fn ascii_run(bytes: &[u8]) -> usize {
    run_length(bytes, |word| word.wrapping_sub(ONES * 0x20) | word.wrapping_add(ONES) | word)
}

/// The length of `bytes` up to its first C0 control or DEL.
#[inline]
fn text_run(bytes: &[u8]) -> usize {
    run_length(bytes, |word| {
        (word.wrapping_sub(ONES * 0x20) | (word ^ (ONES * 0x7f)).wrapping_sub(ONES)) & !word
    })
}

/// Scans eight bytes at a time for the first whose top bit `stops` sets.
#[inline(always)]
fn run_length(bytes: &[u8], stops: impl Fn(u64) -> u64) -> usize {
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let found = stops(u64::from_le_bytes(*word)) & (ONES * 0x80);
        if found != 0 {
            return index * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().take_while(|&&byte| stops(byte.into()) & 0x80 == 0).count()
}

/// The whole characters at the start of `bytes`, up to a control. `checked` is as in [`Input`].
fn valid_text<'a>(bytes: &'a [u8], checked: &mut &'a str) -> Option<&'a str> {
    let offset = bytes.as_ptr().addr().wrapping_sub(checked.as_ptr().addr());
    *checked = checked.get(offset..).filter(|rest| !rest.is_empty()).unwrap_or_else(|| {
        simdutf8::compat::from_utf8(bytes).unwrap_or_else(|error| {
            simdutf8::basic::from_utf8(&bytes[..error.valid_up_to()]).unwrap_or_default()
        })
    });
    Some(&checked[..text_run(checked.as_bytes())]).filter(|text| !text.is_empty())
}
