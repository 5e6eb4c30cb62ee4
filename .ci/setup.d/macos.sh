# A toolchain with macOS's standard library, kept off PATH.
if [ ! -d "$HERDR_CI_CACHE/macos/lib/rustlib/aarch64-apple-darwin" ]; then
  micromamba create --yes --quiet --prefix "$HERDR_CI_CACHE/macos" --channel conda-forge \
    rust=1.96 rust-std-aarch64-apple-darwin=1.96
fi
