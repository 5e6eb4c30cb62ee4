use std::error::Error;
use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=herdr");
    herdr_codegen::write_stubs(Path::new("."), &PathBuf::from(std::env::var("OUT_DIR")?))
}
