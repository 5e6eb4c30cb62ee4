//! Files of JSON lines, read from the end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use super::Exchange;

/// A long conversation is read only as far back as its last prompt, in these steps.
const WINDOWS: [u64; 3] = [256 << 10, 4 << 20, 64 << 20];

pub fn last_exchange(path: &Path, read: fn(&[Value]) -> Exchange) -> io::Result<Exchange> {
    let mut exchange = Exchange::default();
    for window in WINDOWS {
        let (bytes, whole) = tail(path, window)?;
        // Gemini's older files are one document. Cut and half-written lines do not parse.
        let records: Vec<Value> = match serde_json::from_slice(&bytes) {
            Ok(document) => vec![document],
            Err(_) => bytes
                .split(|&byte| byte == b'\n')
                .filter_map(|line| serde_json::from_slice(line).ok())
                .collect(),
        };
        exchange = read(&records);
        if whole || exchange.prompt.is_some() {
            break;
        }
    }
    Ok(exchange)
}

pub fn first_record(path: &Path) -> Option<Value> {
    let mut line = String::new();
    BufReader::new(open(path).ok()?.take(WINDOWS[1])).read_line(&mut line).ok()?;
    serde_json::from_str(&line).ok()
}

/// Opening a pipe or a device that a hook named could block for ever.
fn open(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() { File::open(path) } else { Err(io::ErrorKind::InvalidInput.into()) }
}

/// The last `window` bytes, and whether they are all there is.
fn tail(path: &Path, window: u64) -> io::Result<(Vec<u8>, bool)> {
    let (mut file, mut bytes) = (open(path)?, Vec::new());
    if path.extension().is_some_and(|extension| extension == "zst") {
        let length = io::copy(&mut zstd::Decoder::new(&file)?, &mut io::sink())?;
        file.rewind()?;
        let mut decoder = zstd::Decoder::new(file)?;
        io::copy(&mut decoder.by_ref().take(length.saturating_sub(window)), &mut io::sink())?;
        decoder.read_to_end(&mut bytes)?;
        return Ok((bytes, length <= window));
    }
    let start = file.metadata()?.len().saturating_sub(window);
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut bytes)?;
    Ok((bytes, start == 0))
}
