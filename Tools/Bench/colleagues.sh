# shellcheck shell=bash
# The part of bench.sh in which ten colleagues use the console over TLS, beside an import.

# NAME NUMBER: one browser goes from page to page, a second apart, until the file `over` is there.
browse() {
  local pages=('' reports 'reports?text=cracked' "report?id=$report" 'summary?form=pump' review plan devices map week) turn=$2
  sleep "0.$2"
  until [ -e over ]; do
    curl -sfk --noproxy '*' -b "jar$2" -o "page$2" -w '%{time_total}\n' "$lan${pages[turn++ % ${#pages[@]}]}" >>"results/$1"
    # As a page's script does, while reports are still being read.
    ! grep -q data-indexing "page$2" || curl -sfk --noproxy '*' -b "jar$2" -H "Origin: ${lan%/}" -d '' -o "page$2" "${lan}index"
    sleep 1
  done
}

# NAME, and the command during which they browse.
ten_browse() {
  local browsers=() number
  rm -f over
  for number in {0..9}; do
    browse "$1" "$number" &
    browsers+=($!)
  done
  "${@:2}" >output
  touch over
  wait "${browsers[@]}"
}

colleagues() {
  local lan report number
  planned_reports 10000
  planned_stick south 50000
  report=$(satchel depot --store depot reports --search good --json | jq -r '.reports[0].reportId')

  rm -f address
  satchel depot --store depot serve --lan 127.0.0.1:0 --media stick --json >address &
  local server=$!
  until [ -s address ]; do sleep 0.1; done
  lan=$(jq -r .lanUrl address)
  for number in {0..9}; do
    curl -sk --noproxy '*' -c "jar$number" "$(satchel depot --store depot staff add "C$number" --role reviewer --json | jq -r .joinUrl)"
  done
  ten_browse idle sleep 10
  ten_browse busy satchel depot --store depot import stick
  ten_browse after sleep 15
  kill "$server" && wait "$server"
  row idle "A page, for each of ten colleagues, at 10,000 reports" "the slowest $(worst idle)"
  row busy "  while 50,000 more are imported" "the slowest $(worst busy) (target 500 ms)"
  row after "  while those are indexed" "the slowest $(worst after)"
}
