"""Checks the installed package against the running server that the end-to-end tests provide.

python check.py [REMOTE]
"""

import os
import signal
import sys
from collections.abc import Callable

import herdr
from herdr.v1.agent_pb2 import WaitAgentRequest
from herdr.v1.event_pb2 import WatchEventsRequest
from herdr.v1.pane_pb2 import GetPaneRequest
from herdr.v1.server_pb2 import PingRequest
from herdr.v1.workspace_pb2 import CreateWorkspaceRequest


def code_of(call: Callable[[], object]) -> str | None:
    try:
        call()
    except herdr.HerdrError as error:
        return error.code
    return None


def main(remote: str | None = None) -> None:
    assert code_of(lambda: herdr.connect("stopped", remote=remote)) == "server_not_running"
    assert code_of(lambda: herdr.connect("../x", remote=remote)) == "invalid_session_name"
    with herdr.connect(remote=remote) as client:
        assert code_of(lambda: client.panes.GetPane(GetPaneRequest(pane_id="w9:p9"))) == "pane_not_found"
        wait = WaitAgentRequest(targets=["nobody"])
        assert code_of(lambda: list(client.agents.WaitAgent(wait))) == "agent_not_found"

        events = client.events(WatchEventsRequest(snapshot=True, types=["workspace_created"]))
        assert [next(events).WhichOneof("kind") for _ in range(2)] == ["started", "snapshot"]
        client.workspaces.CreateWorkspace(CreateWorkspaceRequest(label="python"))
        assert next(events).event.workspace_created.workspace.label == "python"

        os.kill(client.server.Ping(PingRequest()).pid, signal.SIGKILL)
        assert next(events).WhichOneof("kind") == "missed"
        assert next(events).snapshot.workspaces[-1].label == "python"


if __name__ == "__main__":
    main(*sys.argv[1:])
