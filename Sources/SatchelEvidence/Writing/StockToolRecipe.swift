import SatchelCrypto
import SatchelPlatform

/// The text of `verify.txt`, which is both a page to read and a shell script.
let stockToolRecipe = """
  # How to verify this package with sha256sum and ssh-keygen alone
  #
  # Get the depot's fingerprint (SHA256:...) from the depot itself, never from this package:
  # anyone can make a package that agrees with itself. Read the commands below. Then, in this
  # folder, type them, or run:  sh verify.txt FINGERPRINT
  set -e

  # 1. The depot signed the list of the tag files. This prints the signer's fingerprint.
  depot=$(ssh-keygen -Y verify -f allowed_signers -I depot -n satchel-evidence \\
    -s tagmanifest-sha256.txt.sig < tagmanifest-sha256.txt)
  echo "$depot"

  # 2. The tag files, and all the files that they list, are unchanged.
  sha256sum --check --strict --quiet tagmanifest-sha256.txt
  sha256sum --check --strict --quiet manifest-sha256.txt

  # 3. The depot signed the checkpoint of its ledger.
  ssh-keygen -Y verify -f allowed_signers -I depot -n satchel-checkpoint \\
    -s data/checkpoint.txt.sig < data/checkpoint.txt

  # 4. A device, or the depot, signed each operation. An operation holds a report's answers and
  #    the SHA-256 of each of its photos, which is the photo's name in data/photos.
  for file in data/reports/*/operations/*.json; do
    signer=$(ssh-keygen -Y find-principals -f allowed_signers -s "$file.sig")
    ssh-keygen -Y verify -f allowed_signers -I "$signer" -n satchel-operation \\
      -s "$file.sig" < "$file"
  done
  # 5. The depot signed the record of each photo that an app with no keys uploaded. It also
  #    signed that app's operations, which have a member named "keyless".
  for file in data/reports/*/uploads/*.json; do
    [ ! -e "$file" ] || ssh-keygen -Y verify -f allowed_signers -I depot -n satchel-upload \\
      -s "$file.sig" < "$file"
  done

  # 6. The signer in step 1 is the depot whose fingerprint you hold.
  if [ "${depot##* }" != "$1" ]; then
    echo "NOT VERIFIED: it is whole, but signed by ${depot##* }, and you did not give that."
    [ -z "$1" ] && exit 3 || exit 1
  fi
  echo "VERIFIED."

  # A file that manifest-sha256.txt does not list is no part of the package.
  # `satchel verify` also checks the ledger's inclusion proofs and the links between revisions.
  #
  # \(EvidenceClaim.proves)
  # \(EvidenceClaim.doesNotProve)

  """
