// With no arguments, lists the targets. `satchel-fuzz TARGET CORPUS [libFuzzer options]` seeds the
// corpus and fuzzes one. `make fuzz` builds it with the sanitisers that this needs.
import FuzzTargets
import Glibc
import SatchelCore
import SatchelPlatform
import SatchelStorage

let chosen = FuzzTarget.all.first { $0.name == CommandLine.arguments.dropFirst().first }

guard let target = chosen, CommandLine.arguments.count > 2 else {
  for target in FuzzTarget.all { print(target.name) }
  exit(0)
}
let corpus = Path(CommandLine.arguments[2])
try LocalFileSystem().makeFolders(corpus)
for (number, seed) in try target.seeds(Seeds(samples: Path("samples"))).enumerated() {
  try Environment().writeWhole(seed, to: corpus / "seed-\(number)", replacing: true)
}

#if FUZZING
  typealias TestOneInput = @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32

  @_silgen_name("LLVMFuzzerRunDriver")
  func runDriver(_: UnsafeMutablePointer<Int32>, _: UnsafeMutableRawPointer, _: TestOneInput)
    -> Int32

  enum Current {
    static let target = FuzzTarget.all.first { $0.name == CommandLine.arguments[1] }
  }

  var count = CommandLine.argc - 1
  var arguments = CommandLine.unsafeArgv + 1
  exit(
    runDriver(&count, &arguments) { data, size in
      try? Current.target?.run(Bytes(UnsafeBufferPointer(start: data, count: size)))
      return 0
    })
#endif
