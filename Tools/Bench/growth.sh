# shellcheck shell=bash
# The part of bench.sh that does each job at two sizes, and compares their processor time.

# Like measure, but for the processor's seconds.
measure_processor() {
  local name=$1 TIMEFORMAT='%3U %3S'
  shift
  { time "$@" >output 2>errors; } 2>&1 | awk '{ print $1 + $2 }' >>"results/$name"
}

processor_seconds() { awk -v tick="$(getconf CLK_TCK)" '{ print ($14 + $15) / tick }' "/proc/$1/stat"; }

# NAME, a process that goes on running, and a command during which its processor time counts.
measure_process() {
  local name=$1 process=$2 before
  before=$(processor_seconds "$process")
  shift 2
  "$@" >output
  awk "BEGIN { print $(processor_seconds "$process") - $before }" >>"results/$name"
}

# NAME and what it is, for results named NAME-1 and NAME-10.
growth_row() { row "$1-10" "$2" "$(ratio "$1-10" "$1-1") x a tenth of it (target 12)"; }

start_sync_server() {
  rm -f address
  satchel depot --store depot serve --sync 127.0.0.1:0 --quiet >address &
  server=$!
  until [ -s address ]; do sleep 0.1; done
}

stop_server() { kill "$server" && wait "$server"; }

# Sends the reports in a file as a keyless app's.
post_reports() {
  curl -sf --noproxy '*' -H "Authorization: Bearer $token" --json "@$1" "$(tail -1 address)/v1/reports/sync"
}

post_one_by_one() {
  for n in $(seq 100); do
    app_request "$1-$n" 1 >request.json
    post_reports request.json
  done
}

# LOCAL_ID COUNT: that many versions of one report.
app_request() {
  jq -n --arg id "$1" --argjson count "$2" '{deviceId: "phone", appVersion: "1", schemaVersion: 1,
    reports: [range($count) | {localId: $id, assignmentId: "job", payload: {serial: "S-\(.)", condition: "good"}}]}'
}

new_depot_for_app() {
  new_depot depot
  token=$(satchel depot --store depot token north --quiet)
  printf 'id,account,form\njob,north,pump\n' >jobs.csv
  satchel depot --store depot assignments import jobs.csv --quiet >output
}

long_history() {
  new_depot empty
  new_device empty north 1 0
  local report versions=1
  report=$(satchel device --store device reports --json | jq -r '.reports[0].reportId')
  for scale in 1 10; do
    while [ "$versions" -lt $((100 * scale)) ]; do
      versions=$((versions + 1))
      satchel device --store device amend "$report" --set "serial=S-$versions" --quiet
      satchel device --store device complete "$report" --quiet
    done >output
    fresh stick
    satchel device --store device export stick --quiet
    for _ in $(seq "${rounds:?}"); do
      copy empty depot
      measure_processor "history-$scale" satchel depot --store depot import stick --json
      expect "\"accepted\":$versions,"
    done
  done
  growth_row history "Import 1,000 versions of one report"

  new_depot_for_app
  start_sync_server
  for round in $(seq "$rounds"); do
    for scale in 1 10; do
      app_request "$round-$scale" $((100 * scale)) >request.json
      measure_process "app-history-$scale" "$server" post_reports request.json
    done
  done
  stop_server
  growth_row app-history "  The same from an app, in one request"
}

wide_forms() {
  for scale in 1 10; do
    new_depot empty
    jq -n --argjson count $((100 * scale)) '[range($count) | {key: "f\(.)", value: .}] | from_entries' >answers.json
    jq '{id: "wide", version: 1, schema: {type: "object", properties: map_values({type: "number"})}}' answers.json >wide.json
    jq -c 'range(100) as $n | {form: "wide", answers: .}' answers.json >wide.jsonl
    jq -r '(["id", "account", "form"] + keys_unsorted), (range(200) as $n | [$n, "north", "wide"] + [.[]]) | @csv' answers.json >wide.csv
    satchel depot --store empty form add wide.json --quiet >output
    new_device empty north 1 0
    copy device device.empty
    for _ in $(seq "$rounds"); do
      copy empty depot
      copy device.empty device
      fresh stick
      measure_processor "wide-add-$scale" satchel device --store device add --batch wide.jsonl
      satchel device --store device export stick --quiet
      measure_processor "wide-import-$scale" satchel depot --store depot import stick --json
      expect '"accepted":101,'
      measure_processor "wide-table-$scale" satchel depot --store depot assignments import wide.csv
    done
  done
  growth_row wide-add "Add 100 reports of 1,000 fields"
  growth_row wide-import "  Import them"
  growth_row wide-table "Import a table of 200 rows and 1,000 columns"
}

many_forms() {
  new_depot_for_app
  start_sync_server
  measure_process forms-0 "$server" post_one_by_one before
  for version in $(seq 20); do
    jq -n --argjson version "$version" '{id: "villages", version: $version,
      schema: {type: "object", properties: {village: {enum: [range(5000) | "village-\(.)"]}}}}' >villages.json
    satchel depot --store depot form add villages.json --quiet >output 2>errors
  done
  post_one_by_one warming >output
  measure_process forms-20 "$server" post_one_by_one after
  stop_server
  row forms-20 "100 requests, beside 20 versions of a large form" "$(ratio forms-20 forms-0) x without them"
}

idle_watch() {
  new_depot depot
  fresh stick
  (cd stick && seq 100000 | xargs touch)
  satchel depot --store depot import --watch stick --quiet >watching &
  server=$!
  sleep 15
  # Long enough to take in one of its full searches.
  measure_process watch "$server" sleep 125
  stop_server
  row watch "Watch 100,000 foreign files for 125 seconds" "$(awk "BEGIN { printf \"%.1f\", $(median watch) / 1.25 }")% of a core"
}

growth() {
  long_history
  wide_forms
  many_forms
  idle_watch
}
