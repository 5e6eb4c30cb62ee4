"""Finds a session's socket by the same rules as the `herdr` command."""

import hashlib
import os
import re
from pathlib import Path

from herdr._errors import HerdrError

_MAX_SOCKET_PATH = 103


def socket_path(session: str | None = None) -> Path:
    """The socket that `session`, `HERDR_SOCKET_PATH` or `HERDR_SESSION` names, in that order."""
    if session is None:
        if stated := os.environ.get("HERDR_SOCKET_PATH"):
            return Path(stated)
        session = os.environ.get("HERDR_SESSION") or "default"
    check_session_name(session)
    base = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    directory = (base if base.is_absolute() else Path.home() / ".config") / "herdr"
    if session != "default":
        directory = directory / "sessions" / session
    if len(bytes(directory / "herdr.sock")) > _MAX_SOCKET_PATH:
        directory = Path(f"/tmp/herdr-{os.geteuid()}-{hashlib.sha256(bytes(directory)).hexdigest()[:16]}")
    return directory / "herdr.sock"


def check_session_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,64}", name) or name in (".", ".."):
        rule = "use 1 to 64 ASCII letters, digits, '.', '_' or '-'"
        raise HerdrError("invalid_session_name", f"invalid session name {name!r}: {rule}")
    return name
