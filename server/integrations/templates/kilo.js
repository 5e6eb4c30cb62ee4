import { serverHooks } from "./opencode-family.js";

export default {
  id: "herdr.agent-state",
  /** @returns {Promise<OpenCode.Hooks>} */
  server: async () => serverHooks("kilo", true),
};
