#!/usr/bin/env bash
# Finds or installs the programs that the tests drive, then runs a command with them on PATH.
#
#   scripts/tools.sh [COMMAND [ARG...]]
#
# A program already on PATH is used as it is. Others come from Debian (as root) or conda-forge
# (with micromamba) and live in $SIDENOTE_TOOLS. Whatever cannot be had is named, with exit 1.
set -euo pipefail

tools=${SIDENOTE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/sidenote/tools}
mkdir -p "$tools/bin"
export PATH="$PATH:$tools/bin"
missing=()

has() { command -v "$1" >/dev/null; }

# debian PROGRAM PACKAGE...
debian() {
  local program=$1
  shift
  if ! has "$program" && has apt-get && [ "$(id -u)" = 0 ]; then
    echo "installing $*" >&2
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
  fi
  has "$program" || missing+=("$program (Debian: apt-get install $*)")
}

# prefix NAME SPEC installs a conda-forge package in a folder of its own.
prefix() {
  [ -d "$tools/$1/bin" ] && return
  if has micromamba; then
    echo "installing $2" >&2
    micromamba create -y -q -p "$tools/$1" -c conda-forge --override-channels "$2" >/dev/null && return
  fi
  missing+=("$2 (conda-forge: put micromamba on PATH, or install it in $tools/$1)")
  return 1
}

# conda PROGRAM SPEC
conda() {
  has "$1" && return
  if prefix "$1" "$2"; then
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$tools/$1/bin/$1" >"$tools/bin/$1"
    chmod +x "$tools/bin/$1"
  fi
}

# neovim MINOR SPEC provides nvim-MINOR, from PATH when that Neovim is the version wanted.
neovim() {
  has "nvim-$1" && return
  if has nvim && [[ $(nvim --version) == "NVIM v$1."* ]]; then
    ln -sf "$(command -v nvim)" "$tools/bin/nvim-$1"
  elif prefix "nvim-$1" "$2"; then
    ln -sf "$tools/nvim-$1/bin/nvim" "$tools/bin/nvim-$1"
  fi
}

for program in go node npm git; do
  has "$program" || missing+=("$program")
done
debian chromium-headless-shell chromium-headless-shell fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji
debian firefox-esr firefox-esr
debian tmux tmux
neovim 0.11 nvim=0.11.7
neovim 0.12 nvim=0.12.2
conda hx helix=25.07.1
conda golangci-lint golangci-lint=2.12.2
conda stylua stylua=2.5.2
conda lua-language-server lua-language-server=3.17.1
conda mkdocs mkdocs=1.6.1
conda shellcheck shellcheck
prefix pymdown pymdown-extensions=10.21 || true
prefix nbformat nbformat=5.10.4 || true
prefix code-server code-server=4.114.0 || true

if [ ${#missing[@]} -gt 0 ]; then
  printf 'missing: %s\n' "${missing[@]}" >&2
  exit 1
fi
export SIDENOTE_TOOLS=$tools
exec "${@:-true}"
