#!/usr/bin/env bash
# Builds the release archives in dist/. `make dist` runs it once the libraries and the .vsix are built.
#
#   scripts/dist.sh VERSION [OS/ARCH...]
set -euo pipefail
cd "$(dirname "$0")/.."

version=$1
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist
node scripts/licences.js "$@" >"$stage/THIRD-PARTY-LICENCES.txt"

for target in "$@"; do
  export GOOS=${target%/*} GOARCH=${target#*/} CGO_ENABLED=0
  name=sidenote-$version-$GOOS-$GOARCH
  echo "$name" >&2
  mkdir -p "$stage/$name/editors"
  go vet -trimpath ./...
  go build -trimpath -ldflags "-s -w -X main.release=$version" -o "$stage/$name/" ./cmd/sidenote
  cp -R LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs plugin build/sidenote.vsix "$stage/THIRD-PARTY-LICENCES.txt" "$stage/$name"
  cp -R editors/nvim "$stage/$name/editors"
  if [ "$GOOS" = windows ]; then
    (cd "$stage" && zip -qr - "$name") >"dist/$name.zip"
  else
    tar -czf "dist/$name.tar.gz" -C "$stage" "$name"
  fi
done

cp build/sidenote.vsix "dist/sidenote-$version.vsix"
(cd dist && shasum -a 256 sidenote-* >SHA256SUMS)
