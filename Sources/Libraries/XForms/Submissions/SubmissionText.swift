import SatchelCore
import SatchelPlatform

/// What Collect writes that is not well-formed XML: a control character such as `&#11;`, and before 2022
/// a character beyond U+FFFF as two numbered halves. A finalized form cannot be saved again, so both
/// are read all the same.
enum SubmissionText {
  /// A control character passes through the parser as one of these, which are for private use.
  private static let standIns: Range<UInt32> = 0x10ff00..<0x10ff20

  static func parse(_ xml: Bytes) throws -> XMLElement {
    guard xml.firstIndex(of: Bytes("&#")) != nil else { return try XMLElement(parsing: xml) }
    var mended = Bytes()
    var rest = xml[...]
    while let start = rest.firstIndex(of: UInt8(ascii: "&")) {
      mended += rest[..<start]
      rest = rest[start...]
      var units: [UInt32] = []
      while let unit = takeReference(from: &rest) { units.append(unit) }
      mended += units.isEmpty ? [rest.removeFirst()] : wellFormed(units)
    }
    return restoringControls(in: try XMLElement(parsing: mended + rest))
  }

  private static func takeReference(from text: inout ArraySlice<UInt8>) -> UInt32? {
    guard text.starts(with: "&#".utf8), let end = text.prefix(12).firstIndex(of: UInt8(ascii: ";"))
    else { return nil }
    let digits = Bytes(text[..<end].dropFirst(2)).text
    guard let unit = digits.hasPrefix("x") ? UInt32(digits.dropFirst(), radix: 16) : UInt32(digits)
    else { return nil }
    text = text[(end + 1)...]
    return unit
  }

  private static func wellFormed(_ references: [UInt32]) -> Bytes {
    let units = references.flatMap {
      Unicode.Scalar($0).map { Array($0.utf16) } ?? [UInt16(exactly: $0) ?? 0xfffd]
    }
    return String(decoding: units, as: UTF16.self).unicodeScalars.flatMap { scalar in
      let isControl = scalar.value < 32 && !"\t\n\r".unicodeScalars.contains(scalar)
      let isForbidden = [0, 0xfffe, 0xffff].contains(scalar.value)
      return Bytes(
        "&#\(isForbidden ? 0xfffd : isControl ? standIns.lowerBound + scalar.value : scalar.value);"
      )
    }
  }

  private static func restoringControls(in element: XMLElement) -> XMLElement {
    var element = element
    element.content = element.content.map { content in
      switch content {
      case .element(let child): return .element(restoringControls(in: child))
      case .text(let text):
        let scalars = text.unicodeScalars.map {
          standIns.contains($0.value) ? Unicode.Scalar(UInt8($0.value - standIns.lowerBound)) : $0
        }
        return .text(String(String.UnicodeScalarView(scalars)))
      }
    }
    return element
  }
}
