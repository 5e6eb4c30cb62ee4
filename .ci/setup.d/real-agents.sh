# The nine real agents that the ignored tests run, at the versions whose screens the rules were tested on.
agents_dir="$HERDR_CI_CACHE/agents"
agents_pinned="@anthropic-ai/claude-code@2.1.361 @openai/codex@0.182.0 opencode-ai@1.19.6
@earendil-works/pi-coding-agent@1.12.0 @google/gemini-cli@0.72.0 @qwen-code/qwen-code@0.35.1
@github/copilot@1.0.102 @kilocode/cli@7.11.6 @moonshot-ai/kimi-code@2.12.0"

if [ "$(cat "$agents_dir/installed" 2>/dev/null)" != "$agents_pinned" ]; then
    mkdir -p "$agents_dir"
    # shellcheck disable=SC2086
    npm install --prefix "$agents_dir" --ignore-scripts --save-exact --no-audit --no-fund $agents_pinned
    # These two put their binary in place with an install script. That may start the agent, so it runs
    # as the tests run agents: no network, no environment and a home of its own.
    agents_home="$(mktemp -d)"
    for agents_script in @anthropic-ai/claude-code/install.cjs opencode-ai/postinstall.mjs; do
        unshare --map-root-user --net env -i HOME="$agents_home" PATH="$PATH" \
            node "$agents_dir/node_modules/$agents_script"
    done
    rm -rf "$agents_home"
    echo "$agents_pinned" > "$agents_dir/installed"
fi
