#!/bin/sh
# Usage: on-debian13.sh COMMAND…
# Runs a command in this folder on Debian 13. On another system it needs root, and keeps a bare one
# in .build for that.
set -eu
project=$(realpath "$(dirname "$0")/..")
! grep -qs '^13' /etc/debian_version || exec env PATH=/usr/bin:/usr/sbin "$@"

root=$project/.build/debian13/root
if [ ! -e "$root.done" ]; then
  "$project/Tools/need-packages.sh" debootstrap
  rm -rf "$root" && mkdir -p "$root"
  debootstrap --variant=minbase --include=make trixie "$root" >/dev/null
  touch "$root.done"
fi
cp /etc/hosts /etc/resolv.conf "$root/etc"
mkdir -p "$root$project"

# The mounts are in a namespace of their own, so none outlasts the command.
exec unshare --mount --pid --fork --kill-child --mount-proc="$root/proc" sh -eu -s "$root" "$project" "$@" <<'INSIDE'
root=$1 project=$2
shift 2
mount --rbind /dev "$root/dev"
mount --bind "$project" "$root$project"
chroot "$root" env -C "$project" HOME=/root PATH=/usr/bin:/usr/sbin "$@" </dev/null
INSIDE
