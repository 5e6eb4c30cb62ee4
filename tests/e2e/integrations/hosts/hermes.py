"""Stands in for Hermes: loads the plugin named on the command line and calls the hook described on stdin."""

import json
import runpy
import sys
from collections.abc import Callable
from types import SimpleNamespace

hooks: dict[str, Callable[..., object]] = {}
runpy.run_path(sys.argv[1])["register"](SimpleNamespace(register_hook=hooks.__setitem__))
arguments = json.load(sys.stdin)
if (result := hooks[arguments.pop("hook")](**arguments)) is not None:
    sys.exit(f"Hermes would put {result!r} into the prompt")
