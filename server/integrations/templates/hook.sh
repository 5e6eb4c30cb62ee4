#!/bin/sh

# Agents give a hook's output to the model and take a failure for a veto, so neither may escape.
if [ "${HERDR_ENV:-}" = 1 ] && [ -n "${HERDR_PANE_ID:-}" ] && [ -n "${HERDR_SOCKET_PATH:-}" ] &&
    [ -x "${HERDR_BIN_PATH:-}" ]; then
    "$HERDR_BIN_PATH" hook @TARGET@ "$@" >/dev/null 2>&1
else
    cat >/dev/null 2>&1
fi
printf '%s' '@REPLY@'
exit 0
