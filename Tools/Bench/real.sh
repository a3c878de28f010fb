# shellcheck shell=bash
# The part of bench.sh that times a published form through every door, beside a Python script.

real_form=unhcr_rms_capi3

# NAME and what it is.
real_row() { row "$1" "  $2" "$(ratio "$1" unit) x the script"; }

# SIDE NAME, and the export's further arguments.
time_table() {
  measure_satchel "$2" "$1" --store "$1" export --form "$real_form" "${@:3}"
  expect "\"rows\":$count,"
}

real_round() {
  local name
  for name in depot device; do copy "empty-$name" "$name"; done
  fresh stick
  measure_satchel collect device --store device collect phone --yes
  satchel device --store device export stick --quiet
  measure_satchel import depot --store depot import stick
  expect "\"accepted\":$count,"
  measure_satchel search depot --store depot reports --search nowhere

  fresh tables
  for name in jsonl csv xlsx dta sav; do time_table depot "$name" --out "tables/t.$name"; done
  time_table depot labels --out tables/labels.csv --labels default
  time_table depot odk --out tables/t.zip --format odk
  measure unit /usr/bin/python3 "${root:?}/Tools/Bench/real.py" unit tables/t.jsonl tables/peer.csv

  satchel depot --store depot reports --json | jq -r '.reports[].reportId' >ids
  xargs -a ids -n 2000 sh -c 'satchel depot --store depot mark "$@" approved --quiet' sh >output
  measure_satchel marked depot --store depot reports --search nowhere
}

# What is slow enough to be timed only once.
real_rest() {
  /usr/bin/python3 "$root/Tools/Bench/real.py" batch "$folder" tables/t.jsonl >batch.jsonl
  copy empty-device device
  measure_satchel batch device --store device add --batch batch.jsonl
  rm -rf package.tar
  measure_satchel package depot --store depot evidence --all --out package.tar
  measure_satchel verify verify package.tar --depot "$(satchel depot --store depot keys --json | jq -r .fingerprint)"

  createdb "real$count"
  new_archive --database "postgresql://$PGUSER@$PGHOST:$PGPORT/real$count"
  fresh shipped
  satchel depot --store depot ship shipped --to keys.json --quiet \
    --fingerprint "$(satchel archive --store head keys --out "keys$count.json" --json | jq -r .fingerprint)"
  rm -rf archive && mv head archive
  measure_satchel archived archive --store archive import shipped
  for _ in $(seq "${rounds:?}"); do
    time_table archive archive-csv --out tables/archive.csv
    measure view psql -Atq "real$count" -c "SELECT * FROM forms.$real_form"
    measure answers psql -Atq "real$count" -c "SELECT answers FROM forms.$real_form"
  done
}

real() {
  local folder=${public:?}/data/xlsforms/$real_form name
  [ -d "$folder" ] || { echo "Real forms are passed over, since the public test forms are absent." && return; }
  start_postgres
  new_depot empty-depot
  satchel depot --store empty-depot form add "$folder/form.xml" --media "$folder/media" --allow-missing-media --quiet 2>output
  satchel device --store empty-device init --no-lock --invite invite --quiet \
    --code "$(satchel depot --store empty-depot invite north --out invite --quiet | cut -d' ' -f2)"

  for count in ${COUNTS:-1000 10000}; do
    rm -rf phone keys.json
    for name in unit collect import search marked jsonl csv labels xlsx odk dta sav batch package verify \
      archived archive-csv view answers; do rm -f "results/$name" "results/$name.kb"; done
    /usr/bin/python3 "$root/Tools/Bench/real.py" phone "$folder" "$count"
    for _ in $(seq "$rounds"); do real_round; done
    real_rest

    row unit "$count reports on $real_form: the Python script"
    for name in 'csv|a CSV table' 'labels|with labels' 'xlsx|a workbook' 'jsonl|JSON Lines' "odk|ODK's zip" \
      'dta|Stata' 'sav|SPSS' 'collect|collect' 'import|depot import' 'search|the first search, with its flags' \
      'marked|a search after marking all' 'archive-csv|a CSV table at an archive'; do
      real_row "${name%|*}" "${name#*|}"
    done
    for name in 'batch|add --batch' 'package|an evidence package' 'verify|verify' \
      "archived|an archive's import, with its flags"; do
      row "${name%|*}" "  ${name#*|}" "$(awk "BEGIN { printf \"%.2f\", $(median "${name%|*}") / $(median unit) }") x the script"
    done
    row view "  SELECT * on its view" "$(ratio view answers) x SELECT answers"
  done
  kill "$(head -n 1 postgres/postmaster.pid)"
  wait
}
