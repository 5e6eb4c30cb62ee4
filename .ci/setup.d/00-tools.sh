# Programs that the checks and the ignored tests run.

packages=(openssh-server iproute2 util-linux procps curl jq zsh)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi

tools=(nodejs=26 python=3.12 tmux=3.6a buf grpcurl)
if [ "$(cat "$HERDR_CI_CACHE/tools/wanted" 2>/dev/null)" != "${tools[*]}" ]; then
  verb=$([ -d "$HERDR_CI_CACHE/tools/conda-meta" ] && echo install || echo create)
  micromamba "$verb" --yes --quiet --prefix "$HERDR_CI_CACHE/tools" --channel conda-forge "${tools[@]}"
  echo "${tools[*]}" >"$HERDR_CI_CACHE/tools/wanted"
fi
