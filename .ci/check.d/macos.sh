# macOS is compiled, not run. C builds need Apple's SDK, so zstd and SQLite are taken to be installed.
target=aarch64-apple-darwin
PATH=$HERDR_CI_CACHE/macos/bin:$PATH CARGO_TARGET_DIR=$HERDR_CI_CACHE/macos-target \
  RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/macos-rustc LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR=/usr/lib \
  cargo check --locked --ignore-rust-version --target $target --package herdr \
  --config "target.$target.zstd.rustc-link-lib=['zstd']"
