import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { env } from "node:process";
import { HerdrError } from "./errors.js";

const maxSocketPath = 103;

/** The socket that `session`, `HERDR_SOCKET_PATH` or `HERDR_SESSION` names, in that order. */
export function socketPath(session?: string): string {
  if (session === undefined && env.HERDR_SOCKET_PATH) {
    return env.HERDR_SOCKET_PATH;
  }
  const name = checkSessionName(session ?? (env.HERDR_SESSION || "default"));
  const stated = env.XDG_CONFIG_HOME ?? "";
  const base = isAbsolute(stated) ? stated : join(homedir(), ".config");
  const directory = name === "default" ? join(base, "herdr") : join(base, "herdr", "sessions", name);
  const socket = join(directory, "herdr.sock");
  if (Buffer.byteLength(socket) <= maxSocketPath) {
    return socket;
  }
  const digest = createHash("sha256").update(directory).digest("hex").slice(0, 16);
  return `/tmp/herdr-${process.geteuid?.()}-${digest}/herdr.sock`;
}

export function checkSessionName(name: string): string {
  if (!/^[A-Za-z0-9._-]{1,64}$/.test(name) || name === "." || name === "..") {
    const rule = "use 1 to 64 ASCII letters, digits, '.', '_' or '-'";
    throw new HerdrError("invalid_session_name", `invalid session name ${JSON.stringify(name)}: ${rule}`);
  }
  return name;
}
