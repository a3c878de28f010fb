import Glibc
import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelPlatform
import SatchelProcess

// What bench.sh cannot do with `satchel` and the shell. All its data is made up.

let arguments = CommandLine.arguments.dropFirst().map { $0 }

switch arguments.first {
case "enrol":  // DEPOT FLEET DEVICES
  try Fleet(Path(arguments[2])).enrol(Int(arguments[3]) ?? 0, at: Path(arguments[1]))
case "bundles":  // DEPOT FLEET STICK REPORTS_EACH DONE_BEFORE [RECEIPTS]
  try Fleet(Path(arguments[2])).writeBundles(
    for: Path(arguments[1]), to: Path(arguments[3]), reports: Int(arguments[4]) ?? 0,
    after: Int(arguments[5]) ?? 0,
    receipts: arguments.dropFirst(6).first.map(Path.init(_:)))
case "bare":  // DEPOT STICK RECEIPTS
  try BareImport(into: Path(arguments[1])).run(
    from: Path(arguments[2]), receipts: Path(arguments[3]))
case "evict":  // FILE…
  for name in arguments.dropFirst() {
    let file = open(name, O_RDONLY)
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED)
    close(file)
  }
case "verify":  // COUNT: that many Ed25519 signatures, on all cores
  let key = SigningKey(random: systemRandom)
  let signature = key.sign([], as: .operation)
  let hash = Digest(of: [])
  try workInOrder(on: 0..<(Int(arguments[1]) ?? 0) / 500) { _ in
    (0..<500).allSatisfy { _ in
      signature.isValid(for: [], hash: hash, by: key.publicKey, as: .operation)
    }
  } consume: {
    precondition($0)
  }
case "rules":  // FORM.xml MEDIA SUBMISSION.xml…
  print(
    try secondsToCheckRules(
      of: arguments.dropFirst(3).map(Path.init(_:)), by: Path(arguments[1]), Path(arguments[2])))
default: exit(64)
}
