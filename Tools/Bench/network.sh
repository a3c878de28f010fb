#!/usr/bin/env bash
# The part of bench.sh that sets 100 clients on the sync routes at once.

clients=100

# Devices with 20 reports each, and a photo of 256 KiB in every report.
new_clients() {
  new_depot empty
  satchel depot --store empty config set storageFloorBytes 0 --quiet
  fresh fleet
  { echo id,account,form && seq -f 'job-%g' "$clients" | sed 's/job-\(.*\)/&,north-\1,pump/'; } >jobs.csv
  satchel depot --store empty assignments import jobs.csv --quiet >output
  for n in $(seq "$clients"); do
    fresh source
    satchel device --store "fleet/$n" init --no-lock --invite source/invite --quiet \
      --code "$(satchel depot --store empty invite "north-$n" --out source/invite --quiet | cut -d' ' -f2)"
    head -c $((20 * 262144)) /dev/urandom | split -b 262144 -d - source/
    seq -w 0 19 | sed 's/.*/{"form":"pump","answers":{"serial":"S-&","condition":"good"},"photos":["&"]}/' >source/batch.jsonl
    satchel device --store "fleet/$n" add --batch source/batch.jsonl --quiet
    satchel depot --store empty token "north-$n" --quiet >"fleet/$n.token"
    head -c 5000000 /dev/urandom >"fleet/$n.photo"
    seq 200 | sed "s/.*/{\"localId\":\"&\",\"assignmentId\":\"job-$n\",\"payload\":{\"serial\":\"S-&\",\"condition\":\"good\"}}/" |
      paste -sd, | sed 's/.*/{"deviceId":"phone","appVersion":"1","schemaVersion":1,"reports":[&]}/' >"fleet/$n.json"
  done
}

device_client() { satchel device --store "devices/$1" sync "$url" --json | grep -q '"SYNCED":20,'; }

app_client() {
  local call=(curl -sf --retry 5 -H "Authorization: Bearer $(cat "fleet/$1.token")") report
  report=$("${call[@]}" "$url/v1/reports/sync" --json "@fleet/$1.json" | sed 's/.*"serverId":"\([^"]*\)".*/\1/')
  "${call[@]}" "$url/v1/reports/$report/photos" -F "photo=@fleet/$1.photo" | grep -q sha256
}

stick_client() { mkdir "sticks/$1" && satchel device --store "devices/$1" export "sticks/$1" --parity 0 --quiet; }
stick_receiver() { satchel device --store "devices/$1" receive "sticks/$1" --json | grep -q '"SYNCED":20,'; }

at_once() {
  local ids=() id
  for n in $(seq "$clients"); do
    "$1" "$n" &
    ids+=($!)
  done
  for id in "${ids[@]}"; do wait "$id" || return; done
}

by_sticks() { at_once stick_client && satchel depot --store depot import sticks --json && at_once stick_receiver; }

# NAME, the client, and whether one more sends half a request and then nothing.
crowd() {
  copy empty depot
  copy fleet devices
  rm -f address
  satchel depot --store depot serve --sync 127.0.0.1:0 --quiet >address &
  local server=$!
  until [ -s address ]; do sleep 0.1; done
  url=$(tail -1 address)
  if [ "$3" = stalled ]; then
    exec 9<>"/dev/tcp/127.0.0.1/${url##*:}"
    { printf 'POST /v1/bundles HTTP/1.1\r\nHost: depot\r\nContent-Length: 2000000\r\n\r\n' && head -c 1000000 /dev/zero; } >&9
  fi
  measure "$1" at_once "$2"
  awk '/VmHWM/ { print $2 }' "/proc/$server/status" >>"results/$1.kb"
  exec 9>&-
  kill "$server" && wait "$server"
  satchel depot --store depot check --json >output
}

network() {
  export no_proxy='*'
  new_clients
  for _ in $(seq "${rounds:?}"); do
    copy empty depot
    copy fleet devices
    fresh sticks
    measure by-sticks by_sticks
    for stall in free stalled; do
      crowd "devices-$stall" device_client "$stall"
      expect '"ok":true,"operations":2000,"photos":2000,'
      crowd "apps-$stall" app_client "$stall"
      expect '"ok":true,"operations":20000,"photos":100,'
    done
  done
  row by-sticks "100 devices, 2,000 reports with photos: there and back by stick"
  row devices-free "  sync URL, all at once" "$(ratio devices-free by-sticks) x by stick; none lost"
  row devices-stalled "  beside a stalled client" "$(ratio devices-stalled devices-free) x without it; none lost"
  row apps-free "100 apps at once, 200 reports and a 5 MB photo each" "none lost"
  row apps-stalled "  beside a stalled client" "$(ratio apps-stalled apps-free) x without it; none lost"
}
