import { spawn } from "node:child_process";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { createConnection, type NetConnectOpts } from "node:net";
import { env } from "node:process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { HerdrError } from "./errors.js";
import { checkSessionName } from "./paths.js";

/** How a server is reached. */
export interface Way {
  address: NetConnectOpts;
  /** Sent with every call. */
  metadata: Record<string, string>;
  /** Rejects if trying again is pointless. */
  check(): Promise<void>;
  close(): void;
}

export async function local(path: string): Promise<Way> {
  // Pane ids mean nothing to any other session.
  const paneId = (env.HERDR_SOCKET_PATH ?? path) === path && env.HERDR_PANE_ID;
  const check = () => checkRunning(path);
  await check();
  return { address: { path }, metadata: paneId ? { "herdr-pane-id": paneId } : {}, check, close() {} };
}

async function checkRunning(path: string): Promise<void> {
  try {
    // A short socket path lies under /tmp, where another user could be listening first.
    if ((await stat(path)).uid !== process.geteuid?.()) {
      throw new Error("it belongs to another user");
    }
    const probe = createConnection(path);
    await once(probe, "connect");
    probe.destroy();
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw code === "ENOENT" || code === "ECONNREFUSED"
      ? new HerdrError("server_not_running", `no server is running at ${path}`)
      : new HerdrError("server_unavailable", `cannot connect to ${path}: ${message}`, { cause });
  }
}

/** Runs `herdr forward`, which runs the user's `ssh`. It ends with this process at the latest. */
export async function remote(host: string, session: string | undefined): Promise<Way> {
  const flags = [
    `--remote=${host}`,
    ...(session === undefined ? [] : [`--session=${checkSessionName(session)}`]),
  ];
  const forward = spawn(env.HERDR_BIN_PATH || "herdr", [...flags, "forward", "--json", "--until-eof"]);
  await once(forward, "spawn").catch((cause: Error) => {
    throw new HerdrError("herdr_not_installed", `cannot run herdr: ${cause.message}`, { cause });
  });
  const stderr = text(forward.stderr);
  for await (const line of createInterface(forward.stdout)) {
    const { port, token } = JSON.parse(line) as { port: number; token: string };
    return {
      address: { host: "127.0.0.1", port, noDelay: true },
      metadata: { authorization: `Bearer ${token}` },
      async check() {
        if (forward.exitCode !== null || forward.signalCode !== null) {
          throw new HerdrError("server_unavailable", "herdr forward has ended");
        }
      },
      close: () => forward.stdin.end(),
    };
  }
  throw failure(await stderr);
}

function failure(stderr: string): HerdrError {
  try {
    const { error } = JSON.parse(stderr) as { error: { code: string; message: string } };
    return new HerdrError(error.code, error.message);
  } catch {
    return new HerdrError("invalid_params", stderr.trim());
  }
}
