#!/bin/sh
# Usage: sh install.sh [--older]
# Installs Satchel for this user, beside the version that they have, and then switches to it in one
# step. Stopped at any moment, it leaves a program that runs. It never touches a store.
set -eu
umask 022
kit=$(cd "$(dirname "$0")" && pwd)
program=$HOME/.local/bin/satchel
versions=$HOME/.local/lib/satchel
share=${XDG_DATA_HOME:-$HOME/.local/share}

stop() {
  printf '%s\n' "$@" "The Satchel that you had, if any, is as it was." >&2
  exit 1
}

is_whole() { (cd "$1" && sha256sum --check --strict --quiet SHA256SUMS >&2); }

refuse_if_unfit() {
  is_whole "$kit" || stop "This kit is damaged or incomplete. Unpack it again, or get another copy."
  read -r version machine <"$kit/VERSION"
  [ "$machine" = "$(uname -m)" ] || stop "This kit is for $machine, and this computer is $(uname -m). Get a kit for that."
  current=$("$program" --version 2>/dev/null | cut -d' ' -f2)
  newest=$(printf '%s\n' "$current" "$version" | sort -V | tail -n 1)
  if [ "$newest" != "$version" ] && [ "${1:-}" != --older ]; then
    stop "You have Satchel $current, and this kit has only $version, which may not open your store." \
      "To install it all the same, run: sh install.sh --older"
  fi
}

# Only the listed files are copied, and a stick can give other bytes the second time.
copy_kit() {
  mkdir "$new"
  { cut -c67- "$kit/SHA256SUMS" && echo ./SHA256SUMS; } | tar -c -C "$kit" -T - | tar -x -C "$new" --no-same-owner &&
    chmod -R u=rwX,go=rX "$new" && chmod 755 "$new/files/bin/satchel" && is_whole "$new"
}

# The demo goes through the whole loop, in a folder of its own.
try_out() { TMPDIR=$new "$new/files/bin/satchel" demo --quiet >/dev/null && rm -rf "$new"/satchel-demo*; }

# FILE: replaces it in one step with what is on the input.
put() {
  mkdir -p "$(dirname "$1")"
  cat >"$1.new"
  mv -f "$1.new" "$1"
}

add_icons() {
  # A desktop entry unescapes its command twice.
  command=$(printf '%s' "$program" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
  put "$share/icons/hicolor/scalable/apps/satchel.svg" <"$new/files/share/icons/hicolor/scalable/apps/satchel.svg"
  for entry in "$new"/files/share/applications/*.desktop; do
    {
      grep -v '^Exec=' "$entry"
      printf 'Exec="%s" %s\n' "$command" "$(sed -n 's/^Exec=[^ ]* //p' "$entry")"
    } | put "$share/applications/$(basename "$entry")"
  done
}

refuse_if_unfit "$@"
mkdir -p "$versions" "$(dirname "$program")"
exec 9>"$versions/.lock"
flock 9

old=$(readlink "$program" || true)
new=$(mktemp -u "$versions/kit-$version-XXXXXX")
trap '[ "$(readlink "$program")" = "$new/files/bin/satchel" ] || rm -rf "$new"' EXIT
copy_kit || stop "It could not be copied to $versions. Make room on that disk, or try another copy of the kit."
try_out || stop "The new Satchel does not run on this computer. It needs Debian 12 or newer, and on arm64 Debian 13 or a system like it."
sync -f "$new"

# One that was not installed from a kit is kept too.
if [ -f "$program" ] && [ -z "$old" ]; then cp -p "$program" "$versions/earlier-satchel"; fi
ln -sfn "$new/files/bin/satchel" "$program.new"
mv -fT "$program.new" "$program"
add_icons
sync -f "$program"

# The last one stays, since it may be running.
for folder in "$versions"/kit-*; do
  [ "$folder" = "$new" ] || [ "$folder/files/bin/satchel" = "$old" ] || rm -rf "$folder"
done

echo "Satchel $version is installed. Start it from its icon, or as $program."
command -v python3 >/dev/null || echo "This computer has no python3. Only a depot needs it, to publish a workbook."
