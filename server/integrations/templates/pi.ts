import { Tracker } from "./pi-family.ts";

export default function (pi: Pi.Api): void {
  const tracker = Tracker.attach("pi", pi);
  if (!tracker) return;

  pi.on("session_start", (event, context) => {
    // RPC and print runs inherit the pane's variables, but are not what the pane shows.
    if (context.mode !== "tui") return;
    tracker.session(context, event.reason);
    tracker.working = context.isIdle?.() === false;
    tracker.publish();
  });

  pi.on("agent_start", (_event, context) => {
    if (!tracker.active) return;
    tracker.session(context);
    tracker.working = true;
    tracker.publish();
  });

  // Not `agent_end`, which retries, compaction and queued prompts can follow.
  pi.on("agent_settled", (_event, context) => {
    if (context.isIdle?.() !== true) return;
    tracker.working = false;
    tracker.publish();
  });
}
