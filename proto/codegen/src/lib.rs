//! Build-time generators that read `herdr.proto`. Nothing here ships in the binary.
//!
//! They write static tables. What is done with those is left to `herdr-proto` and the CLI.

mod commands;
mod options;
mod schema;

use std::fs;
use std::path::Path;

use proc_macro2::TokenStream;
use protox::Compiler;
use quote::quote;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Writes the messages and stubs, their schema tables, and the descriptors that reflection serves.
pub fn write_stubs(proto_root: &Path, out_dir: &Path) -> Result<()> {
    let compiler = compile(proto_root)?;
    fs::write(out_dir.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    write(&out_dir.join("schema.rs"), schema::tables(&compiler.descriptor_pool())?)?;
    let mut files = compiler.file_descriptor_set();
    files.file.retain(|file| file.package() == "herdr.v1" && file.name() != "herdr/v1/options.proto");
    tonic_prost_build::configure().out_dir(out_dir).btree_map(".").compile_fds(files)?;
    Ok(())
}

/// Writes the table of commands, and the proto sources for `herdr api schema --proto`.
pub fn write_commands(proto_root: &Path, out_dir: &Path) -> Result<()> {
    let compiler = compile(proto_root)?;
    write(&out_dir.join("commands.rs"), commands::table(&compiler.descriptor_pool())?)?;
    let mut sources = Vec::new();
    for name in compiler.files().map(|file| file.name()).filter(|name| name.starts_with("herdr/")) {
        let text = fs::read_to_string(proto_root.join(name))?;
        sources.push(quote!((#name, #text)));
    }
    write(&out_dir.join("sources.rs"), quote!(static SOURCES: &[(&str, &str)] = &[#(#sources),*];))
}

fn compile(proto_root: &Path) -> Result<Compiler> {
    let mut compiler = Compiler::new([proto_root])?;
    compiler.include_source_info(true).include_imports(true).open_file("herdr/v1/herdr.proto")?;
    Ok(compiler)
}

fn write(path: &Path, code: TokenStream) -> Result<()> {
    Ok(fs::write(path, code.to_string())?)
}
