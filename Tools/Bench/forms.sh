# shellcheck shell=bash
# The part of bench.sh that fills in XForms in the field app, beside JavaRosa.

public=${root:?}/../shared
large_form=$public/data/xlsforms/unhcr_rms_capi3

worst() { sort -g "results/$1" | awk 'END { printf "%.0f ms", $1 * 1000 }'; }

# FORM_ID: starts the field app on a new draft. It sets `server`, `pages` and `draft`.
open_draft() {
  rm -rf device invite address
  satchel device --store device init --no-lock --invite invite --quiet \
    --code "$(satchel depot --store depot invite north --out invite --quiet | cut -d' ' -f2)"
  satchel device --store device serve --quiet >address &
  server=$!
  until [ -s address ]; do sleep 0.1; done
  curl -s --noproxy '*' -c jar "$(cat address)"
  pages=$(cut -d'?' -f1 address)
  draft=$(post new -d "form=$1" -w '%{redirect_url}' | cut -d= -f2)
}

# PAGE, and curl's further arguments.
post() {
  local page=$1
  shift
  curl -sf --noproxy '*' -b jar -H "Origin: $(cut -d/ -f1-3 address)" -o output "$@" "$pages$page"
}

javarosa_jar() { find "$root/.build/python" -name ODK_Validate.jar; }

# NAME FORM ANSWERS MEDIA: JavaRosa prints a line for each question as it has been answered.
time_javarosa() {
  local before=""
  ODK_VALIDATE_JAR=$(javarosa_jar) "$public/tools/javarosa/run.sh" "$2" --media "$4" --set "$3" 2>/dev/null |
    while read -r line; do
      [[ -z $before || $line != '{"ref"'* ]] || echo "$EPOCHREALTIME $before"
      before=$EPOCHREALTIME
    done | awk '{ print $1 - $2 }' >"results/$1"
}

# NAME SCRIPT: in Chromium, the time from each of ten edits to the frame after its redrawing.
# The script makes the edit whose number is `turn`.
time_in_chromium() {
  local driver session cookie page
  chromedriver --port=0 >driver.log &
  driver=$!
  until grep -q 'successfully on port' driver.log; do sleep 0.1; done
  session=http://127.0.0.1:$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)/session
  drive() { jq -n "${@:2}" | curl -sf --noproxy '*' --data-binary @- "$session$1"; }
  session+=/$(drive "" '{capabilities: {alwaysMatch: {"goog:chromeOptions": {args: ["--headless=new",
    "--no-sandbox", "--no-proxy-server", "--disable-background-networking", "--window-size=360,900"]}}}}' |
    jq -r .value.sessionId)
  cookie=$(awk '$6 == "satchel" { print $7 }' jar) page="${pages}report?id=$draft"
  drive /url --arg url "$page" "{\$url}" >output
  drive /cookie --arg value "$cookie" "{cookie: {name: \"satchel\", \$value}}" >output
  drive /url --arg url "$page" "{\$url}" >output
  for turn in $(seq 10); do
    drive /execute/async --arg script "const [turn, done] = arguments, start = performance.now();
      new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000))))
        .observe(document.querySelector('#answers'), {subtree: true, childList: true, attributes: true, characterData: true});
      $2" "{\$script, args: [$turn]}" | jq -e '.value | numbers' >>"results/$1"
  done
  curl -s --noproxy '*' -X DELETE "$session" >output
  kill "$driver"
}

answers_on_a_large_form() {
  local answers=$large_form/3.answers.jsonl action path values largest=0 heaviest
  satchel depot --store depot form add "$large_form"/*.xlsx --media "$large_form/media" \
    --allow-missing-media --json >output
  open_draft "$(jq -r .id output)"
  # JavaRosa's /data/a[1]/r[2]/b[1] is ["a","r","1","b"], if r is a repeat.
  jq -rs '[.[] | (.enterRepeat // .addRepeat // empty) | gsub("\\[\\d+]"; "") | split("/")[-1]] as $repeats
    | def place: [split("/")[2:][] | capture("(?<key>.*)\\[(?<at>\\d+)]")
        | .key, if (.key | IN($repeats[])) then (.at | tonumber - 1 | tostring) else empty end];
    .[] | if .addRepeat then ["add-entry", (.addRepeat | place[:-1] | tojson), "value="]
      elif .value then ["answer", (.ref | place | tojson),
        (.value | if test("^[-0-9. ]+$") then split(" ") else [.] end | map("value=" + @uri) | join("&"))]
      else empty end | @tsv' "$answers" >edits
  while IFS=$'\t' read -r action path values; do
    post "$action?id=$draft" --data-urlencode "path=$path" -d "$values" -w '%{time_total}\n' >>results/answer
    [ "$(wc -c <output)" -le "$largest" ] || { largest=$(wc -c <output) && heaviest=$path; }
  done <edits
  post "step?id=$draft" --data-urlencode "field=$(jq -r 'join(".")' <<<"$heaviest")"
  time_in_chromium answer-drawn \
    "document.querySelector('.choices').querySelectorAll('input:not(:checked)')[0].click()"
  kill "$server" && wait "$server"
  jq -r 'select(.value) | [.ref, .value] | @tsv' "$answers" >answers.tsv
  time_javarosa answer-javarosa "$large_form/form.xml" answers.tsv "$large_form/media"
  row answer-javarosa "An answer on the largest public form: JavaRosa, in memory" "the slowest $(worst answer-javarosa)"
  row answer "  Satchel: saved to disk, and its step sent again" "the slowest $(worst answer)"
  row answer-drawn "  Until Chromium has drawn it, on the longest step" "the slowest $(worst answer-drawn) (target 100 ms)"
}

# BINDS BODY: a form with the questions q0 to q9, and the list places.csv.
form_with_places() {
  echo "<h:html xmlns='http://www.w3.org/2002/xforms' xmlns:h='http://www.w3.org/1999/xhtml'><h:head>
    <h:title>Places</h:title><model><instance><data id='places'>$(printf '<q%d/><n%d/>' {0..9}{,})</data></instance>
    <instance id='places' src='jr://file-csv/places.csv'/>$1</model></h:head><h:body>$2</h:body></h:html>"
}

searches_in_a_long_list() {
  local items="instance('places')/root/item" binds="" body=""
  mkdir media
  seq 100000 | awk 'BEGIN { print "name,label" } { print "p" $1 ",Village of Ébène " $1 }' >media/places.csv
  form_with_places "" "<select1 ref='/data/q0'><label>Place</label><itemset nodeset=\"$items\">
    <value ref='name'/><label ref='label'/></itemset></select1>" >places.xml
  satchel depot --store depot form add places.xml --media media --quiet
  open_draft places
  time_in_chromium search "const box = document.querySelector('[data-search]');
    box.value = 'ebene ' + turn * 987; box.dispatchEvent(new Event('input', {bubbles: true}))"
  kill "$server" && wait "$server"
  # JavaRosa has no search of its own, so it counts the rows whose labels hold the text.
  for n in {0..9}; do
    binds+="<bind nodeset='/data/n$n' calculate=\"count(${items}[contains(label, /data/q$n)])\"/>"
    body+="<input ref='/data/q$n'><label>Find</label></input>"
    printf '/data/q%d[1]\t%d\n' "$n" $(((n + 1) * 987))
  done >answers.tsv
  form_with_places "$binds" "$body" >counting.xml
  time_javarosa search-javarosa counting.xml answers.tsv media
  row search-javarosa "A search in 100,000 choices: JavaRosa, counting only" "the slowest $(worst search-javarosa)"
  row search "  Satchel, until Chromium has drawn it" "the slowest $(worst search) (target 100 ms)"
}

forms() {
  [ -d "$large_form" ] || { echo "Skipped the forms: the public test files are not in ../shared." && return; }
  new_depot depot
  answers_on_a_large_form
  searches_in_a_long_list
}
