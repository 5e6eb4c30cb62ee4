use std::path::{Path, PathBuf};

fn main() -> herdr_codegen::Result<()> {
    println!("cargo::rerun-if-changed=../proto/herdr");
    herdr_codegen::write_commands(Path::new("../proto"), &PathBuf::from(std::env::var("OUT_DIR")?))
}
