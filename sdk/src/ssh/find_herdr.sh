# Runs on the far machine, with $session and $start set, and prints the reply of the first herdr that
# gives one. It is one block, so that sh has read all of it before anything can take its input.
{
    ask() {
        [ -x "$1" ] || return
        # A server, and so its panes, should get the PATH of a login rather than sshd's.
        if [ -n "$start" ]; then
            "$SHELL" -lc "exec '$1' --session=$session open-tcp --start" | grep -a '^herdr-reply ' && exit
        fi
        "$1" "--session=$session" open-tcp $start | grep -a '^herdr-reply ' && exit
    }

    ask "$(command -v herdr)"
    for dir in ~/.local/bin ~/.cargo/bin ~/bin /usr/local/bin /opt/homebrew/bin \
        /home/linuxbrew/.linuxbrew/bin ~/.nix-profile/bin ~/.local/share/mise/shims; do
        ask "$dir/herdr"
    done
    ask "$("$SHELL" -lc 'echo; command -v herdr' | tail -n 1)"
    exit 0
} </dev/null 2>/dev/null
