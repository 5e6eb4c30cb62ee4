use std::env;
use std::path::{Path, PathBuf};

fn main() -> herdr_codegen::Result<()> {
    println!("cargo::rerun-if-changed=../proto/herdr");
    if env::var("TARGET")?.ends_with("linux-gnu") {
        // A position-independent binary relocates 40,000 pointers at each start: most of a CLI call's page faults.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder built in, there is no libgcc_s to load.
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
    herdr_codegen::write_commands(Path::new("../proto"), &PathBuf::from(env::var("OUT_DIR")?))
}
