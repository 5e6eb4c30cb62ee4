# The SDKs' stubs are current, and their hand-written code is linted and type-checked.
scripts/generate-stubs --check
PATH=$HERDR_CI_CACHE/python-sdk/bin:$PATH

cd sdk/python
ruff check --no-cache
ruff format --no-cache --check
mypy --cache-dir "$HERDR_CI_CACHE/python-sdk/mypy" src examples tests

cd ../typescript
npm run --silent check
