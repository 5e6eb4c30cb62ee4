// Stands in for the agents that load JavaScript plugins: `node node.ts <host> <plugin>...`.
// It plays the steps in the JSON array on stdin, and ends when the plugin's reports have gone out.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

interface Step {
  event?: string;
  data?: object;
  /** Pi and OMP: the session that the event comes from, and whether it is a headless one. */
  file?: string;
  headless?: boolean;
  /** OpenCode: the session that the user turns to. */
  select?: string;
}
type Listener = (...args: unknown[]) => unknown;

const [host, ...paths] = process.argv.slice(2);
const plugins = await Promise.all(paths.map(async (path) => (await import(resolve(path))).default));
const listeners = new Map<string, Listener>();
const on = (name: string, listener: Listener): (() => boolean) => {
  listeners.set(name, listener);
  return () => listeners.delete(name);
};

let selected: string | undefined;
let dispose = (): void => undefined;
const root = (id: string): string => id.replace(/-child$/, "");
const get = (id: string): object => ({ id, parentID: root(id) === id ? undefined : root(id) });
let play: (step: Step) => unknown;

if (host === "pi") {
  plugins[0]({ on, events: { on } });
  play = ({ event = "", data = {}, file, headless }) =>
    listeners.get(event)?.(data, {
      mode: headless ? "print" : "tui",
      hasUI: !headless,
      isIdle: () => event !== "agent_start",
      sessionManager: { getSessionFile: () => file, getSessionId: () => "an-id" },
    });
} else if (host === "opencode") {
  const hooks = await plugins[0].server({});
  await plugins[1]?.tui({
    route: {
      get current() {
        return { name: selected ? "session" : "home", params: { sessionID: selected } };
      },
    },
    state: { session: { get } },
    lifecycle: { onDispose: (cleanUp: () => void) => (dispose = cleanUp) },
  });
  play = ({ event, data }) => hooks.event({ event: { type: event, properties: data } });
} else {
  const none = { list: () => undefined };
  dispose = plugins[0].setup({
    ui: { router: { current: () => ({ type: selected ? "session" : "home", sessionID: selected }) } },
    data: { on, session: { get, root, family: () => [], status: () => "idle", permission: none, form: none } },
  });
  play = ({ event = "", data }) => listeners.get(event)?.({ data });
}

for (const step of JSON.parse(readFileSync(0, "utf8")) as Step[]) {
  if (step.select) {
    selected = step.select;
    // Timers fire in order, so the plugin has looked at the route by then.
    await sleep(150);
  } else {
    await play(step);
  }
}
dispose();
