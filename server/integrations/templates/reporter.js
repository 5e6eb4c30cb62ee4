import { spawn } from "node:child_process";

/** Reports that may wait for a slow server; beyond this the oldest go. */
const MAX_WAITING = 64;
/** `herdr hook` gives up by itself well before this. */
const KILL_AFTER_MS = 5000;

let lastSeq = 0;

/**
 * Returns a function that sends reports through `herdr hook`, one at a time and in order, or
 * nothing outside a Herdr pane.
 * @param {string} target
 * @returns {Herdr.Report | undefined}
 */
export function createReporter(target) {
  const { HERDR_ENV, HERDR_PANE_ID, HERDR_SOCKET_PATH, HERDR_BIN_PATH: herdr } = process.env;
  if (HERDR_ENV !== "1" || !HERDR_PANE_ID || !HERDR_SOCKET_PATH || !herdr) return undefined;

  /** @type {{ event: Herdr.Event, payload: string, content: string }[]} */
  const waiting = [];
  let sending = false;

  const drain = async () => {
    sending = true;
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      await run(herdr, ["hook", target, next.event], next.payload).catch(() => undefined);
    }
    sending = false;
  };

  return (event, fields) => {
    const content = JSON.stringify([event, fields]);
    if (waiting.at(-1)?.content === content) return;
    // Taken from the clock, so that it still rises after the plugin is reloaded.
    lastSeq = Math.max(lastSeq + 1, Date.now() * 1000);
    // A selection comes from another thread than the states do, so it cannot be ordered among them.
    const seq = fields.source === "select" ? undefined : lastSeq;
    if (waiting.push({ event, content, payload: JSON.stringify({ ...fields, seq }) }) > MAX_WAITING) waiting.shift();
    if (!sending) void drain();
  };
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} input
 * @returns {Promise<unknown>}
 */
function run(program, args, input) {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: ["pipe", "ignore", "ignore"], timeout: KILL_AFTER_MS });
    child.on("error", resolve).on("exit", resolve);
    child.stdin.on("error", () => undefined).end(input);
  });
}
