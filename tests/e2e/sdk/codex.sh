# Stands in for Codex, whose state is told by its title. It answers a line with its directory's name.
printf '\033]0;codex\007ready\n> '
while read -r line; do
    printf '\033]0;⠋ codex\007'
    sleep 0.5
    printf '\033[2J\033[H%s in %s\n> \033]0;codex\007' "$line" "${PWD##*/}"
done
