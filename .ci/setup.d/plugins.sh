# Linters and type checkers for the plugins that integrations install.
plugin_tools="$HERDR_CI_CACHE/plugin-tools"
plugin_npm=(typescript@7.1.2 oxlint@1.101.0 @types/node@26.6.13)
plugin_pypi=(mypy==2.5.0 ruff==0.17.9)

if [ "$(cat "$plugin_tools/installed" 2>/dev/null)" != "${plugin_npm[*]} ${plugin_pypi[*]}" ]; then
  python3 -m venv "$plugin_tools"
  "$plugin_tools/bin/pip" install --quiet "${plugin_pypi[@]}"
  npm install --prefix "$plugin_tools" --ignore-scripts --no-audit --no-fund "${plugin_npm[@]}"
  echo "${plugin_npm[*]} ${plugin_pypi[*]}" >"$plugin_tools/installed"
fi
