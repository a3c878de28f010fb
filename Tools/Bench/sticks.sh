# shellcheck shell=bash
# The part of bench.sh that imports from slow sticks. bindfs holds each to 20 MB a second.

stick_count=4

plug_in() {
  for n in $(seq "$stick_count"); do
    mkdir -p "slow/$n"
    rm -f "fast/$n"/satchel/receipt-*
    bindfs --multithreaded --read-rate=20M --write-rate=20M "fast/$n" "slow/$n"
  done
}

unplug() {
  for stick in "${work:?}"/slow/*; do
    if mountpoint -q "$stick"; then fusermount -u "$stick"; fi
  done
}

sticks() {
  new_depot empty
  for n in $(seq "$stick_count"); do
    new_device empty "north-$n" 100 2
    mkdir -p "fast/$n"
    satchel device --store device export "fast/$n" --quiet
  done
  for _ in $(seq "${rounds:?}"); do
    copy empty depot
    plug_in
    measure_satchel one-stick depot --store depot import slow/1
    expect '"accepted":100,.*"photosStored":200,'
    unplug
    copy empty depot
    plug_in
    measure_satchel all-sticks depot --store depot import slow 2>errors
    expect '"accepted":400,.*"photosStored":800,'
    unplug
  done
  row one-stick "Import 100 MiB of photos from a stick of 20 MB/s"
  row all-sticks "  Four such sticks at once" "$(ratio all-sticks one-stick) x (target 1.3)"
}
