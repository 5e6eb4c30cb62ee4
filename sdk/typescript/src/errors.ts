import { Code, ConnectError, type Transport } from "@connectrpc/connect";

/** A failed call. `code` is stable, such as `pane_not_found`; `message` is for people. */
export class HerdrError extends Error {
  override readonly name = "HerdrError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  /** Whether the way to the server failed, so that trying again may cure it. */
  get canPass(): boolean {
    return ["server_unavailable", "server_restarting", "host_unreachable"].includes(this.code);
  }
}

/** For a status that no handler wrote. Any other means that the connection failed. */
const impliedCodes = new Map([
  [Code.Unimplemented, "not_supported"],
  [Code.OutOfRange, "limit_exceeded"],
  [Code.ResourceExhausted, "limit_exceeded"],
  [Code.DeadlineExceeded, "timeout"],
]);

function raise(cause: unknown, signal: AbortSignal | undefined): never {
  signal?.throwIfAborted();
  const error = ConnectError.from(cause);
  const code = error.metadata.get("herdr-error-code") ?? impliedCodes.get(error.code) ?? "server_unavailable";
  throw new HerdrError(code, error.rawMessage, { cause });
}

async function* coded<T>(messages: AsyncIterable<T>, signal: AbortSignal | undefined): AsyncGenerator<T> {
  try {
    yield* messages;
  } catch (error) {
    raise(error, signal);
  }
}

/** Makes calls fail with a `HerdrError`, or with their signal's reason if the caller aborted them. */
export function withCodedErrors(transport: Transport): Transport {
  return {
    unary: (method, signal, ...rest) =>
      transport.unary(method, signal, ...rest).catch((error) => raise(error, signal)),
    async stream(method, signal, ...rest) {
      const response = await transport.stream(method, signal, ...rest).catch((error) => raise(error, signal));
      return { ...response, message: coded(response.message, signal) };
    },
  };
}
