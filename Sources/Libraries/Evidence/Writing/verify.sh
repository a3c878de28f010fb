# How to verify this package with ssh-keygen, awk, and GNU's coreutils, findutils, grep and sed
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
(cd "$work" && touch named accepted present)
id='[0-9a-f-]+' hex='[0-9a-f]{64}'

fail() { echo "FAILED: $*" && exit 1; }
# PATTERN: the names in the manifest that fit it.
listed() { cut -c67- manifest-sha256.txt | grep -xE "$1" || true; }
# A B: the lines of one list that another lacks.
beyond() { grep -vxFf "$work/$2" "$work/$1" || true; }
# SIGNER NAMESPACE FILE
signed() { ssh-keygen -Y verify -f allowed_signers -I "$1" -n "satchel-$2" -s "$3.sig" <"$3"; }
# PATTERN: reads the JSON of the files that fit it, for `get` and `table`. Answers are passed over.
load() {
  listed "$1" >"$work/loaded"
  xargs -r grep -aHoE '"([^"\\]|\\.)*"[[:space:]]*:?|[{}]|[^][{},"[:space:]]+' <"$work/loaded" | awk -F: '
    $1 != file { file = $1; name = ""; depth = 0 }
    { word = substr($0, length(file) + 2); sub(/[[:space:]]*$/, "", word); gsub(/\\.| /, "_", word) }
    word == "{" { above[++depth] = name; next }
    word == "}" { name = above[depth--]; next }
    word ~ /^".*:$/ { split(word, part, "\""); name = above[depth] "." part[2]; next }
    word != "null" && name !~ /^\.payload\./ { gsub(/"/, "", word); print file, name, word }' >"$work/values"
}
# NAME: each value that is under a name such as photos.sha256.
get() { awk -v name=".$1" '$2 == name { print $3 }' "$work/values"; }
# NAME...: a line for each file, with its own name and those values. A dash stands for none.
table() {
  awk -v names="$*" 'NF > 1 { value[$1 $2] = value[$1 $2] $3; next }
    { row = $1; count = split(names, name, " ")
      for (n = 1; n <= count; n++) row = row " " (value[$1 "." name[n]] == "" ? "-" : value[$1 "." name[n]])
      print row }' "$work/values" "$work/loaded"
}
# FOLDER: notes that each hash on the input names a file there.
name_in() { sed "s|.*|&  data/$1/&|" >>"$work/named"; }
# OPTIONS: cuts the input into pieces as `split` does, and prints the hash of each.
hash_each() {
  rm -rf "$work/pieces" && mkdir "$work/pieces" && split -a 9 "$@" - "$work/pieces/"
  (cd "$work/pieces" && find . -type f | sort | xargs -r sha256sum | cut -c1-64)
}
# The ledger is a Merkle tree (RFC 9162). Each line of the input becomes a leaf.
leaves() { sed 's/^/\x00/' | hash_each -l 1; }
# Each pair of hashes on the input becomes their parent. A hash that is alone stays as it is.
parents() {
  tee "$work/pairs" | uniq | awk 'NF == 2 { print toupper("01" $1 $2) }' | basenc -d --base16 |
    hash_each -b 65 >"$work/parents"
  awk -v parents="$work/parents" '$0 "." != before { before = $0 "."; hash = $1; if (NF == 2) getline hash <parents }
    { print hash }' "$work/pairs"
}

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
load "data/reports/$id/operations/$id\.json"
table deviceId depotId keyless.deviceId >"$work/signers"
while read -r file device its_depot keyless; do
  signer=device-$device
  if [ "$device" = "$its_depot" ] || [ "$keyless" != - ]; then signer=depot; fi
  signed "$signer" operation "$file"
done <"$work/signers"
get formHash | name_in forms
get assignmentHash | name_in assignments
get photos.sha256 | name_in photos
load "data/reports/$id/uploads/$hex\.json"
while read -r file; do signed depot upload "$file"; done <"$work/loaded"
get photo.sha256 | name_in photos
load "data/forms/$hex\.json"
get xform.file.sha256 | name_in forms
# The XForm beside a converted form is named by nothing but its own hash.
listed "data/forms/$hex\.xml" | cut -c12-75 | name_in forms

# 4. Each entry is in the ledger: its proof has the siblings on its way up to the root.
load 'data/ledger/(0|[1-9][0-9]*)\.json'
xargs -r grep -aH '' <"$work/loaded" >"$work/entries"
cut -d: -f1 "$work/entries" | tr -dc '0-9\n' >"$work/positions"
sed 's/json$/proof/' "$work/loaded" | xargs -r grep -HxE "$hex" | tr '/.:' '   ' | cut -d' ' -f3,5 >"$work/proofs"
# A way has the pair to hash at each level of the tree, with @ for the hash so far.
awk -v size="$length" 'NF == 2 { sibling[$1, ++count[$1]] = $2; next }
  { at = $1; used = 0
    for (last = size - 1; last > 0; last = int(last / 2)) {
      if (at % 2) printf "%s @,", sibling[$1, ++used]
      else if (at < last) printf "@ %s,", sibling[$1, ++used]
      else printf "@,"
      at = int(at / 2)
    }
    print ""
    if (at > 0 || used != count[$1]) exit 1 }' "$work/proofs" "$work/positions" >"$work/ways" ||
  fail "A proof in data/ledger does not fit its entry's position."
cut -d: -f2- "$work/entries" | leaves >"$work/level"
for level in $(seq "$(head -n 1 "$work/ways" | tr -dc , | wc -c)"); do
  cut -d, -f"$level" "$work/ways" | paste -d, "$work/level" - | awk -F, '{ sub("@", $1, $2); print $2 }' |
    parents >"$work/next"
  mv "$work/next" "$work/level"
done
strangers=$(paste "$work/positions" "$work/level" | awk -v root="$root" '$2 != root "" { print $1 }')
[ -z "$strangers" ] || fail "These entries in data/ledger are not in the ledger: $strangers"

#    An entry names an operation, a decision, a review or an upload by its hash, and the entry
#    before it on the same report.
get deviceId >"$work/devices"
get previous | sed 's/^/ledger entry /' >"$work/needed"
table reportId operationId revision operationHash decisionHash reviewHash uploadHash sha256 | awk -v work="$work" '
  function note(list, line) { print line >>(work "/" list) }
  { at = $1; gsub(/[^0-9]/, "", at); report = "data/reports/" $2; operation = $3; revision = $4
    note("present", "ledger entry " at)
    note("present", "the entries of " report) }
  $5 != "-" { note("named", $5 "  " report "/operations/" operation) }
  $6 != "-" { note("named", $6 "  " report "/decisions/" operation) }
  $7 != "-" { note("named", $7 "  " report "/reviews/" at) }
  $8 != "-" { note("named", $8 "  " report "/uploads/" $9) }
  operation != "-" { note("needed", report "/report.json") }
  operation != "-" && revision ~ /^[1-9][0-9]*$/ {
    note("accepted", report "/operations/" operation ".json")
    note("present", "revision " revision " of " report)
    if (revision > 1) note("needed", "revision " (revision - 1) " of " report) }'

# 5. No entry is left out. Only the whole ledger, or an older package, can show that of the last.
listed 'data/reports/.*' | tee -a "$work/present" | cut -d/ -f3 | sort -u >"$work/reports"
sed 's|^|the entries of data/reports/|' "$work/reports" >>"$work/needed"
if [ -n "$(listed 'data/whole-ledger\.jsonl')" ]; then
  leaves <data/whole-ledger.jsonl >"$work/level"
  while [ "$(wc -l <"$work/level")" -gt 1 ]; do
    paste - - <"$work/level" | parents >"$work/next"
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
  [ -d "$2/data/ledger" ] || fail "$2 is not the folder of a package."
  grep -rlF --include='[0-9]*.json' -f "$work/reports" -f "$work/devices" "$2/data/ledger" >"$work/older" || true
  while read -r file; do
    cmp "$file" "data/ledger/${file##*/}" ||
      fail "The older package has $file. Satchel can tell whether a restore explains that."
  done <"$work/older"
fi

# 6. The files are just those that are named, with those hashes. The depot may say that it does
#    not have a photo or an assignment, or the form of an operation that it did not accept.
grep -E '^.{66}data/(photos|forms|assignments|reports/[^/]+/[^/]+)/' manifest-sha256.txt |
  sed '/\.json\.sig$/d; s/\.[a-z0-9]*$//' >"$work/held"
[ -z "$(beyond held named)" ] || fail "Nothing names these files as they are: $(beyond held named)"
load "data/reports/$id/report\.json"
get absent | sed 's/\.[a-z0-9]*$//' | grep -E '^data/(photos|forms|assignments)/' >"$work/absent" || true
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
