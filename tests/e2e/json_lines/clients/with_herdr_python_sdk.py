"""Subscribes, creates, runs and reads through the PyPI package herdr-python-sdk, which validates each reply."""

from herdr_sdk import HerdrClient
from herdr_sdk import models as m

with HerdrClient() as client:
    wanted = m.EventsSubscribeParams(subscriptions=[m.WorkspaceCreatedSubscription()])
    with client.events_subscribe(wanted) as events:
        created = client.request("workspace.create", {"label": "theirs"})
        assert isinstance(created, m.WorkspaceCreatedResponse)
        event = next(events)
        assert isinstance(event, m.EventEnvelope)
        print(event.event.value)

    pane = {"pane_id": created.root_pane.pane_id}
    client.request("pane.send_input", {**pane, "text": "echo; echo $((6 * 7))", "keys": ["enter"]})
    client.request("pane.wait_for_output", {**pane, "source": "recent", "match": {"type": "regex", "value": "^42$"}})
    read = client.request("pane.read", {**pane, "source": "recent"})
    assert isinstance(read, m.PaneReadResponse)
    print(*(line for line in read.read.text.splitlines() if line.isdigit()))

    client.request("pane.split", {"direction": "right"})
    for method in ("session.snapshot", "layout.export", "pane.process_info", "server.agent_manifests"):
        client.request(method)
