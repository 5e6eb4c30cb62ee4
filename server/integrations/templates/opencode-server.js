import { serverHooks } from "./opencode-family.js";

export default {
  id: "herdr.agent-state",
  /** @returns {Promise<OpenCode.Hooks>} */
  server: async () => serverHooks("opencode", false),
  // V2 insists on this. Its server may be shared by several panes, so there each pane's TUI reports.
  setup: () => undefined,
};
