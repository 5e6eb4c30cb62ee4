//! `pane exec`: a program in a pane of its own, followed to its end.

use std::mem::DropGuard;
use std::sync::Arc;
use std::time::Duration;

use herdr_proto::v1::exec_pane_response::Kind;
use herdr_proto::{Error, Result};
use tokio_stream::{Stream, StreamExt};

use super::create::{self, NewPane};
use super::exit;
use crate::hub::Hub;
use crate::mux::{Axis, Beside, TerminalId, find, records};

pub async fn exec(
    hub: Arc<Hub>,
    target: TerminalId,
    new: NewPane,
    timeout: Option<Duration>,
) -> Result<impl Stream<Item = Result<Kind>>> {
    let size = hub.read(|mux| find::still(&mux.tree, target)?.process().map(|process| process.size))?;
    // A cell is about twice as tall as it is wide, and narrow panes hurt more than short ones.
    let axis = if u32::from(size.cols) >= 4 * u32::from(size.rows) { Axis::Right } else { Axis::Down };
    let keep = new.keep_open;
    let (terminal, pane, process, output) =
        create::split(&hub, Beside { target, axis, ratio: 0.5 }, new, |mux, terminal| {
            let process = mux.tree[terminal].process()?.clone();
            let output = process.pty.whole_output();
            Ok::<_, Error>((terminal, records::pane(&mux.tree, terminal), process, output))
        })
        .await??;

    // A caller that goes away, as on ctrl+c, takes its command along.
    let abandoned = DropGuard::new(hub.clone(), move |hub| {
        if !keep && !hub.stopping.is_cancelled() {
            hub.change(|mux| mux.tree.close_panes(&[terminal]));
        }
    });
    let mut deadline = Box::pin(tokio::time::sleep(timeout.unwrap_or(Duration::MAX)));
    let mut output = Box::pin(output);
    Ok(async_stream::try_stream! {
        let _abandoned = abandoned;
        yield Kind::Started(pane);
        loop {
            let next = async {
                match output.next().await {
                    Some(bytes) => Ok(Kind::Output(bytes)),
                    None => exit::dealt_with(&hub, terminal, &process).await.map(Kind::ExitCode).ok_or_else(|| {
                        Error::failed("pane_closed", "the pane closed before the command's exit code was known")
                    }),
                }
            };
            let step = hub.unless_stopping(async {
                tokio::select! {
                    biased;
                    () = &mut deadline, if timeout.is_some() => {
                        hub.change(|mux| mux.tree.close_panes(&[terminal]));
                        Err(Error::timeout("the command did not end in time, and its pane was closed"))
                    }
                    step = next => step,
                }
            });
            let step = step.await??;
            let last = matches!(step, Kind::ExitCode(_));
            yield step;
            if last {
                break;
            }
        }
    })
}
