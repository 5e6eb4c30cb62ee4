import { createReporter } from "./reporter.js";

/** Neither version has an event for a change of route. */
const LOOK_EVERY_MS = 100;
/** A selection is repeated, as the first report can come before Herdr has recognised the process. */
const REPEAT_AFTER_MS = [100, 400, 1000];

/**
 * Calls `announce` for each session that the user selects, until the returned function is called.
 * @param {() => string | undefined} selected
 * @param {(id: string, isRepeat: boolean) => void} announce
 * @returns {() => void}
 */
function followSelection(selected, announce) {
  /** @type {string | undefined} */
  let current;
  /** @type {NodeJS.Timeout[]} */
  let repeats = [];
  const look = () => {
    const id = selected();
    if (id === current) return;
    current = id;
    repeats.forEach(clearTimeout);
    if (!id) return;
    announce(id, false);
    repeats = REPEAT_AFTER_MS.map((delay) => setTimeout(() => announce(id, true), delay));
  };
  const interval = setInterval(look, LOOK_EVERY_MS);
  look();
  return () => {
    clearInterval(interval);
    repeats.forEach(clearTimeout);
  };
}

/**
 * V1: the server plugin reports states, and this says which session they must be about.
 * @param {OpenCode.TuiV1} api
 */
async function tui(api) {
  const report = createReporter("opencode");
  if (!report) return;
  const selected = () => {
    const route = api.route.current;
    const id = route?.name === "session" ? route.params?.sessionID : undefined;
    const session = id ? api.state.session.get(id) : undefined;
    return session && !session.parentID ? id : undefined;
  };
  api.lifecycle.onDispose(followSelection(selected, (id) => report("session", { session_id: id, source: "select" })));
}

/**
 * V2: reports the selected root session and its state.
 * @param {OpenCode.TuiV2} context
 * @returns {() => void}
 */
function setup({ ui, data }) {
  const report = createReporter("opencode");
  if (!report) return () => undefined;
  /** @type {string | undefined} */
  let root;
  let working = false;
  /** @type {string | undefined} */
  let failure;
  /** The ids of the permission requests and forms that wait for the user. */
  const pending = new Set();

  const publish = () => {
    if (pending.size > 0 || failure !== undefined) report("blocked", { session_id: root, message: failure });
    else report(working ? "working" : "idle", { session_id: root });
  };

  const selected = () => {
    const route = ui.router.current();
    const id = route?.type === "session" ? route.sessionID : undefined;
    return id && data.session.get(id) ? data.session.root(id) : undefined;
  };

  const stopFollowing = followSelection(selected, (id, isRepeat) => {
    if (!isRepeat) {
      root = id;
      working = data.session.status(id) === "running";
      failure = undefined;
      pending.clear();
      for (const member of [id, ...data.session.family(id)]) {
        for (const prompt of data.session.permission.list(member) ?? []) pending.add(prompt.id);
        for (const prompt of data.session.form.list(member) ?? []) pending.add(prompt.id);
      }
    }
    report("session", { session_id: id, source: "select" });
    publish();
  });

  /**
   * @param {boolean} running
   * @param {boolean} [failed]
   * @returns {(data: OpenCode.EventData) => boolean}
   */
  const execution = (running, failed) => (event) => {
    if (!root || event.sessionID !== root) return false;
    working = running;
    failure = failed ? (event.error?.message ?? "the turn failed") : undefined;
    return true;
  };

  /** @param {{ id?: string, sessionID?: string }} prompt */
  const asked = ({ id, sessionID }) => {
    const isOurs = root !== undefined && sessionID !== undefined && data.session.root(sessionID) === root;
    if (isOurs) pending.add(id);
    return isOurs;
  };

  /** @type {Record<string, (data: OpenCode.EventData) => boolean>} Each says whether the event was ours. */
  const handlers = {
    "session.execution.started": execution(true),
    "session.execution.succeeded": execution(false),
    "session.execution.interrupted": execution(false),
    "session.execution.failed": execution(false, true),
    "permission.asked": asked,
    "permission.replied": (event) => pending.delete(event.requestID),
    "form.created": (event) => asked(event.form ?? {}),
    "form.replied": (event) => pending.delete(event.id),
    "form.cancelled": (event) => pending.delete(event.id),
  };
  const subscriptions = Object.entries(handlers).map(([type, handle]) =>
    data.on(type, (event) => {
      if (handle(event.data)) publish();
    }),
  );

  return () => {
    stopFollowing();
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}

export default { id: "herdr.tui-session", tui, setup };
