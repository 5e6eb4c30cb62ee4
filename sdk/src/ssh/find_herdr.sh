# Runs on the far machine, with $arguments and $login set, and prints the reply of the first herdr that
# gives one. It is one block, so that sh has read all of it before anything can take its input.
{
    reply() {
        # The empty line ends whatever a login script left unfinished.
        echo
        grep -a '^herdr-reply '
    }

    ask() {
        [ -x "$1" ] || return
        export HERDR_BIN_PATH="$1"
        line="exec \"\$HERDR_BIN_PATH\" remote-helper $arguments"
        # A server, and so its panes, should get the PATH of a login rather than sshd's.
        $login && "$SHELL" -lc "$line" | reply && exit
        sh -c "$line" | reply && exit
    }

    ask "$(command -v herdr)"
    for dir in ~/.local/bin ~/.cargo/bin ~/bin /usr/local/bin /opt/homebrew/bin \
        /home/linuxbrew/.linuxbrew/bin ~/.nix-profile/bin ~/.local/share/mise/shims; do
        ask "$dir/herdr"
    done
    ask "$("$SHELL" -lc 'echo; command -v herdr' | tail -n 1)"
    exit 0
} </dev/null 2>/dev/null
