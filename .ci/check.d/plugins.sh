# Lints and type-checks the integrations' plugins, and the stand-ins that load them in the tests.
tools="$HERDR_CI_CACHE/plugin-tools"
templates=server/integrations/templates
hosts=tests/e2e/integrations/hosts

"$tools/node_modules/.bin/tsc" --project "$templates" --typeRoots "$tools/node_modules/@types"
"$tools/node_modules/.bin/oxlint" --deny-warnings --deny suspicious "$templates" "$hosts"
"$tools/bin/ruff" check --no-cache --line-length 120 --select E,F,W,I,B,ANN,SIM "$templates" "$hosts"
for file in "$templates"/*.py "$hosts"/*.py; do
  "$tools/bin/mypy" --strict --cache-dir "$tools/mypy-cache" "$file"
done
sh -n "$templates/hook.sh"
