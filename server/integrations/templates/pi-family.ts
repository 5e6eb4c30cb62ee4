import { createReporter } from "./reporter.js";

/** The state of a Pi or OMP session. It reports nothing until it is given the pane's session. */
export class Tracker {
  working = false;
  /** Why the last turn failed, while that is the user's to deal with. */
  failure: string | undefined;

  private readonly report: Herdr.Report;
  private reference: Herdr.Fields | undefined;
  /** What each open question is about, the newest last. */
  private questions: (string | undefined)[] = [];

  private constructor(report: Herdr.Report) {
    this.report = report;
  }

  /** Returns nothing outside Herdr. */
  static attach(target: string, pi: Pi.Api): Tracker | undefined {
    const report = createReporter(target);
    if (!report) return undefined;
    const tracker = new Tracker(report);
    // Other extensions announce their own dialogs here.
    pi.events.on("herdr:blocked", (data) => tracker.question(Boolean(data?.active), data?.label));
    return tracker;
  }

  get active(): boolean {
    return this.reference !== undefined;
  }

  session(context: Pi.Context, start?: string): void {
    const file = context.sessionManager?.getSessionFile?.();
    this.reference = file?.startsWith("/")
      ? { session_path: file }
      : { session_id: context.sessionManager?.getSessionId?.() };
    this.report("session", { ...this.reference, source: start });
  }

  question(open: boolean, about?: string): void {
    if (!this.active) return;
    if (open) this.questions.push(about);
    else this.questions.pop();
    this.publish();
  }

  forgetQuestions(): void {
    this.questions = [];
  }

  publish(): void {
    if (!this.active) return;
    if (this.questions.length > 0 || this.failure !== undefined) {
      this.report("blocked", { ...this.reference, message: this.questions.at(-1) ?? this.failure });
    } else {
      this.report(this.working ? "working" : "idle", { ...this.reference });
    }
  }
}
