"""Subscribes, creates, runs and reads through the PyPI package herdr-client."""

from herdr_client import HerdrClient

client = HerdrClient()
with client.subscribe([{"type": "workspace.created"}]) as subscription:
    client.request("workspace.create", {"label": "theirs"})
    print(next(subscription.events())["event"])

pane = client.pane_list()["panes"][0]["pane_id"]
client.pane_send_input(pane, "echo; echo $((6 * 7))", ["enter"])
client.pane_wait_for_output(pane, {"type": "regex", "value": "^42$"})
print(*(line for line in client.pane_read(pane)["read"]["text"].splitlines() if line.isdigit()))
