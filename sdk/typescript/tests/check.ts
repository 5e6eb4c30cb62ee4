// Checks the installed package against the running server that the end-to-end tests provide.
//
//   node check.ts [REMOTE]

import assert from "node:assert/strict";
import { connect } from "herdr-sdk";

const remote = process.argv[2];
await assert.rejects(connect({ session: "stopped", remote }), { code: "server_not_running" });
await assert.rejects(connect({ session: "../x", remote }), { code: "invalid_session_name" });

// The event stream stays open, so the process ends only if leaving the scope closes the client.
using client = await connect({ remote });
await assert.rejects(client.panes.getPane({ paneId: "w9:p9" }), { code: "pane_not_found" });
const wait = client.agents.waitAgent({ targets: ["nobody"] })[Symbol.asyncIterator]();
await assert.rejects(wait.next(), { code: "agent_not_found" });

const events = client.events({ snapshot: true, types: ["workspace_created"] });
const next = async () => (await events.next()).value || undefined;
assert.deepEqual([(await next())?.case, (await next())?.case], ["started", "snapshot"]);
await client.workspaces.createWorkspace({ label: "typescript" });
const created = await next();
assert(created?.case === "event" && created.value.kind.case === "workspaceCreated");

process.kill((await client.server.ping({})).pid, "SIGKILL");
assert.equal((await next())?.case, "missed");
const fresh = await next();
assert(fresh?.case === "snapshot" && fresh.value.workspaces.at(-1)?.label === "typescript");
