#!/usr/bin/env bash
# The part of bench.sh that times the screens with 100,000 reports, each on its own assignment.

# SIDE: starts its screens, and lets curl in.
open_screens() {
  rm -f address
  satchel "$1" --store "$1" serve --quiet >address &
  server=$!
  until [ -s address ]; do sleep 0.1; done
  curl -s --noproxy '*' -c jar "$(cat address)" >output
  base=$(cut -d'?' -f1 address)
}

close_screens() { kill "$server" && wait "$server"; }

# NAME PAGE WORDS: times a whole page, which must have those words.
measure_page() {
  measure "$1" curl -sf --noproxy '*' -b jar "$base$2"
  expect "$3"
}

# ACCOUNT COUNT: plans that many visits for a new device, which then brings their reports on a stick.
planned_stick() {
  awk -v account="$1" -v count="$2" 'BEGIN { print "id,account,form,title,due,district,lat,lon"; for (r = 0; r < count; r++)
    printf "%s-%d,%s,pump,Pump %d,2026-03-%02d,District %d,%.4f,%.4f\n", account, r, account, r, r % 28 + 1, r % 20,
      -r % 997 / 500, 35 + r % 991 / 500
  }' >plan.csv
  satchel depot --store depot assignments import plan.csv --yes --quiet >output 2>&1
  new_device depot "$1" 1 0
  awk -v account="$1" -v count="$2" 'BEGIN { split("good worn", condition); for (r = 1; r < count; r++)
    printf "{\"assignment\":\"%s-%d\",\"answers\":{\"serial\":\"S-%d\",\"condition\":\"%s\",\"flow\":%d,\"notes\":\"%s\"}}\n",
      account, r, r, condition[r % 2 + 1], r * 7 % 200,
      r % 100 == 7 ? "La poignée est cassée" : "The apron is cracked on the north side"
  }' >batch.jsonl
  satchel device --store device add --batch batch.jsonl --quiet >output
  fresh stick
  satchel device --store device export stick --quiet
}

# COUNT: a new depot with that many reports, each on its own assignment.
planned_reports() {
  new_depot depot
  planned_stick north "$1"
  satchel depot --store depot import stick --quiet >output
}

screens() {
  planned_reports 100000
  open_screens device
  for _ in $(seq "${rounds:?}"); do
    measure_page field-reports reports Pump
    measure_page field-assignments '' Pump
  done
  close_screens
  row field-reports "With 100,000 reports: the field app's list"
  row field-assignments "  its assignments"

  measure_satchel index depot --store depot reports --search nowhere
  row index "  The depot builds its index from nothing"

  # NAME, the page, what it must say, and what it is.
  local pages=(
    'table|reports|of 100,000 reports|the table of answers'
    'rare|reports?text=POIGNEE|of 1,000 reports|a search that finds 1,000'
    'common|reports?text=apron+crack|of 98,999 reports|a search that finds nearly all'
    'filter|reports?in.district=District+7&review=received|of 5,000 reports|a filter on the plan and the review'
    'both|reports?in.district=District+7&text=apron&account=north|of 4,000 reports|a search with filters'
    'sort|reports?sort=answer.flow&down=1|of 100,000 reports|sorted by an answer'
    'answer|reports?answer=flow>=150&answer=condition=worn|of 12,500 reports|a filter on two answers'
    'count|reports?count=condition|>50,000<|the counts of an answer'
    'summary|summary?form=pump|>50,000<|the summary of all questions'
    'people|summary?form=pump&count=flow&people=1|Median|that of one, by person'
    'week|week|District 19|the week on one page'
    'first|?by=district|District 19|the first page, by district'
  )
  open_screens depot
  for _ in $(seq "${rounds:?}"); do
    measure scan sqlite3 -readonly depot/depot.sqlite \
      "SELECT count(*) FROM operations WHERE CAST(line AS TEXT) ->> '\$.payload.notes' LIKE '%poignée%'"
    expect '^1000$'
    for page in "${pages[@]}"; do
      IFS='|' read -r name address words _ <<<"$page"
      measure_page "$name" "$address" "$words"
    done
  done
  close_screens
  row scan "  The sqlite3 program counts one word in one answer"
  for page in "${pages[@]}"; do row "${page%%|*}" "  The console: ${page##*|}" "$(ratio "${page%%|*}" scan) x that"; done

  for report in $(satchel depot --store depot reports --json | jq -r ".reports[:$rounds][].reportId"); do
    measure_satchel erase depot --store depot erase "$report" --reason Bench --yes
    measure vacuum sqlite3 depot/depot.sqlite VACUUM
  done
  row erase "  Erasing one report" "$(ratio erase vacuum) x the sqlite3 program's VACUUM"
}
