/** A client for Herdr. The messages and enums, generated from its proto files, are in `herdr-sdk/v1/*`. */

export { Client, type ConnectOptions, connect } from "./client.js";
export { HerdrError } from "./errors.js";
export { socketPath } from "./paths.js";
