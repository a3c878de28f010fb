import SatchelCore
import SatchelFormat

extension Option {
  static let maxBytes = Option("--max-bytes N", "Write at most this much, such as 500MB")
  static let parity = Option("--parity PERCENT", "How much repair data to add (default: 5)")
}

extension Invocation {
  func exportOptions() throws -> ExportOptions {
    let percent = try value(.parity, expecting: "a number from 0 to 100") {
      Int(digits: $0.utf8.filter { $0 != UInt8(ascii: "%") }).flatMap {
        ExportOptions.parityPercents.contains($0) ? $0 : nil
      }
    }
    return ExportOptions(
      maxBytes: try value(.maxBytes, expecting: "a size such as 500MB", Int.init(byteSize:)),
      parityPercent: percent ?? MediaTools.defaultParityPercent)
  }
}
