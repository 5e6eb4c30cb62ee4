//! Build-time generators that read `herdr.proto`. Nothing here ships in the binary.

use std::error::Error;
use std::path::Path;

/// Writes the messages and stubs, and the descriptors that reflection serves.
pub fn write_stubs(proto_root: &Path, out_dir: &Path) -> Result<(), Box<dyn Error>> {
    let mut compiler = protox::Compiler::new([proto_root])?;
    compiler.include_source_info(true).include_imports(true).open_file("herdr/v1/herdr.proto")?;
    std::fs::write(out_dir.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure()
        .out_dir(out_dir)
        .btree_map(".")
        .generate_default_stubs(true)
        .compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
