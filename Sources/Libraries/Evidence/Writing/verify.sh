# How to verify this package with ssh-keygen, GNU coreutils, grep, sed and awk alone
#
# Get the depot's fingerprint (SHA256:...) from the depot itself, never from this package:
# anyone can make a package that agrees with itself. The depot wrote this file too, so read it
# first, or use a copy that you trust. Then, in the package's folder, run:
#
#     sh verify.txt FINGERPRINT [FOLDER_OF_AN_OLDER_PACKAGE]
#
# shellcheck shell=sh
set -e
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$work" && touch named absent accepted present needed devices)
id='[0-9a-f-]+' hex='[0-9a-f]{64}'

fail() { echo "FAILED: $*" && exit 1; }
# PATTERN: the names in the manifest that fit it.
listed() { cut -c67- manifest-sha256.txt | grep -xE "$1" || true; }
# A B: the lines of one list that another lacks.
beyond() { grep -vxFf "$work/$2" "$work/$1" || true; }
# SIGNER NAMESPACE FILE
signed() { ssh-keygen -Y verify -f allowed_signers -I "$1" -n "satchel-$2" -s "$3.sig" <"$3"; }
# FILE: reads its JSON. Then `get photos.sha256` prints each value that is under those names.
load() {
  sed 's/\\./_/g' "$1" | grep -aoE '"[^"]*"[[:space:]]*:?|[{}]|[^][{},"[:space:]]+' | awk '
    $0 == "{" { above[++depth] = name; next }
    $0 == "}" { name = above[depth--]; next }
    /^".*:$/ { split($0, part, "\""); name = above[depth] "." part[2]; next }
    $0 != "null" { gsub(/"|[[:space:]]+$/, ""); print name, $0 }' >"$work/values"
}
get() { sed -n "s/^\.$1 //p" "$work/values"; }
# FOLDER: notes that each hash on the input names a file there.
name_in() { sed "s|.*|&  data/$1/&|" >>"$work/named"; }
# LEFT RIGHT: sets $hash to their parent in the ledger's Merkle tree (RFC 9162).
parent() {
  [ -e "$work/$1$2" ] || echo "01$1$2" | tr a-f A-F | basenc -d --base16 | sha256sum >"$work/$1$2"
  read -r hash _ <"$work/$1$2"
}
leaves() { split -l 1 --filter='{ printf "\0"; cat; } | sha256sum' "$1" | cut -c1-64; }

# 1. The depot signed the list of the tag files, and they and all that they list are unchanged.
#    The manifest lists all that is in data/, but for what a Mac or Windows leaves behind.
depot=$(signed depot evidence tagmanifest-sha256.txt)
echo "$depot"
sha256sum --check --strict --quiet tagmanifest-sha256.txt
sha256sum --check --strict --quiet manifest-sha256.txt
listed '.*' >"$work/listed"
find data ! -type d | grep -viE '/(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$' >"$work/found"
[ -z "$(beyond found listed)" ] || fail "The manifest does not list these: $(beyond found listed)"

# 2. The depot signed the checkpoint of its ledger: its ID, a length and a root.
signed depot checkpoint data/checkpoint.txt
length=$(sed -n 2p data/checkpoint.txt | grep -xE '[1-9][0-9]*')
root=$(sed -n 3p data/checkpoint.txt | base64 -d | basenc --base16 | tr A-F a-f)

# 3. Each operation is signed by the device that it names, or says that the depot signed it. It
#    names its form, its assignment and its photos by their hashes. So does an upload its photo.
for file in $(listed "data/reports/$id/operations/$id\.json"); do
  load "$file"
  signer=device-$(get deviceId)
  if [ "$signer" = "device-$(get depotId)" ] || [ -n "$(get keyless.deviceId)" ]; then signer=depot; fi
  signed "$signer" operation "$file"
  get formHash | name_in forms
  get assignmentHash | name_in assignments
  get photos.sha256 | name_in photos
done
for file in $(listed "data/reports/$id/uploads/$hex\.json"); do
  signed depot upload "$file"
  load "$file"
  get photo.sha256 | name_in photos
done
for file in $(listed "data/forms/$hex\.json"); do
  load "$file"
  get xform.file.sha256 | name_in forms
done
# The XForm beside a converted form is named by nothing but its own hash.
listed "data/forms/$hex\.xml" | cut -c12-75 | name_in forms

# 4. Each entry is in the ledger. It names an operation, a decision, a review or an upload by its
#    hash, and the entry before it on the same report.
for position in $(listed 'data/ledger/(0|[1-9][0-9]*)\.json' | tr -dc '0-9\n'); do
  file=data/ledger/$position
  hash=$(leaves "$file.json" | grep -xE "$hex") at=$position last=$((length - 1))
  grep -xE "$hex" "$file.proof" >"$work/proof"
  while [ $last -gt 0 ]; do
    if [ $((at % 2)) = 1 ]; then
      read -r other && parent "$other" "$hash"
    elif [ "$at" -lt $last ]; then
      read -r other && parent "$hash" "$other"
    fi
    at=$((at / 2)) last=$((last / 2))
  done <"$work/proof"
  if [ "$hash $at" != "$root 0" ]; then fail "$file.json is not in the ledger."; fi

  load "$file.json"
  report=data/reports/$(get reportId) operation=$(get operationId)
  awk -v report="$report" -v operation="$operation" -v photo="$(get sha256)" -v at="$position" '
    $1 == ".operationHash" { print $2 "  " report "/operations/" operation }
    $1 == ".decisionHash" { print $2 "  " report "/decisions/" operation }
    $1 == ".reviewHash" { print $2 "  " report "/reviews/" at }
    $1 == ".uploadHash" { print $2 "  " report "/uploads/" photo }' "$work/values" >>"$work/named"
  get deviceId >>"$work/devices"
  printf '%s\n' "ledger entry $position" "the entries of $report" >>"$work/present"
  [ -z "$operation" ] || echo "$report/report.json" >>"$work/needed"
  get previous | sed 's/^/ledger entry /' >>"$work/needed"
  revision=$(get revision | grep -xE '[1-9][0-9]*' || true)
  if [ -n "$operation" ] && [ -n "$revision" ]; then
    echo "$report/operations/$operation.json" >>"$work/accepted"
    echo "revision $revision of $report" >>"$work/present"
    [ "$revision" = 1 ] || echo "revision $((revision - 1)) of $report" >>"$work/needed"
  fi
done

# 5. No entry is left out. Only the whole ledger, or an older package, can show that of the last.
listed 'data/reports/.*' | tee -a "$work/present" | cut -d/ -f3 | sort -u >"$work/reports"
sed 's|^|the entries of data/reports/|' "$work/reports" >>"$work/needed"
if [ -n "$(listed 'data/whole-ledger\.jsonl')" ]; then
  leaves data/whole-ledger.jsonl >"$work/level"
  while [ "$(wc -l <"$work/level")" -gt 1 ]; do
    paste - - <"$work/level" | while read -r hash other; do
      [ -z "$other" ] || parent "$hash" "$other"
      echo "$hash"
    done >"$work/next"
    mv "$work/next" "$work/level"
  done
  [ "$(cat "$work/level")" = "$root" ] || fail "data/whole-ledger.jsonl is not the ledger."
  {
    grep -nFf "$work/reports" data/whole-ledger.jsonl | grep -v OPERATION_ID_REUSED || true
    grep -nF '"revocation"' data/whole-ledger.jsonl | grep -Ff "$work/devices"
  } | awk -F: '{ print "ledger entry " ($1 - 1) }' >>"$work/needed"
fi
[ -z "$(beyond needed present)" ] || fail "These are left out: $(beyond needed present)"
if [ -n "$2" ]; then
  for file in "$2"/data/ledger/*.json; do
    grep -qF -f "$work/reports" -f "$work/devices" "$file" || continue
    cmp "$file" "data/ledger/${file##*/}" ||
      fail "The older package has $file. Satchel can tell whether a restore explains that."
  done
fi

# 6. The files are just those that are named, with those hashes. The depot may say that it does
#    not have a photo or an assignment, or the form of an operation that it did not accept.
grep -E '^.{66}data/(photos|forms|assignments|reports/[^/]+/[^/]+)/' manifest-sha256.txt |
  sed '/\.json\.sig$/d; s/\.[a-z0-9]*$//' >"$work/held"
[ -z "$(beyond held named)" ] || fail "Nothing names these files as they are: $(beyond held named)"
for file in $(listed "data/reports/$id/report\.json"); do
  load "$file"
  get absent | sed 's/\.[a-z0-9]*$//' | grep -E '^data/(photos|forms|assignments)/' >>"$work/absent" || true
done
beyond named held | cut -c67- | sort -u >"$work/missing"
[ -z "$(beyond missing absent)" ] || fail "These are named, and left out: $(beyond missing absent)"
sed -n 's|^data/forms/||p' "$work/missing" >"$work/forms"
[ -z "$(xargs -r grep -lFf "$work/forms" <"$work/accepted")" ] || fail "A revision's form is left out."
sed 's/^/The depot says that it does not have /' "$work/missing"

# 7. The signer in step 1 is the depot whose fingerprint you hold.
if [ "${depot##* }" != "$1" ]; then
  echo "NOT VERIFIED: it is whole, but signed by ${depot##* }, and you did not give that."
  [ -z "$1" ] && exit 3 || exit 1
fi
if grep -q '^data/photos/' "$work/missing"; then
  echo "INCOMPLETE: what is here is as that depot signed it, but the photos above are missing."
  exit 3
fi
if [ -s "$work/missing" ]; then echo "VERIFIED, BUT FOR THE MISSING FILES ABOVE."; else echo "VERIFIED."; fi

# To check a time-stamp, with the certificate of an authority that you trust:
#
#     openssl ts -verify -data data/stamps/N.txt -in data/stamps/N.tsr -CAfile CERTIFICATE
#
# Satchel also checks that the stamped checkpoint is an earlier state of this ledger, that the keys
# in allowed_signers are those that the ledger enrolled, and the links between revisions.
#
