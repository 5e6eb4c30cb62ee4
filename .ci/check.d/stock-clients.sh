# Lints and type-checks the scripts that drive clients which others wrote.
tools="$HERDR_CI_CACHE/plugin-tools"
scripts=tests/e2e/json_lines/clients

"$tools/bin/ruff" check --no-cache --line-length 120 --select E,F,W,I,B,ANN,SIM "$scripts"
"$tools/bin/mypy" --strict --ignore-missing-imports --cache-dir "$tools/mypy-cache" \
  --python-executable "$HERDR_CI_CACHE/stock-clients/bin/python" "$scripts"
