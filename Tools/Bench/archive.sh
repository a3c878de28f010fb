# shellcheck shell=bash
# An archive on PostgreSQL and SeaweedFS, both on this machine and with their default settings.
# bench.sh reads this file, and runs it in its scratch folder.

free_ports() {
  /usr/bin/python3 -c 'import socket, sys
all = [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]
print(*[one.getsockname()[1] for one in all])' "$1"
}

start_postgres() {
  local programs as_owner=()
  programs=$(find /usr/lib/postgresql -maxdepth 2 -name bin | sort -V | tail -1)
  mkdir postgres
  # It refuses to run as root.
  if [ "$(id -u)" = 0 ]; then
    chmod a+x . && chown postgres postgres
    as_owner=(setpriv --reuid=postgres --regid=postgres --clear-groups)
  fi
  export PGHOST=127.0.0.1 PGUSER=office PGPORT
  PGPORT=$(free_ports 1)
  "${as_owner[@]}" "$programs/initdb" -D postgres -U office -A trust -E UTF8 >output
  "${as_owner[@]}" "$programs/postgres" -D postgres -k '' -h 127.0.0.1 2>postgres.log &
  until pg_isready -q; do kill -0 $! && sleep 0.1; done
}

start_seaweedfs() {
  local ports flags=() index=0
  read -ra ports < <(free_ports 8)
  for name in {s3,master,volume,filer}.port{,.grpc}; do flags+=("-$name=${ports[index++]}"); done
  export AWS_ACCESS_KEY_ID=made-up AWS_SECRET_ACCESS_KEY=made-up AWS_ENDPOINT_URL=http://127.0.0.1:${ports[0]}
  mkdir seaweedfs
  "${root:?}/.build/seaweedfs/bin/weed" server -dir=seaweedfs -ip=127.0.0.1 -ip.bind=127.0.0.1 -filer -s3 \
    -master.peers=none -master.telemetry=false -s3.port.iceberg=0 -master.volumeSizeLimitMB=4096 \
    -volume.max=100 -volume.preStopSeconds=0 "${flags[@]}" >seaweedfs.log 2>&1 &
  until curl -sf "$AWS_ENDPOINT_URL/healthz" >output; do kill -0 $! && sleep 0.1; done
}

# Makes the archive `head` with these flags, and trusts every depot here.
new_archive() {
  local depot
  rm -rf head
  satchel archive --store head init --name Bench --quiet "$@"
  satchel archive --store head keys --out keys.json --quiet >output
  for depot in depot*/; do
    satchel archive --store head trust --name "${depot%/}" --quiet \
      "$(satchel depot --store "$depot" keys --json | jq -r .fingerprint)"
  done
}

new_database() { dropdb --if-exists "$1" 2>/dev/null && createdb "$1" && echo "postgresql:///$1"; }

import_in_two() {
  local first
  /usr/bin/time -f %M -a -o results/archive-two.kb satchel archive --store head import sticks/*[02468] --json &
  first=$!
  /usr/bin/time -f %M -a -o results/archive-two.kb satchel archive --store head import sticks/*[13579] --json
  wait $first
}

archive_reports() {
  local depot name
  for depot in depot{01..20}; do
    new_depot "$depot"
    rm -rf fleet bundles
    satchel-bench enrol "$depot" fleet 10
    satchel-bench bundles "$depot" fleet bundles 5000 0
    evict bundles
    measure_satchel own-each depot --store "$depot" import bundles
    expect '"accepted":50000,'
  done
  awk '{ sum += $1 } END { print sum }' results/own-each >results/own
  row own "20 depots each import 50,000 reports, one after another"

  for name in embedded one two; do
    if [ $name = embedded ]; then new_archive; else new_archive --database "$(new_database head)"; fi
    rm -rf sticks
    for depot in depot??; do
      mkdir -p "sticks/$depot"
      measure_satchel "ship-$name" depot --store "$depot" ship "sticks/$depot" --to keys.json \
        --fingerprint "$(satchel archive --store head keys --json | jq -r .fingerprint)"
    done
    evict sticks
    if [ $name = two ]; then measure archive-two import_in_two; else measure_satchel "archive-$name" archive --store head import sticks; fi
    satchel archive --store head status --json >output
    expect '"reports":1000000,'
  done
  row ship-embedded "  One of them ships its reports"
  row archive-one "  The archive imports the million into PostgreSQL" "$(ratio own archive-one) of the depots' rate (target 0.50; 192 MB)"
  row archive-two "    By two importers at once" "$(ratio own archive-two) of that rate"
  row archive-embedded "    Into SQLite" "$(ratio own archive-embedded) of that rate"
  measure view psql -Atc "SELECT count(*), avg(flow) FROM forms.pump WHERE condition = 'worn'" head
  expect '^1000000|'
  row view "  A view's average over them all" "The database has $(psql -Atc "SELECT pg_database_size('head') / 1000000" head) MB"
  measure_satchel archive-table archive --store head export --form pump --out table.csv
  expect '"rows":1000000,'
  row archive-table "  One CSV table of them all" "The shipments have $(du -s -B1MB sticks | cut -f1) MB"
  measure_satchel archive-check archive --store head check --depot depot01
  expect '"ok":true,"operations":50000,'
  row archive-check "  Check one depot"
  rm -rf depot?? sticks table.csv
}

archive_photos() {
  local round
  start_seaweedfs
  new_pair 1000 2
  fresh stick && rm source/batch.jsonl
  satchel device --store device export stick --quiet
  satchel depot --store depot import stick --quiet >output
  for round in $(seq "${rounds:?}"); do
    new_archive --database "$(new_database head)" --objects "s3://photos/satchel-$round"
    fresh stick
    satchel depot --store depot ship stick --to keys.json \
        --fingerprint "$(satchel archive --store head keys --json | jq -r .fingerprint)" --json >output
    evict source
    measure rclone env -u AWS_CA_BUNDLE rclone copy --config /dev/null --s3-provider SeaweedFS --s3-env-auth \
      --s3-endpoint "$AWS_ENDPOINT_URL" source ":s3:photos/rclone-$round"
    evict stick
    measure_satchel archive-photos archive --store head import stick
    expect '"photosStored":2000,'
  done
  row rclone "2,000 photos of 512 KiB to SeaweedFS by rclone copy"
  row archive-photos "  By the archive's import, receipt included" "$(ratio rclone archive-photos) of that rate (target 0.70)"
}

archive() {
  start_postgres
  archive_reports
  if [ -x "$root/.build/seaweedfs/bin/weed" ]; then archive_photos; else echo "No SeaweedFS, so no photos."; fi
  jobs -p | xargs -r kill
  wait
}
