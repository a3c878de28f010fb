#!/bin/sh
# Usage: build-release.sh COMMIT FOLDER
# Builds the program as it was at a commit of this repository, and leaves it as FOLDER/satchel.
set -eu
cd "$(dirname "$0")/.."
commit=$1 folder=$2

if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
  echo "This clone lacks the released commit $commit. Run: git fetch --unshallow" >&2
  exit 1
fi

rm -rf "$folder"
mkdir -p "$folder/source"
git archive "$commit" | tar -x -C "$folder/source"
swift build --package-path "$folder/source" --product satchel --quiet
mv "$folder/source/.build/debug/satchel" "$folder/satchel"
rm -rf "$folder/source"
