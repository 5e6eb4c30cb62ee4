import { createConnection } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { clone, create, type MessageInitShape } from "@bufbuild/protobuf";
import { createClient, type Interceptor, type Client as Stub } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { HerdrError, withCodedErrors } from "./errors.js";
import { WatchEventsRequestSchema, type WatchEventsResponse } from "./gen/herdr/v1/event_pb.js";
import * as services from "./gen/herdr/v1/herdr_pb.js";
import { socketPath } from "./paths.js";
import { local, remote, type Way } from "./ways.js";

export interface ConnectOptions {
  /** A named session. */
  session?: string;
  /** A saved host's name, or an SSH destination. */
  remote?: string;
}

/** Connects to a running server, on this machine or another. */
export async function connect({ session, remote: host }: ConnectOptions = {}): Promise<Client> {
  return new Client(await (host === undefined ? local(socketPath(session)) : remote(host, session)));
}

/** The stubs of the seven services. Their calls reject with a `HerdrError`. */
export class Client implements Disposable {
  readonly workspaces: Stub<typeof services.WorkspaceService>;
  readonly tabs: Stub<typeof services.TabService>;
  readonly panes: Stub<typeof services.PaneService>;
  readonly agents: Stub<typeof services.AgentService>;
  readonly worktrees: Stub<typeof services.WorktreeService>;
  readonly integrations: Stub<typeof services.IntegrationService>;
  readonly server: Stub<typeof services.ServerService>;
  readonly #way: Way;
  readonly #sessionManager: Http2SessionManager;
  #closed = false;

  constructor(way: Way) {
    const baseUrl = "http://herdr";
    const addMetadata: Interceptor = (next) => (request) => {
      for (const [key, value] of Object.entries(way.metadata)) {
        request.header.append(key, value);
      }
      return next(request);
    };
    const dial = { createConnection: () => createConnection(way.address) };
    const sessionManager = new Http2SessionManager(baseUrl, {}, dial);
    const transport = withCodedErrors(
      createGrpcTransport({ baseUrl, sessionManager, interceptors: [addMetadata], readMaxBytes: 0xffffffff }),
    );
    this.#way = way;
    this.#sessionManager = sessionManager;
    this.workspaces = createClient(services.WorkspaceService, transport);
    this.tabs = createClient(services.TabService, transport);
    this.panes = createClient(services.PaneService, transport);
    this.agents = createClient(services.AgentService, transport);
    this.worktrees = createClient(services.WorktreeService, transport);
    this.integrations = createClient(services.IntegrationService, transport);
    this.server = createClient(services.ServerService, transport);
  }

  /**
   * Follows the session's events through lost connections, until the client is closed.
   *
   * The first item is `started`. Every later event arrives once, or a `missed` item says otherwise.
   */
  async *events(
    request: MessageInitShape<typeof WatchEventsRequestSchema> = {},
  ): AsyncGenerator<WatchEventsResponse["kind"], void> {
    const resume = clone(WatchEventsRequestSchema, create(WatchEventsRequestSchema, request));
    const wantsSnapshot = resume.snapshot;
    let started = false;
    let pause = 50;
    while (!this.#closed) {
      const givesSnapshots = resume.snapshot;
      const call = new AbortController();
      try {
        for await (const { kind } of this.server.watchEvents(resume, { signal: call.signal })) {
          if (kind.case === undefined) continue;
          resume.after = kind.value.seq;
          pause = 50;
          // A snapshot is asked for only while one is owed, since asking skips events.
          if (kind.case !== "started") resume.snapshot = wantsSnapshot && kind.case === "missed";
          if (kind.case !== "started" || !started) yield kind;
          started = true;
          if (resume.snapshot && !givesSnapshots) break;
        }
      } catch (error) {
        if (this.#closed) return;
        if (!(error instanceof HerdrError && error.canPass)) throw error;
        await this.#way.check();
        await sleep(pause);
        pause = Math.min(pause * 2, 5000);
      } finally {
        call.abort();
      }
    }
  }

  close(): void {
    this.#closed = true;
    this.#sessionManager.abort();
    this.#way.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
