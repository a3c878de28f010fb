# shellcheck shell=bash
# The part of bench.sh that keeps a list of 100,000 entities, beside the same form with no entity.

# The sample, and a copy of it that reads the list and changes nothing. Each also comes with 200 more
# questions, as an interview has.
forms_on_wells() {
  local form
  new_depot depot
  cp "${root:?}/samples/well-visit.form.xml" well-visit.xml
  sed -e '/<entity /d; /meta\/entity\/@id/d; /meta\/entity/,+1d' -e 's/ entities:saveto="[a-z]*"//; s/"well-visit"/"plain"/' \
    well-visit.xml >plain.xml
  for form in well-visit plain; do
    sed "s|id=\"$form\"|id=\"$form-long\"|; s|<repair/>|&$(printf '<q%d/>' {1..200})|
      s|</h:body>|$(printf '<input ref="/data/q%d"/>' {1..200})&|" "$form.xml" >"$form-long.xml"
    satchel depot --store depot form add "$form.xml" --quiet 2>output
    satchel depot --store depot form add "$form-long.xml" --quiet 2>output
  done
}

# FORM: 10,000 visits, each to another well, on a stick of their own.
visits_on() {
  awk -v form="$1" 'BEGIN { for (r = 0; r < 10000; r++) {
    more = ""; for (q = 1; form ~ /long/ && q <= 200; q++) more = more sprintf(",\"q%d\":\"Answer %d\"", q, r * q % 97)
    printf "{\"form\":\"%s\",\"answers\":{\"well\":\"w%d\",\"condition\":\"broken\",\"repair\":\"Rope %d\"%s}}\n",
      form, r * 7919 % 100000 + 1, r, more
  } }' >batch.jsonl
  copy device visitor
  measure_satchel "add-$1" device --store visitor add --batch batch.jsonl
  fresh "$1"
  satchel device --store visitor export "$1" --quiet
}

receipt_bytes() {
  fresh stick
  satchel device --store device export stick --quiet
  satchel depot --store depot import stick --quiet >output
  stat -c %s stick/satchel/*.receipt
  satchel device --store device receive stick --quiet >output
}

lists() {
  local form quiet
  forms_on_wells
  seq 100000 | awk 'BEGIN { print "name,label,keeper,condition" } { print "w" $1 ",Well of Ébène " $1 ",Keeper " $1 % 977 ",working" }' >wells.csv
  measure_satchel load depot --store depot entities import wells wells.csv
  expect '"added":100000,'
  satchel depot --store depot entities share wells all --quiet
  open_draft well-visit
  time_in_chromium choose "const box = document.querySelector('[data-search]');
    box.value = 'ebene ' + turn * 987; box.dispatchEvent(new Event('input', {bubbles: true}))"
  kill "${server:?}" && wait "$server"

  for form in {plain,well-visit}{,-long}; do visits_on "$form"; done
  open_screens depot
  for _ in $(seq "${rounds:?}"); do
    measure_page find 'list?list=wells&text=ebene+9870' 'Well of'
    measure_satchel table depot --store depot entities export wells --out out.csv
    for form in {plain,well-visit}{,-long}; do
      copy depot importing && copy "$form" stick
      measure_satchel "import-$form" depot --store importing import stick
      expect '"accepted":10000,'
    done
  done
  close_screens
  quiet=$(receipt_bytes >output && receipt_bytes)
  satchel depot --store depot entities set wells w7 --set condition=dry --reason Bench --quiet

  row load "Load a list of 100,000 entities"
  row table "  export it"
  row find "  a search on the console" "(target 100 ms)"
  row choose "  a search in a form, until Chromium has drawn it" "the slowest $(worst choose) (target 100 ms)"
  for form in '' -long; do
    row "add-plain$form" "Add 10,000 reports that read it${form:+, with 200 more answers}"
    row "add-well-visit$form" "  that update it" "$(ratio "add-well-visit$form" "add-plain$form") x"
    row "import-plain$form" "  import those that read it"
    row "import-well-visit$form" "  those that update it" "$(ratio "import-well-visit$form" "import-plain$form") x (target 1.25)"
  done
  echo "One change adds $(($(receipt_bytes) - quiet)) bytes to a receipt (target 1,000)."
}
