#!/bin/sh
# Usage: check-arm64.sh KIT PROGRAM
# Under qemu, with nothing but libc beside the kit: runs the demo, and closes the loop with a depot
# on this machine's program, through a damaged bundle.
set -eu
kit=$(realpath "$1") native=$(realpath "$2")
project=$(realpath "$(dirname "$0")/../..")
sysroot=$project/.build/arm64/sdks/debian13.artifactbundle/debian13/root
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

tar -xf "$kit"
grep -q aarch64 satchel-*/VERSION
mkdir libc && ln -s usr/lib libc/lib
cut -c2- "$sysroot/var/lib/dpkg/info/libc6.list" | tar -c -C "$sysroot" --no-recursion -T - | tar -x -C libc
emulated() { qemu-aarch64 -L libc satchel-*/files/bin/satchel "$@"; }
emulated demo demo --quiet >/dev/null

export SATCHEL_DEPOT=depot SATCHEL_DEVICE=device
"$native" depot init --name Check --quiet >/dev/null
"$native" depot form add "$project/samples/pump.form.json" --quiet
code=$("$native" depot invite north --out north.invite --quiet | cut -d' ' -f2)
emulated device init --no-lock --invite north.invite --code "$code" --quiet
head -c 2000000 /dev/urandom >attachment
emulated device add --form pump --answers "$project/samples/answers.json" --set serial=S-1 --photo attachment --quiet >/dev/null
mkdir stick
emulated device sync stick --quiet
dd if=/dev/zero of="$(ls stick/satchel/*.satchel)" bs=4096 seek=100 count=1 conv=notrunc status=none
"$native" depot import stick --json | grep -q '"status":"repaired"'
emulated device sync stick --quiet
emulated device reports --json | grep -q '"state":"SYNCED"'
echo "Passed on arm64."
