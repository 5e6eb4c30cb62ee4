//! The release feed: a JSON file that names each channel's newest version and its binaries.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};

use herdr_sdk::config::Channel;
use herdr_sdk::proto::text::one_line;
use herdr_sdk::{Error, Result};
use semver::Version;
use serde::Deserialize;
use sha2::{Digest, Sha256};

const MAX_FEED_BYTES: u64 = 1 << 20;
const MAX_BINARY_BYTES: u64 = 1 << 30;

#[derive(Deserialize)]
struct Channels {
    stable: Option<Listed>,
    preview: Option<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    version: Version,
    /// By platform, such as `linux-x86_64`.
    binaries: HashMap<String, Binary>,
}

#[derive(Deserialize)]
struct Binary {
    /// Whole, or relative to the feed.
    url: String,
    sha256: String,
}

pub struct Release {
    pub version: Version,
    binary: Option<Binary>,
}

impl Release {
    /// The newest release on a channel. The preview channel includes the stable releases.
    pub fn newest(feed_url: &str, channel: Channel) -> Result<Self> {
        let mut text = tempfile::tempfile().map_err(failed)?;
        fetch(feed_url, &mut text, MAX_FEED_BYTES)?;
        let Channels { stable, preview } = serde_json::from_reader(io::BufReader::new(text))
            .map_err(|error| failed(format!("{feed_url} is not a release feed: {error}")))?;
        let offered = stable.into_iter().chain(preview.filter(|_| channel == Channel::Preview));
        let Listed { version, mut binaries } =
            offered
                .max_by(|one, other| one.version.cmp(&other.version))
                .ok_or_else(|| failed(format!("{feed_url} has no {} release", channel.as_str())))?;
        let mut binary = binaries.remove(&platform());
        if let Some(binary) = binary.as_mut().filter(|binary| !binary.url.contains("://")) {
            binary.url.insert_str(0, &feed_url[..feed_url.rfind('/').map_or(0, |slash| slash + 1)]);
        }
        Ok(Self { version, binary })
    }

    /// Downloads this platform's binary, and checks it against the feed.
    pub fn download(&self, file: &mut File) -> Result<()> {
        let missing = || failed(format!("release {} has no binary for {}", self.version, platform()));
        let Binary { url, sha256 } = self.binary.as_ref().ok_or_else(missing)?;
        fetch(url, file, MAX_BINARY_BYTES)?;
        let mut contents = Vec::new();
        file.read_to_end(&mut contents).map_err(failed)?;
        let found = hex::encode(Sha256::digest(contents));
        if !found.eq_ignore_ascii_case(sha256) {
            return Err(failed(format!("the SHA-256 of {url} is {found}, but the feed says {sha256}")));
        }
        Ok(())
    }
}

fn platform() -> String {
    format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH)
}

/// Whether nobody on the network can change what comes from there.
fn is_safe(url: &str) -> bool {
    let is_loopback =
        |uri: tonic::transport::Uri| matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
    url.starts_with("https://")
        || url.starts_with("file://")
        || (url.starts_with("http://") && !url.contains('@') && url.parse().is_ok_and(is_loopback))
}

/// Fills `file` through the user's own `curl`, which knows their proxies and certificates, and rewinds it.
fn fetch(url: &str, file: &mut File, max_bytes: u64) -> Result<()> {
    if !is_safe(url) {
        return Err(failed(format!("{url} must be https, a file, or http on this machine")));
    }
    let curl = Command::new("curl")
        .args(["--fail", "--silent", "--show-error", "--globoff", "--location", "--proto-redir", "=https"])
        .args(["--connect-timeout", "20", "--speed-time", "30", "--speed-limit", "100"])
        .args(["--max-filesize", &max_bytes.to_string(), "--url", url])
        .stdin(Stdio::null())
        .stdout(file.try_clone().map_err(failed)?)
        .output()
        .map_err(|error| failed(format!("cannot run curl: {error}")))?;
    if !curl.status.success() {
        return Err(failed(format!(
            "cannot download {url}: {}",
            String::from_utf8_lossy(&curl.stderr).trim()
        )));
    }
    file.rewind().map_err(failed)
}

pub fn failed(cause: impl ToString) -> Error {
    Error::failed("update_failed", one_line(&cause.to_string(), 1000))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_only_for_this_machine() {
        for url in ["https://a.invalid/f", "file:///f", "http://127.0.0.1:80/f", "http://[::1]/f"] {
            assert!(is_safe(url), "{url}");
        }
        for url in
            ["http://a.invalid/", "http://localhost.a.invalid/", "http://localhost:1@a.invalid/", "-K", ""]
        {
            assert!(!is_safe(url), "{url}");
        }
    }
}
