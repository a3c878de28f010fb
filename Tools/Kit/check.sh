#!/bin/sh
# Usage: check.sh KIT PROGRAM_1_0_0
# Installs the kit in a bare Debian 12 and 13, as an ordinary user with no network. There it runs
# the demo, and carries work that Satchel 1.0.0 left waiting through to the end.
set -eu
kit=$(realpath "$1") old=$(realpath "$2")
project=$(realpath "$(dirname "$0")/../..")

# HOME: a depot, and a device with one report that has reached no stick.
leave_work_waiting() {
  HOME=$1 XDG_DATA_HOME='' sh -eu -c '
    "$0" depot init --name Made-up --quiet
    "$0" depot form add "$1/pump.form.json" --quiet
    code=$("$0" depot invite north --out "$HOME/north.invite" | sed -n "s/^Code: //p")
    "$0" device init --invite "$HOME/north.invite" --code "$code" --quiet
    "$0" device add --form pump --answers "$1/answers.json" --set serial=S-1 --photo "$1/photos/pump.jpg" --quiet
  ' "$old" "$project/samples" >/dev/null
}

for release in bookworm trixie; do
  root=$project/.build/bare/$release
  if [ ! -e "$root.done" ]; then
    rm -rf "$root" && mkdir -p "$root"
    debootstrap --variant=minbase "$release" "$root" >/dev/null
    touch "$root.done"
  fi
  home=$root/home/field
  rm -rf "$home" && mkdir "$home"
  leave_work_waiting "$home"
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
satchel depot form add well.xlsx --json | grep -q 'no python3'
echo "Passed on Debian $(cat /etc/debian_version)."
INSIDE
done
