"""Tells Herdr which Hermes session its pane is in."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
from typing import Callable, Protocol

INTERACTIVE = ("cli", "tui", "desktop", "acp")


class Context(Protocol):
    def register_hook(self, name: str, callback: Callable[..., None], /) -> object: ...


def _report(session_id: str, start: str) -> None:
    herdr = os.environ.get("HERDR_BIN_PATH")
    in_pane = os.environ.get("HERDR_PANE_ID") and os.environ.get("HERDR_SOCKET_PATH")
    if os.environ.get("HERDR_ENV") != "1" or not in_pane or not herdr:
        return
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        subprocess.run(
            [herdr, "hook", "hermes", "session"],
            input=json.dumps({"session_id": session_id, "source": start}).encode(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=1,
            check=False,
        )


def _callback(start: str, platforms: tuple[str, ...]) -> Callable[..., None]:
    # Hermes puts whatever a callback returns into the prompt.
    def callback(**kwargs: object) -> None:
        session_id = kwargs.get("session_id")
        if isinstance(session_id, str) and session_id and kwargs.get("platform") in platforms:
            _report(session_id, start)

    return callback


def register(ctx: Context) -> None:
    ctx.register_hook("on_session_start", _callback("startup", INTERACTIVE))
    ctx.register_hook("on_session_reset", _callback("new", INTERACTIVE))
    # A resumed session fires no start hook, so it is caught at its first turn.
    ctx.register_hook("pre_llm_call", _callback("resume", ("cli",)))
