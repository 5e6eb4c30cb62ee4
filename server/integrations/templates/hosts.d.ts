// The parts of each agent's plugin API that the templates use. This file is not installed.

declare namespace Herdr {
  type Event = "session" | "idle" | "working" | "blocked";
  interface Fields {
    session_id?: string | undefined;
    session_path?: string | undefined;
    /** How the session began. */
    source?: string | undefined;
    message?: string | undefined;
  }
  type Report = (event: Event, fields: Fields) => void;
}

declare namespace Pi {
  interface Context {
    mode?: string;
    hasUI?: boolean;
    isIdle?(): boolean;
    sessionManager?: { getSessionFile?(): string | undefined; getSessionId?(): string | undefined };
  }
  interface Event {
    reason?: string;
    toolName?: string;
    args?: { questions?: { question?: string }[] };
    messages?: { role?: string; stopReason?: string; errorMessage?: string }[];
    willContinue?: boolean;
  }
  type Handler = (event: Event, context: Context) => void;
  interface Api {
    on(name: string, handler: Handler): void;
    events: { on(name: string, handler: (data?: { active?: boolean; label?: string }) => void): void };
  }
}

declare namespace OpenCode {
  interface Session {
    id?: string;
    parentID?: string;
  }
  interface Properties {
    sessionID?: string;
    info?: Session;
    status?: string | { type?: string };
    error?: { name?: string; data?: { message?: string } };
  }
  interface Hooks {
    "chat.message"?(input: { sessionID?: string }): Promise<void>;
    event?(input: { event: { type: string; properties?: Properties } }): Promise<void>;
  }
  interface TuiV1 {
    route: { current?: { name: string; params?: { sessionID?: string } } };
    state: { session: { get(id: string): Session | undefined } };
    lifecycle: { onDispose(dispose: () => void): void };
  }
  interface EventData {
    id?: string;
    sessionID?: string;
    requestID?: string;
    form?: { id?: string; sessionID?: string };
    error?: { message?: string };
  }
  interface Prompts {
    list(id: string): { id: string }[] | undefined;
  }
  interface TuiV2 {
    ui: { router: { current(): { type: string; sessionID?: string } | undefined } };
    data: {
      on(type: string, handler: (event: { data: EventData }) => void): () => void;
      session: {
        get(id: string): Session | undefined;
        root(id: string): string;
        family(id: string): string[];
        status(id: string): "idle" | "running";
        permission: Prompts;
        form: Prompts;
      };
    };
  }
}
