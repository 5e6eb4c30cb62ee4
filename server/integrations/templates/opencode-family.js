import { createReporter } from "./reporter.js";

const BUSY = new Set(["busy", "retry", "active", "pending", "running", "streaming", "working"]);
const ASKS = new Set(["permission.asked", "question.asked"]);
const ANSWERS = new Set(["permission.replied", "question.replied", "question.rejected"]);
const WORK = new Set(["tool.execute.before", "tool.execute.after", "session.compacted"]);

/**
 * The server-side hooks of OpenCode V1 and of Kilo.
 * @param {string} target
 * @param {boolean} claimsSessions Whether a new or changed session is the pane's, for want of a TUI plugin to say so.
 * @returns {OpenCode.Hooks}
 */
export function serverHooks(target, claimsSessions) {
  const report = createReporter(target);
  if (!report) return {};
  /** @type {Set<string | undefined>} */
  const children = new Set();
  /** @type {string | undefined} */
  let lastSeen;

  return {
    "chat.message": async ({ sessionID }) => {
      if (!children.has(sessionID)) report("working", { session_id: sessionID });
    },

    event: async ({ event: { type, properties = {} } }) => {
      // Messages have an `info` with a `parentID` too.
      const info = type.startsWith("session.") ? properties.info : undefined;
      if (info?.id && info.parentID) children.add(info.id);
      const id = properties.sessionID ?? info?.id;
      const isChild = children.has(id);
      const session = isChild ? {} : { session_id: id };

      // A subagent's question stops the pane as the main session's does; nothing else of it counts.
      if (ASKS.has(type)) return report("blocked", session);
      if (ANSWERS.has(type)) return report("working", session);
      if (isChild) return;
      if (WORK.has(type)) return report("working", session);

      switch (type) {
        case "session.status": {
          const status = typeof properties.status === "string" ? properties.status : properties.status?.type;
          if (status === "idle") return report("idle", session);
          return report(BUSY.has(status ?? "") ? "working" : "session", session);
        }
        case "session.idle":
          return report("idle", session);
        case "session.error":
          // The user's own interrupt arrives as an error.
          if (properties.error?.name === "MessageAbortedError") return;
          return report("blocked", { ...session, message: properties.error?.data?.message });
        case "session.created":
        case "session.updated":
          if (claimsSessions) return report("session", { ...session, source: "startup" });
          if (type === "session.created" || id === lastSeen) return;
          lastSeen = id;
          return report("session", session);
      }
    },
  };
}
