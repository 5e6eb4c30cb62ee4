"""Reaches another machine through `herdr forward`, which runs the user's `ssh`."""

import json
import os
import subprocess

from herdr._errors import HerdrError
from herdr._paths import check_session_name


class Forward:
    """A local port that leads to a remote session. It closes with this process at the latest."""

    def __init__(self, remote: str, session: str | None) -> None:
        argv = [os.environ.get("HERDR_BIN_PATH") or "herdr", f"--remote={remote}"]
        argv += [] if session is None else [f"--session={check_session_name(session)}"]
        argv += ["forward", "--json", "--until-eof"]
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        except OSError as error:
            raise HerdrError("herdr_not_installed", f"cannot run {argv[0]}: {error}") from error
        assert self._process.stdout is not None
        if not (line := self._process.stdout.readline()):
            raise _failure(self._process.communicate()[1])
        endpoint = json.loads(line)
        self.address: str = endpoint["address"]
        self.token: str = endpoint["token"]

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.communicate()


def _failure(stderr: str) -> HerdrError:
    try:
        error = json.loads(stderr)["error"]
    except ValueError:
        return HerdrError("invalid_params", stderr.strip())
    return HerdrError(error["code"], error["message"])
