import SatchelCore

/// The text of `verify.txt`, which is both a page to read and a shell script.
var stockToolRecipe: Bytes {
  forTheRecord {
    PackageResources.verify_sh
      + Bytes("# \(EvidenceClaim.proves)\n# \(EvidenceClaim.doesNotProve)\n")
  }
}
