//! The `herdr` binary.

use herdr_sdk::Session;

fn main() -> anyhow::Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let name = args.iter().skip_while(|arg| *arg != "--session").nth(1);
    let session = Session::resolve(name.map(String::as_str))?;
    anyhow::ensure!(args.iter().any(|arg| arg == "server"), "usage: herdr [--session NAME] server");
    if args.iter().any(|arg| arg == "--serve") {
        return Ok(herdr_server::run(&session)?);
    }
    let exe = std::env::current_exe()?.to_string_lossy().into_owned();
    let server_argv = [vec![exe], args, vec!["--serve".to_owned()]].concat();
    Ok(herdr_keeper::run(herdr_keeper::KeeperOptions { dir: session.dir, socket: session.socket, server_argv })?)
}
