#!/usr/bin/env bash
# Measures the release build beside its peers, and prints one table. See docs/performance.md.
# Usage: bench.sh [real] [photos] [sticks] [reports] [upkeep] [secrecy] [memory] [growth] [repair] [screens] [colleagues] [forms] [lists] [phones] [network] [archive]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
PATH="$root/.build/release:$root/.build/age/bin:$PATH"
rounds=${ROUNDS:-5}
# shellcheck source=Tools/Bench/peers.sh
. "$root/Tools/Bench/peers.sh"
# shellcheck source=Tools/Bench/network.sh
. "$root/Tools/Bench/network.sh"
# shellcheck source=Tools/Bench/sticks.sh
. "$root/Tools/Bench/sticks.sh"
# shellcheck source=Tools/Bench/growth.sh
. "$root/Tools/Bench/growth.sh"
# shellcheck source=Tools/Bench/forms.sh
. "$root/Tools/Bench/forms.sh"
# shellcheck source=Tools/Bench/lists.sh
. "$root/Tools/Bench/lists.sh"
# shellcheck source=Tools/Bench/phones.sh
. "$root/Tools/Bench/phones.sh"
# shellcheck source=Tools/Bench/archive.sh
. "$root/Tools/Bench/archive.sh"
# shellcheck source=Tools/Bench/screens.sh
. "$root/Tools/Bench/screens.sh"
# shellcheck source=Tools/Bench/colleagues.sh
. "$root/Tools/Bench/colleagues.sh"
# shellcheck source=Tools/Bench/real.sh
. "$root/Tools/Bench/real.sh"

# conda-forge's age is newer and quicker than Debian's, so it is the fairer peer.
if [ ! -e "$root/.build/age" ] && command -v micromamba >/dev/null; then
  micromamba create -q -y -p "$root/.build/age" -c conda-forge age >/dev/null || true
fi
work=$(mktemp -d "${BENCH_DIR:-$root/.build}/bench.XXXXXX")
trap 'jobs -p | xargs -r kill; unplug; rm -rf "$work"' EXIT
cd "$work"

# Runs a command, and adds its seconds to the results of that name.
measure() {
  local name=$1 start=$EPOCHREALTIME
  shift
  "$@" >output
  awk "BEGIN { print $EPOCHREALTIME - $start }" >>"results/$name"
}

# The same for satchel, with its peak memory too.
measure_satchel() {
  local name=$1
  shift
  measure "$name" /usr/bin/time -f %M -a -o "results/$name.kb" satchel "$@" --json
}

expect() { grep -q "$1" output || { echo "Expected $1 in: $(head -c 600 output)" >&2 && exit 1; }; }
middle() { sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
median() { middle <"results/$1"; }
# The median of each round's own ratio, since the machine's speed drifts from round to round.
ratio() { paste "results/$1" "results/$2" | awk '{ printf "%.2f\n", $1 / ($2 > 0 ? $2 : 0.01) }' | middle; }
fresh() { rm -rf "$@" && mkdir "$@"; }
copy() { rm -rf "$2" && cp -a "$1" "$2" && sync; }
evict() { sync && find "$1" -type f -exec satchel-bench evict {} +; }

# NAME, what it is, and optionally how it compares.
row() {
  local peak=""
  [ ! -e "results/$1.kb" ] || peak=$(sort -g "results/$1.kb" | awk 'END { printf "%.0f MB", $1 * 1.024 / 1000 }')
  printf '| %-62s | %8.3f s | %6s | %-44s |\n' "$2" "$(median "$1")" "$peak" "${3:-}"
}

new_depot() {
  rm -rf "$1"
  SATCHEL_RECOVERY_CODE=$(satchel depot --store "$1" init --name Bench --json | jq -r .recoveryCode)
  export SATCHEL_RECOVERY_CODE
  satchel depot --store "$1" form add "$root/samples/pump.form.json" --quiet
}

new_pair() { new_depot depot && new_device depot north "$@"; }

# DEPOT ACCOUNT REPORTS PHOTOS: a device whose reports each have that many photos of 512 KiB.
new_device() {
  local depot=$1 account=$2 reports=$3 photos=$4
  rm -rf device invite
  fresh source
  satchel device --store device init --no-lock --invite invite --quiet \
    --code "$(satchel depot --store "$depot" invite "$account" --out invite --quiet | cut -d' ' -f2)"
  openssl enc -aes-128-ctr -K "$(openssl rand -hex 16)" -iv "$(openssl rand -hex 16)" \
    < <(head -c $((reports * photos * 524288)) /dev/zero) | split -b 524288 -d -a 6 - source/
  awk -v reports="$reports" -v photos="$photos" 'BEGIN { for (r = 0; r < reports; r++) {
    list = ""; for (p = 0; p < photos; p++) list = list sprintf("%s\"%06d\"", p ? "," : "", r * photos + p)
    printf "{\"form\":\"pump\",\"answers\":{\"serial\":\"S-%d\",\"condition\":\"good\"},\"photos\":[%s]}\n", r, list
  } }' >source/batch.jsonl
  satchel device --store device add --batch source/batch.jsonl --quiet
}

photos() {
  new_pair 1000 2
  set_up_peers
  copy depot depot.empty
  for _ in $(seq "$rounds"); do
    for peer in pipeline nncp cp; do
      fresh stick received spool spool/field spool/depot && evict source
      measure "export-$peer" "export_$peer"
      evict stick
      measure "import-$peer" "import_$peer"
    done
    for parity in 0 5; do
      fresh stick received && evict device
      measure_satchel "export-$parity" device --store device export stick --parity "$parity"
      expect '"photos":2000,'
    done
    copy depot.empty depot
    evict stick
    measure_satchel import depot --store depot import stick
    expect '"accepted":1000,.*"photosStored":2000,'
  done
  row export-pipeline "Export 1,000 reports with 2,000 photos: the stock pipeline"
  row export-nncp "  NNCP" "$(ratio export-nncp export-pipeline) x the pipeline"
  row export-cp "  cp -r and sync" "$(ratio export-cp export-pipeline) x"
  row export-0 "  Satchel, --parity 0" "$(ratio export-0 export-pipeline) x"
  row export-5 "  Satchel, default parity" "$(ratio export-5 export-pipeline) x (target 0.80)"
  row import-pipeline "Import them: the stock pipeline"
  row import-nncp "  NNCP" "$(ratio import-nncp import-pipeline) x the pipeline"
  row import-cp "  cp -r and sync" "$(ratio import-cp import-pipeline) x"
  row import "  Satchel, receipt included" "$(ratio import import-pipeline) x (target 0.50), $(ratio import import-cp) x cp"
}

# A copy of the empty depot NAME that has imported EACH reports from each of its 50 devices.
grow_depot() {
  copy empty "$1"
  satchel-bench bundles empty fleet "$1.history" "$2" 0
  measure_satchel "fill-$1" depot --store "$1" import "$1.history"
}

reports() {
  new_depot empty
  satchel-bench enrol empty fleet 50
  satchel-bench bundles empty fleet first 2000 0
  new_depot lone
  satchel-bench enrol lone lone-fleet 1
  satchel-bench bundles lone lone-fleet single 100000 0
  grow_depot million 20000
  satchel-bench bundles million fleet later 2000 20000 million.history
  for _ in $(seq "$rounds"); do
    measure verify satchel-bench verify 100000
    for pair in empty:first lone:single million:later; do
      copy "${pair%:*}" depot
      evict "${pair#*:}"
      measure_satchel "into-${pair%:*}" depot --store depot import "${pair#*:}"
      expect '"accepted":100000,'
    done
    for pair in empty:first lone:single; do
      copy "${pair%:*}" depot
      evict "${pair#*:}"
      measure "bare-${pair%:*}" satchel-bench bare depot "${pair#*:}" depot/receipts
    done
  done
  row verify "Verify 100,000 Ed25519 signatures alone, on all cores"
  row into-empty "  Import 100,000 reports from 50 devices" "$(ratio verify into-empty) of that rate (target 0.40)"
  row bare-empty "    A bare loop that only verifies and stores them" "$(ratio verify bare-empty) of that rate"
  row into-lone "  Import them from one device" "$(ratio verify into-lone) of that rate (target 0.40)"
  row bare-lone "    The bare loop" "$(ratio verify bare-lone) of that rate"
  row into-million "  From 50 devices into a depot of a million" "$(ratio into-empty into-million) of the empty rate (target 0.70)"
  row fill-million "  Import a million at once"

  grow_depot thousand 20
  grow_depot tenth 2000
  declare -A report
  for size in thousand:20 tenth:2000 million:20000; do
    # Each device checks in, so that it is up to date as it would be in use.
    satchel-bench bundles "${size%:*}" fleet "${size%:*}.news" 0 "${size#*:}" "${size%:*}.history"
    satchel depot --store "${size%:*}" import "${size%:*}.news" --json >output
    satchel depot --store "${size%:*}" reports --account inspector-7 --json >output
    report[${size%:*}]=$(head -c 99 output | cut -d'"' -f6)
  done
  for _ in $(seq $((3 * rounds))); do
    for size in thousand tenth million; do
      fresh stick
      measure "status-$size" satchel depot --store "$size" status --json
      measure "show-$size" satchel depot --store "$size" show "${report[$size]}"
      measure "short-$size" satchel depot --store "$size" show "${report[$size]: -8}"
      measure "receipt-$size" satchel depot --store "$size" receipts stick --account inspector-7
      measure "evidence-$size" satchel depot --store "$size" evidence "${report[$size]}" --out stick/a.zip
    done
  done
  row status-million "At a million reports: status" "$(ratio status-million status-thousand) x its time at a thousand (target 2)"
  row show-million "  show" "$(ratio show-million show-thousand) x"
  row short-million "  show, by short ID" "$(ratio short-million short-thousand) x"
  row receipt-million "  one device's receipt" "$(ratio receipt-million receipt-thousand) x"
  row evidence-million "  an evidence package of one report" "$(ratio evidence-million evidence-tenth) x its time at 100,000"

  measure_satchel list depot --store million reports
  row list "  list them all" "(target 192 MB)"

  rm -rf million* depot
  grow_depot quarter 5000
  for format in csv xlsx; do
    measure_satchel "$format" depot --store quarter export --form pump --out "table.$format"
    expect '"rows":250000,'
    row "$format" "Export 250,000 reports as $format" "(target 128 MB)"
  done
}

# NAME FOLDER [OPTION]. The folder is on the depot's own disk, so the backup exits 3.
measure_backup() {
  measure "$1" sh -c '"$@" || [ $? = 3 ]' - /usr/bin/time -q -f %M -a -o "results/$1.kb" \
    satchel depot --store depot backup "${@:2}" --json
  expect '"photosCopied"'
}

# What encryption costs a backup, and a lock an export.
secrecy() {
  new_pair 500 2
  copy device locked
  export SATCHEL_PASSPHRASE="a made-up passphrase"
  satchel device --store locked lock --quiet
  for _ in $(seq "${rounds:?}"); do
    for store in device locked; do
      fresh stick && evict "$store"
      measure_satchel "export-$store" device --store "$store" export stick
    done
  done
  unset SATCHEL_PASSPHRASE
  satchel depot --store depot import stick --quiet >output
  for _ in $(seq "$rounds"); do
    rm -rf backup && evict depot
    measure_backup backup-clear backup --unencrypted
    rm -rf backup && evict depot
    measure_backup backup-encrypted backup
  done
  row export-device "Export 500 MB of photos from an open device"
  row export-locked "  From a locked one" "$(ratio export-locked export-device) x"
  row backup-clear "Back up 500 MB of photos in the clear"
  row backup-encrypted "  Encrypted" "$(ratio backup-encrypted backup-clear) x"
  rm -rf backup locked
}

upkeep() {
  new_pair 1000 2
  fresh stick
  satchel device --store device export stick --quiet
  satchel depot --store depot import stick --quiet >output
  satchel-bench enrol depot fleet 50
  satchel-bench bundles depot fleet history 4000 0
  satchel depot --store depot import history --quiet >output
  evict depot
  measure_backup backup-first backup
  evict depot
  measure_satchel check-all depot --store depot check
  expect '"ok":true,"operations":201000,"photos":2000,'
  satchel-bench bundles depot fleet news 20 4000 history
  satchel depot --store depot import news --quiet >output
  evict depot && evict backup
  measure_backup backup-next backup
  evict depot
  measure_satchel check-new depot --store depot check --new
  expect '"ok":true,'
  row check-all "Check 200,000 reports and 2,000 photos"
  row check-new "  check --new, 1,000 reports later" "$(ratio check-new check-all) x"
  row backup-first "  The first backup"
  row backup-next "  The next, 1,000 reports later" "$(ratio backup-next backup-first) x"

  rm -rf backup history
  measure_satchel pack depot --store depot evidence --all --out all.tar
  measure_satchel verify-package verify all.tar --depot "$(satchel depot --store depot keys --json | jq -r .fingerprint)"
  expect '"status":"verified"'
  row pack "  An evidence package of them all, as a tar" "(target 192 MB)"
  row verify-package "  verify"
}

memory() {
  for size in 1000:2 10000:2 100000:0; do
    new_pair "${size%:*}" "${size#*:}"
    fresh source stick
    measure_satchel "out-$size" device --store device export stick
    measure_satchel "in-$size" depot --store depot import stick
    measure_satchel "back-$size" device --store device receive stick
    expect "\"SYNCED\":${size%:*},"
    measure_satchel "list-$size" device --store device reports
    row "out-$size" "One device, ${size%:*} reports with ${size#*:} photos each: export" "(target 192 MB)"
    row "in-$size" "  import"
    row "back-$size" "  receive"
    row "list-$size" "  list them"
  done
  new_pair 1 0
  { printf 'P6\n8660 5774\n255\n' && head -c $((8660 * 5774 * 3)) /dev/urandom; } | cjpeg -quality 85 >large.jpg
  measure_satchel shrink device --store device add --form pump --set serial=000 condition=good --photo large.jpg
  row shrink "Shrink a 50-megapixel JPEG of $(($(stat -c %s large.jpg) / 1000000)) MB" "(target 150 MB)"
}

repair() {
  new_pair 1000 2
  for parity in 5 0; do
    fresh stick
    copy depot "depot-$parity"
    satchel device --store device export stick --parity "$parity" --quiet
    bundle=$(find stick -name '*.satchel')
    dd if=/dev/zero of="$bundle" bs=4096 seek=$(($(stat -c %s "$bundle") / 40960)) count=1 conv=notrunc status=none
    evict stick
    # A partial import exits with 3.
    measure "hole-$parity" sh -c "satchel depot --store depot-$parity import stick --json || test \$? = 3"
    row "hole-$parity" "Import with 4 KiB zeroed, parity $parity" "$(grep -o '"photosStored":[0-9]*' output | sed -n '1s/.*://p') of 2000 photos delivered"
  done
}

echo "$(nproc) cores of$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2), age $(age_version), medians of $rounds rounds"
printf '| %-62s | %10s | %6s | %-44s |\n|---|--:|--:|---|\n' work time memory compared
parts=(real photos sticks reports upkeep secrecy memory growth repair screens colleagues forms lists phones network archive)
[ $# -gt 0 ] || set -- "${parts[@]}"
for part in "$@"; do
  [[ " ${parts[*]} " == *" $part "* ]] || { echo "No part $part" >&2 && exit 64; }
  mkdir results
  "$part"
  find . -mindepth 1 -maxdepth 1 -exec rm -rf {} +
done
