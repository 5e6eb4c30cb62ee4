// OpenCode V2 loads plugins from directories only.
export { default } from "../herdr-tui-session.js";
