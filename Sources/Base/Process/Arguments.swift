import SatchelCore
import SatchelPlatform

/// A path in an argument is bytes, which need not be UTF-8. In such an argument each byte beyond
/// ASCII stands as a character of its own, from the end of Unicode's private use, until
/// `Path(argument:)` puts it back.
private let standIns: ClosedRange<UInt32> = 0x10_fe80...0x10_feff

extension ThisProcess {
  /// With the program's own name first. Empty if the system does not give them.
  package static var arguments: [String] {
    (0..<Int(CommandLine.argc)).compactMap { CommandLine.unsafeArgv[$0] }.map {
      argument(Bytes(cString: $0))
    }
  }

  private static func argument(_ bytes: Bytes) -> String {
    if let text = String(validating: bytes, as: UTF8.self), text.wasUTF8 { return text }
    let scalars = bytes.compactMap {
      Unicode.Scalar($0 < 0x80 ? UInt32($0) : standIns.lowerBound + UInt32($0 - 0x80))
    }
    return String(String.UnicodeScalarView(scalars))
  }
}

extension String {
  /// Of one of `ThisProcess.arguments`.
  package var wasUTF8: Bool { !unicodeScalars.contains { standIns.contains($0.value) } }
}

extension Path {
  package init(argument: String) {
    self.init(
      bytes: argument.unicodeScalars.flatMap {
        standIns.contains($0.value)
          ? [UInt8($0.value - standIns.lowerBound) + 0x80] : Bytes($0.utf8)
      })
  }
}
