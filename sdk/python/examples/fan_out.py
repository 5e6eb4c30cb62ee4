"""Gives one task to three agents, each in a worktree of its own, and prints their replies.

python fan_out.py REPOSITORY KIND TASK [AGENT ARGUMENT...]
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import herdr
from herdr.v1.agent_pb2 import GetAgentReplyRequest, PromptAgentRequest, StartAgentRequest, WaitOptions
from herdr.v1.agent_state_pb2 import AGENT_STATUS_BLOCKED
from herdr.v1.worktree_pb2 import CreateWorktreeRequest


def attempt(client: herdr.Client, name: str, repository: Path, kind: str, task: str, args: list[str]) -> str:
    checkout = client.worktrees.CreateWorktree(CreateWorktreeRequest(cwd=str(repository), branch=name))
    pane_id = checkout.root_pane.pane_id
    client.agents.StartAgent(StartAgentRequest(name=name, kind=kind, pane_id=pane_id, args=args))
    turn = client.agents.PromptAgent(PromptAgentRequest(target=name, text=task, wait=WaitOptions()))
    if turn.agent.agent_status == AGENT_STATUS_BLOCKED:
        return f"needs an answer in {pane_id}: {turn.agent.dialog.question}"
    return client.agents.GetAgentReply(GetAgentReplyRequest(target=name)).text


def main(repository: str, kind: str, task: str, *args: str) -> None:
    with herdr.connect() as client, ThreadPoolExecutor() as pool:
        replies = {
            name: pool.submit(attempt, client, name, Path(repository).resolve(), kind, task, list(args))
            for name in ("attempt-1", "attempt-2", "attempt-3")
        }
        for name, reply in replies.items():
            print(f"== {name}\n{reply.result()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
