# The generators, linters and type checkers of the Python and TypeScript SDKs.
if ! compgen -G "$HERDR_CI_CACHE/grpc/conda-meta/libgrpc-1.83.1-*" >/dev/null; then
  rm -rf "$HERDR_CI_CACHE/grpc"
  micromamba create --yes --quiet --prefix "$HERDR_CI_CACHE/grpc" --channel conda-forge \
    libgrpc=1.83.1 libprotobuf=7.35.1
fi

sdks_python="$HERDR_CI_CACHE/python-sdk"
if ! cmp -s sdk/python/pyproject.toml "$sdks_python/installed"; then
  python3.12 -m venv "$sdks_python"
  "$sdks_python/bin/pip" install --quiet 'pip>=25.1'
  "$sdks_python/bin/pip" install --quiet --group sdk/python/pyproject.toml:dev
  cp sdk/python/pyproject.toml "$sdks_python/installed"
fi

npm install --prefix sdk/typescript --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error
