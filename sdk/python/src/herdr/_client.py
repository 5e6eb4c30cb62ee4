"""A connection to one server."""

import os
import socket
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self
from urllib.parse import quote

from herdr._calls import open_channel
from herdr._errors import HerdrError
from herdr._paths import socket_path
from herdr._remote import Forward
from herdr.v1 import herdr_pb2_grpc as services
from herdr.v1.event_pb2 import WatchEventsRequest, WatchEventsResponse


def connect(session: str | None = None, *, remote: str | None = None) -> "Client":
    """Connects to a running server: on this machine, or on the saved host or SSH destination `remote`."""
    return Client(socket_path(session) if remote is None else Forward(remote, session))


class Client:
    """The stubs of the seven services. Their calls raise `HerdrError`, and can be made from any thread."""

    def __init__(self, way: Path | Forward) -> None:
        self._way = way
        self._closed = False
        if isinstance(way, Forward):
            self._channel = open_channel(way.address, [("authorization", f"Bearer {way.token}")])
        else:
            _check_running(way)
            self._channel = open_channel(f"unix:{quote(bytes(way))}", _calling_pane(way))
        self.workspaces = services.WorkspaceServiceStub(self._channel)
        self.tabs = services.TabServiceStub(self._channel)
        self.panes = services.PaneServiceStub(self._channel)
        self.agents = services.AgentServiceStub(self._channel)
        self.worktrees = services.WorktreeServiceStub(self._channel)
        self.integrations = services.IntegrationServiceStub(self._channel)
        self.server = services.ServerServiceStub(self._channel)

    def events(self, request: WatchEventsRequest | None = None) -> Iterator[WatchEventsResponse]:
        """Follows the session's events through lost connections, until the client is closed.

        The first item is `started`. Every later event arrives once, or a `missed` item says otherwise.
        """
        resume = WatchEventsRequest()
        resume.MergeFrom(request or WatchEventsRequest())
        wants_snapshot, started, pause = resume.snapshot, False, 0.05
        while not self._closed:
            gives_snapshots = resume.snapshot
            stream = self.server.WatchEvents(resume)
            try:
                for item in stream:
                    if (kind := item.WhichOneof("kind")) is None:
                        continue
                    resume.after, pause = getattr(item, kind).seq, 0.05
                    if kind != "started":
                        # A snapshot is asked for only while one is owed, since asking skips events.
                        resume.snapshot = wants_snapshot and kind == "missed"
                    if kind != "started" or not started:
                        started = True
                        yield item
                    if resume.snapshot and not gives_snapshots:
                        break
            except HerdrError as error:
                if self._closed:
                    return
                if not error.can_pass:
                    raise
                if isinstance(self._way, Path):
                    _check_running(self._way)
                time.sleep(pause)
                pause = min(pause * 2, 5)
            finally:
                stream.cancel()

    def close(self) -> None:
        self._closed = True
        self._channel.close()
        if isinstance(self._way, Forward):
            self._way.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _check_running(path: Path) -> None:
    try:
        # A short socket path lies under /tmp, where another user could be listening first.
        if path.stat().st_uid != os.geteuid():
            raise PermissionError("it belongs to another user")
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(bytes(path))
    except (FileNotFoundError, ConnectionRefusedError):
        raise HerdrError("server_not_running", f"no server is running at {path}") from None
    except OSError as error:
        raise HerdrError("server_unavailable", f"cannot connect to {path}: {error}") from error


def _calling_pane(path: Path) -> Sequence[tuple[str, str]]:
    pane_id = os.environ.get("HERDR_PANE_ID")
    # Pane ids mean nothing to any other session.
    is_ours = Path(os.environ.get("HERDR_SOCKET_PATH", path)) == path
    return [("herdr-pane-id", pane_id)] if pane_id and is_ours else []
