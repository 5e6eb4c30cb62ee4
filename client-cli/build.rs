use std::env;
use std::path::{Path, PathBuf};

fn main() -> herdr_codegen::Result<()> {
    println!("cargo::rerun-if-changed=../proto/herdr");
    // A position-independent binary relocates 40,000 pointers at each start: most of a CLI call's page faults.
    if env::var("TARGET")?.ends_with("linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    herdr_codegen::write_commands(Path::new("../proto"), &PathBuf::from(env::var("OUT_DIR")?))
}
