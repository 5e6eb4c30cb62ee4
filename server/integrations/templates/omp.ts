import { Tracker } from "./pi-family.ts";

/** The errors after which OMP tries again by itself. */
const TRANSIENT =
  /overload|rate.?limit|too many requests|\b(429|50[0234])\b|(server|provider|internal|network).{0,12}error|unavailable|connection|socket hang up|fetch failed|time.?out|timed out/i;

function milliseconds(variable: string, fallback: number): number {
  const value = Number.parseInt(process.env[variable] ?? "", 10);
  return value >= 0 ? value : fallback;
}

function transientError(event: Pi.Event): string | undefined {
  const reply = event.messages?.findLast((message) => message.role === "assistant");
  return reply?.stopReason === "error" && TRANSIENT.test(reply.errorMessage ?? "") ? reply.errorMessage : undefined;
}

// Child sessions share this module, so all state lives inside the function.
export default function (pi: Pi.Api): void {
  const tracker = Tracker.attach("omp", pi);
  if (!tracker) return;
  let inTurn = false;
  let timer: NodeJS.Timeout | undefined;

  const settle = (working: boolean, failure?: string): void => {
    clearTimeout(timer);
    tracker.working = working;
    tracker.failure = failure;
    tracker.publish();
  };

  const begin = (context: Pi.Context, start: string, working: boolean): void => {
    tracker.session(context, start);
    inTurn = working;
    settle(working);
  };

  /** Subagents have no UI, and are not what the pane shows. */
  const onOwn = (name: string, handle: Pi.Handler): void => {
    pi.on(name, (event, context) => {
      if (context.hasUI === true) handle(event, context);
    });
  };

  const question = (context: Pi.Context, open: boolean, about?: string): void => {
    if (!tracker.active) begin(context, "startup", context.isIdle?.() === false);
    tracker.question(open, about);
  };

  onOwn("session_start", (_event, context) => begin(context, "startup", context.isIdle?.() === false));
  onOwn("agent_start", (_event, context) => begin(context, "startup", true));
  onOwn("session_switch", (event, context) => {
    tracker.forgetQuestions();
    begin(context, event.reason ?? "resume", false);
  });

  onOwn("tool_approval_requested", (event, context) =>
    question(context, true, event.reason || `${event.toolName ?? "a tool"} needs approval`),
  );
  onOwn("tool_approval_resolved", (_event, context) => question(context, false));
  onOwn("tool_execution_start", (event, context) => {
    if (event.toolName === "ask") question(context, true, event.args?.questions?.[0]?.question);
  });
  onOwn("tool_execution_end", (event, context) => {
    if (event.toolName === "ask") question(context, false);
  });

  pi.on("agent_end", (event) => {
    if (!inTurn || event.willContinue) return;
    inTurn = false;
    const failure = transientError(event);
    const wait = failure
      ? milliseconds("HERDR_OMP_RETRY_GRACE_MS", 2500)
      : milliseconds("HERDR_OMP_IDLE_DEBOUNCE_MS", 250);
    timer = setTimeout(() => settle(false, failure), wait);
  });
  pi.on("session_shutdown", () => clearTimeout(timer));
}
