# Clients that others wrote, for the tests of both protocols. herdr-client needs Python 3.13.
stock_clients="$HERDR_CI_CACHE/stock-clients"
stock_pypi=(grpcio==1.86.1 grpcio-reflection==1.86.1 herdr-client==0.1.0 herdr-python-sdk==0.1.0)

if [ "$(cat "$stock_clients/installed" 2>/dev/null)" != "${stock_pypi[*]}" ]; then
  rm -rf "$stock_clients"
  micromamba create --yes --quiet --prefix "$stock_clients" --channel conda-forge python=3.13 pip
  "$stock_clients/bin/python" -m pip install --quiet --root-user-action=ignore "${stock_pypi[@]}"
  echo "${stock_pypi[*]}" >"$stock_clients/installed"
fi
