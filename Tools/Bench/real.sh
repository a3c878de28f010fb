# shellcheck shell=bash
# The part of bench.sh that times two large forms through every door, beside a Python script.

scripts=${root:?}/Tools/Bench/Real
python=/usr/bin/python3

# NAME PEER WHAT TARGET: a row with its ratio to the peer, which may have had more rounds.
against() {
  local times
  times=$(awk "BEGIN { printf \"%.2f\", $(median "$1") / $(median "$2") }")
  row "$1" "  $3" "$times x ${peers[$2]}${4:+ (target $4)}"
}

declare -A peers=(
  [unit]="the script" [bag]="bagit.py" [bag-check]="bagit.py" [answers]="SELECT answers"
  [csv]="the depot" [labels]="the depot" [xlsx]="the depot" [found]="the depot"
  [intake]="the depot's import and index" [javarosa]="JavaRosa"
)

# SIDE NAME, and the export's further arguments.
time_table() {
  measure_satchel "$2" "$1" --store "$1" export --form "$form" "${@:3}"
  expect "\"rows\":$count,"
}

fingerprint() { satchel depot --store depot keys --json | jq -r .fingerprint; }

# Publishes $xform with $media, and enrols a device.
publish_and_enrol() {
  new_depot empty-depot
  satchel depot --store empty-depot form add "$xform" --media "$media" --allow-missing-media --quiet 2>output
  rm -rf empty-device invite
  satchel device --store empty-device init --no-lock --invite invite --quiet \
    --code "$(satchel depot --store empty-depot invite north --out invite --quiet | cut -d' ' -f2)"
}

from_phone_to_index() {
  local name
  for name in depot device; do copy "empty-$name" "$name"; done
  fresh stick
  measure_satchel collect device --store device collect phone --yes
  measure_satchel export device --store device export stick
  measure_satchel import depot --store depot import stick
  expect "\"accepted\":$count,"
  measure_satchel receive device --store device receive stick
  measure_satchel search depot --store depot reports --search nowhere
  paste results/import results/search | awk '{ print $1 + $2 }' >results/intake
}

every_table() {
  local name
  fresh tables
  for name in jsonl csv xlsx dta sav; do time_table depot "$name" --out "tables/t.$name"; done
  time_table depot labels --out tables/labels.csv --labels default
  time_table depot odk --out tables/t.zip --format odk
  time_table depot found --out tables/found.csv --search north
  measure unit $python "$scripts/unit.py" tables/t.jsonl tables/peer.csv
}

a_batch() {
  $python "$scripts/batch.py" "$xform" tables/t.jsonl >batch.jsonl
  copy empty-device device
  measure_satchel batch device --store device add --batch batch.jsonl
}

reviews() {
  satchel depot --store depot reports --json | jq -r '.reports[].reportId' >ids
  measure mark xargs -a ids -n 2000 sh -c 'satchel depot --store depot mark "$@" approved --quiet' sh
  measure_satchel marked depot --store depot reports --search nowhere
}

# bagit.py has the same files to hash and list, and copies none.
a_package() {
  local bagit=("$root/.build/python/bin/python" -m bagit --quiet --processes "$(nproc)")
  rm -rf package.tar package bag && sync
  measure_satchel package depot --store depot evidence --all --out package.tar
  measure_satchel verify verify package.tar --depot "$(fingerprint)"
  measure_satchel folder depot --store depot evidence --all --out package
  measure_satchel verify-folder verify package --depot "$(fingerprint)"
  measure bag-check "${bagit[@]}" --validate package
  mv package/data bag
  measure bag "${bagit[@]}" --sha256 bag
}

# Counts the programs that it starts, in a second run.
the_recipe() {
  rm -rf package && tar -xf package.tar
  measure recipe env -C package sh verify.txt "$(fingerprint)"
  expect '^VERIFIED\.'
  strace -f --seccomp-bpf -qq -z -e trace=execve -e signal=none -o started \
    env -C package sh verify.txt "$(fingerprint)" >output
  row recipe "  the auditor's recipe" \
    "$(awk -v count="$count" 'END { printf "%.1f", NR / count }' started) programs a report (target 5)"
}

an_archive() {
  local database=$form$count
  rm -f keys.json archive-keys.json
  new_archive --database "$(new_database "$database")"
  rm -rf archive && mv head archive
  fresh shipped
  measure_satchel ship depot --store depot ship shipped --to keys.json \
    --fingerprint "$(satchel archive --store archive keys --out archive-keys.json --json | jq -r .fingerprint)"
  measure_satchel archived archive --store archive import shipped
  for _ in $(seq "${rounds:?}"); do
    fresh tables
    time_table archive archive-csv --out tables/t.csv
    time_table archive archive-labels --out tables/labels.csv --labels default
    time_table archive archive-xlsx --out tables/t.xlsx
    time_table archive archive-found --out tables/found.csv --search north
    measure view psql -Atq "$database" -c "SELECT * FROM forms.$form"
    measure answers psql -Atq "$database" -c "SELECT answers FROM forms.$form"
  done
}

# The slowest of the console's pages on many reports.
the_console() {
  local page
  open_screens depot
  for page in '' reports 'reports?text=north' "reports?sort=answer.$question" "reports?count=$question" "reports?answer=$question!=" "summary?form=$form" map; do
    for _ in $(seq "$rounds"); do measure_page page "$page" '</html>'; done
  done
  close_screens
  row page "  the console's pages" "the slowest $(worst page) (target 300 ms)"
}

# The whole table is loaded, with 1,000 of its cells changed.
correcting() {
  satchel depot --store depot export --form "$form" --out tables/whole.csv --quiet >output
  $python "$scripts/correct.py" tables/whole.csv "$remark" >corrected.csv
  measure_satchel correct depot --store depot correct corrected.csv --form "$form" --reason Bench
  row correct "  correcting from a table of them all" "$(jq .corrected output) reports (target 5 s)"
}

erasing_one() {
  measure_satchel erase depot --store depot erase "$(head -n 1 ids)" --reason Bench --yes
  measure_satchel erased depot --store depot reports --search nowhere
}

the_rules() {
  local some=(phone/instances/0000*/*.xml)
  java -cp "$(javarosa_jar)" "$scripts/Validate.java" "$xform" "$media" "${some[@]}" >results/javarosa 2>output
  satchel-bench rules "$xform" "$media" "${some[@]}" >results/rules
  against rules javarosa "the rules of ${#some[@]} submissions, on one core" 0.5
}

real_rows() {
  local name peer what target
  row unit "$count reports on $form: the Python script"
  while IFS='|' read -r name peer what target; do against "$name" "$peer" "$what" "$target"; done <<ROWS
csv|unit|a CSV table|0.5
labels|unit|with labels|0.65
xlsx|unit|a workbook|1
jsonl|unit|JSON Lines
odk|unit|ODK's zip
dta|unit|Stata
sav|unit|SPSS
collect|unit|collect|2
batch|unit|add --batch|3
export|unit|device export
import|unit|depot import|1.5
receive|unit|device receive
search|unit|the first search, with its flags|3
mark|unit|marking all
marked|unit|a search after that|0.5
erase|unit|erasing one
erased|unit|a search after that|0.5
package|unit|an evidence package, as a tar|2
package|bag|the same|1
folder|bag|as a folder|1
verify|unit|verify, of the tar|1
verify|bag-check|the same|1
verify-folder|bag-check|of the folder|1
ship|unit|depot ship
archived|intake|an archive's import, with its flags|1.25
archive-csv|csv|its CSV table|1.25
archive-labels|labels|with labels|1.25
archive-xlsx|xlsx|its workbook|1.25
archive-found|found|a table of what a search finds|1.25
view|answers|SELECT * on its view|3
ROWS
}

# FORM XFORM MEDIA QUESTION TEXT-QUESTION, and the command that fills ./phone when it is given a count.
one_form() {
  local form=$1 xform=$2 media=$3 question=$4 remark=$5 count
  publish_and_enrol
  for count in ${COUNTS:-1000 10000}; do
    rm -rf phone && fresh results
    "${@:6}" "$count"
    for _ in $(seq "$rounds"); do
      from_phone_to_index
      every_table
      a_batch
      reviews
      a_package
    done
    an_archive
    erasing_one
    real_rows
    the_console
    [ "$count" -gt 1000 ] || { the_recipe && the_rules && correcting; }
  done
  # Other parts measure under the same names.
  fresh results
}

real() {
  local folder=${large_form:?}
  start_postgres
  if [ -d "$folder" ]; then
    one_form "${folder##*/}" "$folder/form.xml" "$folder/media" start complete_survey.final_notes_entry \
      $python "$scripts/interviews.py" "$folder"
  else
    echo "The published form is passed over, since the public test forms are absent."
  fi
  fresh villages
  $python "$scripts/households.py" list >villages/villages.csv
  one_form households "$scripts/households.xml" villages water.litres notes $python "$scripts/households.py"
  kill "$(head -n 1 postgres/postmaster.pid)"
  wait
}
