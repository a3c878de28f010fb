#!/bin/sh
# Usage: check.sh KIT
# Installs the kit in a bare Debian 12 and 13, as an ordinary user with no network. There it runs
# the demo, and carries the work that waits in the golden stores through to the end.
set -eu
kit=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../..")

for release in bookworm trixie; do
  root=$project/.build/bare/$release
  if [ ! -e "$root.done" ]; then
    rm -rf "$root" && mkdir -p "$root"
    debootstrap --variant=minbase "$release" "$root" >/dev/null
    touch "$root.done"
  fi
  home=$root/home/field
  rm -rf "$home" && mkdir "$home"
  mkdir -p "$home/.local/share/satchel"
  cp -R "$project/Formats/golden/1/depot" "$project/Formats/golden/1/device" "$home/.local/share/satchel"
  chmod -R u+w "$home"
  cp "$kit" "$home/kit.tar.gz"
  cp "$project/samples/well.xlsx" "$home"
  chown -R 1000:1000 "$home"

  unshare --net --pid --fork --mount-proc="$root/proc" \
    chroot --userspec 1000:1000 --groups '' "$root" env -i HOME=/home/field PATH=/home/field/.local/bin:/usr/bin sh -eu <<'INSIDE'
cd
tar -xf kit.tar.gz
sh satchel-*/install.sh
satchel demo demo --quiet
mkdir stick
satchel device sync stick --quiet
satchel depot import stick --quiet >/dev/null
satchel device sync stick --quiet
satchel device reports --json | grep -q '"state":"SYNCED"'
if satchel device reports --json | grep -q '"state":"PENDING"'; then exit 1; fi
satchel depot form add well.xlsx --json | grep -q 'no python3'
echo "Passed on Debian $(cat /etc/debian_version)."
INSIDE
done
