#!/usr/bin/env bash
# Stands in for swift-api-digester under `make api-check`, and shows it only what is public.
# By itself it takes `package` for public: it would fail on every rename inside Satchel, and pass a
# declaration that stops being public.
set -euo pipefail

# FILE, and the arguments that name a module.
dump() {
  local file=$1
  shift
  swift-api-digester -dump-sdk "$@" -o "$file.all"
  jq 'walk(if type == "array" then map(select(type != "object" or (
        .isInternal or .kind == "Import" or (.isExternal and (.children // []) == []) | not)))
      else . end)
    | [.. | objects | select(.declKind == "Protocol") | .usr] as $public
    | del(.. | .conformances? | arrays | .[] | select((.usr | test("^s:[0-9]+Satchel")) and (.usr | IN($public[]) | not)))' \
    "$file.all" >"$file"
  rm "$file.all"
}

module=() reporting=() baseline='' output=''
while [ $# -gt 0 ]; do
  case $1 in
    -dump-sdk | -diagnose-sdk) ;;
    -o) output=$2 && shift ;;
    -baseline-path) baseline=$2 && shift ;;
    -serialize-diagnostics-path | -breakage-allowlist-path) reporting+=("$1" "$2") && shift ;;
    *) module+=("$1") ;;
  esac
  shift
done

if [ -z "$baseline" ]; then
  dump "$output" "${module[@]}"
else
  dump "$baseline.now" "${module[@]}"
  swift-api-digester -diagnose-sdk -compiler-style-diags -input-paths "$baseline" -input-paths "$baseline.now" "${reporting[@]}"
fi
