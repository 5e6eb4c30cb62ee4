//! A model server for real agents, in the Anthropic, Responses, Chat and Gemini wire formats.
//!
//! The last keyword in the user's text picks the reply:
//!
//! | Keyword | Reply |
//! |---|---|
//! | none | [`QUICK_REPLY`], at once |
//! | `mock-slow`, `mock-slow-N` | [`SLOW_REPLY`], over 3 or N seconds |
//! | `mock-silent-N` | [`QUICK_REPLY`], after N seconds of nothing |
//! | `mock-long` | 200 lines |
//! | `mock-quote` | the text given to [`MockModel::set_quote`] |
//! | `mock-tool` | a call of the shell tool with [`COMMAND`], which needs approval; then [`TOOL_REPLY`] |
//! | `mock-held` | the same, but not before [`MockModel::release`] |
//! | `mock-write PATH` | a call of the tool that writes a file, at that absolute path |
//! | `mock-question` | a call of the tool that asks the user [`QUESTION`] |
//! | `mock-error`, `mock-error-N` | HTTP status 400 or N |
//! | `mock-flaky` | HTTP status 500 to the session's first two requests, then [`QUICK_REPLY`] |

mod request;
mod script;
mod wire;

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

pub use request::ModelRequest;
pub use script::{COMMAND, QUESTION, QUICK_REPLY, SLOW_REPLY, TOOL_REPLY};
use script::{Content, Reply};

/// Serves on a loopback port until the process ends.
pub struct MockModel {
    url: String,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    requests: Mutex<Vec<ModelRequest>>,
    quote: Mutex<String>,
    released: Mutex<bool>,
    release: Condvar,
}

impl MockModel {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free loopback port");
        let url = format!("http://{}", listener.local_addr().expect("a bound port"));
        let shared = Arc::<Shared>::default();
        let model = Self { url, shared: shared.clone() };
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || shared.serve(connection));
            }
        });
        model
    }

    /// `http://127.0.0.1:<port>`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The requests of the conversation so far, oldest first. Side requests, as for a title, are left out.
    pub fn requests(&self) -> Vec<ModelRequest> {
        self.shared.requests.lock().clone()
    }

    pub fn set_quote(&self, text: &str) {
        text.clone_into(&mut self.shared.quote.lock());
    }

    /// Lets every `mock-held` reply go, now and later.
    pub fn release(&self) {
        *self.shared.released.lock() = true;
        self.shared.release.notify_all();
    }
}

impl Shared {
    fn serve(&self, mut connection: TcpStream) -> io::Result<()> {
        connection.set_nodelay(true)?;
        let request = ModelRequest::read(&mut connection)?;
        let reply = Reply::to(&request, self.requests.lock().len(), &self.quote.lock());
        let index = request.is_conversation().then(|| {
            let mut requests = self.requests.lock();
            requests.push(request.clone());
            requests.len() - 1
        });
        if reply.held {
            self.release.wait_while(&mut self.released.lock(), |released| !*released);
        }
        let sent = send(&mut connection, &request, &reply);
        if let Some(index) = index {
            self.requests.lock()[index].answered = Some(sent.is_ok());
        }
        sent
    }
}

fn send(connection: &mut TcpStream, request: &ModelRequest, reply: &Reply) -> io::Result<()> {
    let head = |status: u16, content_type: &str| {
        format!("HTTP/1.1 {status} Mock\r\nContent-Type: {content_type}\r\nConnection: close\r\n\r\n")
    };
    let Some(format) = request.format() else {
        return write!(connection, "{}{{}}", head(404, "application/json"));
    };
    if let Content::Error(status) = reply.content {
        return write!(connection, "{}{}", head(status, "application/json"), wire::error(status));
    }
    if !request.wants_stream() {
        return write!(connection, "{}{}", head(200, "application/json"), format.whole(script::TITLE));
    }
    connection.write_all(head(200, "text/event-stream").as_bytes())?;
    thread::sleep(reply.silence);
    let events = format.events(&reply.content);
    let pause = reply.duration / u32::try_from(events.len()).unwrap_or(u32::MAX);
    for event in events {
        thread::sleep(pause.max(Duration::from_millis(1)));
        connection.write_all(event.as_bytes())?;
    }
    Ok(())
}
