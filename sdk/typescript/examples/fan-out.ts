// Gives one task to three agents, each in a worktree of its own, and prints their replies.
//
//   node fan-out.ts REPOSITORY KIND TASK [AGENT ARGUMENT...]

import { resolve } from "node:path";
import { connect } from "herdr-sdk";
import { AgentStatus } from "herdr-sdk/v1/agent_state_pb";

const [repository = ".", kind, task, ...args] = process.argv.slice(2);
using client = await connect();

async function attempt(name: string): Promise<string> {
  const { rootPane } = await client.worktrees.createWorktree({ cwd: resolve(repository), branch: name });
  await client.agents.startAgent({ name, kind, paneId: rootPane?.paneId, args });
  const { agent } = await client.agents.promptAgent({ target: name, text: task, wait: {} });
  if (agent?.agentStatus === AgentStatus.BLOCKED) {
    return `needs an answer in ${agent.paneId}: ${agent.dialog?.question}`;
  }
  return (await client.agents.getAgentReply({ target: name })).text;
}

const names = ["attempt-1", "attempt-2", "attempt-3"];
const replies = await Promise.all(names.map(async (name) => `== ${name}\n${await attempt(name)}`));
console.log(replies.join("\n"));
