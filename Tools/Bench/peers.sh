# shellcheck shell=bash
# The other ways of doing the job. Each export takes source/ to stick/, and each import takes
# stick/ to received/. bench.sh reads this file, and runs these in its scratch folder.

set_up_peers() {
  mkdir -p peers
  age-keygen -o peers/age.key 2>/dev/null
  age-keygen -y peers/age.key >peers/recipient
  ssh-keygen -q -t ed25519 -N '' -f peers/ssh
  echo "device $(cat peers/ssh.pub)" >peers/signers
  for node in field depot; do nncp-cfgnew -nocomments >"peers/$node.keys"; done
  nncp_config field depot >peers/field.hjson
  nncp_config depot field >peers/depot.hjson
}

# conda-forge's build does not know its own version.
age_version() {
  local record
  record=$(find "$(dirname "$(command -v age)")/../conda-meta" -name 'age-*.json' 2>/dev/null || true)
  if [ -n "$record" ]; then basename "$record" | cut -d- -f2; else age --version; fi
}

nncp_config() {
  fields() { grep -E "^ +($2):" "peers/$1.keys" | awk '!seen[$1]++'; }
  printf '{\nspool: %s\nlog: %s\nself: {\n%s\n}\nneigh: {\nself: {\n%s\n}\n%s: {\n%s\nincoming: %s\n}\n}\n}\n' \
    "$PWD/spool/$1" "$PWD/peers/$1.log" "$(fields "$1" 'id|(exch|sign|noise)(pub|prv)')" \
    "$(fields "$1" 'id|(exch|sign|noise)pub')" "$2" "$(fields "$2" 'id|(exch|sign|noise)pub')" "$PWD/received"
}

export_pipeline() {
  (cd source && openssl sha256 -r -- *) >sums
  rm -f sums.sig
  ssh-keygen -q -Y sign -f peers/ssh -n bundle sums
  tar -c sums sums.sig source | age -R peers/recipient >stick/bundle.age
  sync
}

import_pipeline() {
  age -d -i peers/age.key stick/bundle.age | tar -x -C received
  ssh-keygen -Y verify -f peers/signers -I device -n bundle -s received/sums.sig <received/sums
  (cd received/source && openssl sha256 -r -- *) | cmp - received/sums
  sync
}

export_nncp() {
  nncp-file -cfg peers/field.hjson -quiet -noprogress source depot:
  nncp-xfer -cfg peers/field.hjson -quiet -noprogress -tx -mkdir stick
  sync
}

import_nncp() {
  nncp-xfer -cfg peers/depot.hjson -quiet -noprogress -rx -keep stick
  nncp-toss -cfg peers/depot.hjson -quiet -noprogress
  sync
  test -s received/source.tar
}

export_cp() { cp -r source stick/ && sync; }

import_cp() { cp -r stick/source received/ && sync; }
