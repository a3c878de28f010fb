#!/bin/sh
# Builds and runs samples/Embedding as an outside app would: from a clone with no tags, by the
# dependency line that the manual gives.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A repository of the working tree, so that what is not yet committed is checked too.
mkdir "$work/satchel" "$work/app"
tar -c --exclude .build Package.swift Sources Tests Tools samples | tar -x -C "$work/satchel"
git -C "$work/satchel" init --quiet --initial-branch main
git -C "$work/satchel" add .
git -C "$work/satchel" -c user.name=check -c user.email=check@localhost -c commit.gpgSign=false commit --quiet -m check

cp -r samples/Embedding/Sources "$work/app"
line=$(grep '^\.package(url: ' docs/embedding.md | sed "s|<Satchel's git URL>|file://$work/satchel|")
sed "s|\.package(name: \"satchel\", path: \"../..\")|$line|" \
  samples/Embedding/Package.swift >"$work/app/Package.swift"
swift build --package-path "$work/app" --disable-dependency-cache --quiet

(cd samples && "$work/app/.build/debug/Loop" "$work/out") | tail -3 >"$work/output"
printf 'Accepted: 1\nState: SYNCED\nEvidence: verified\n' | diff - "$work/output"
echo "The outside package builds, and does the loop."
