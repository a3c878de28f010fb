import SatchelCore
import SatchelCrypto
import SatchelFormat

/// One row of news as the database gave it. Any thread can make its lines.
struct NewsItem: Sendable {
  enum Part: Sendable {
    case record(any JSONRepresentable & Sendable, Section)
    case line(Bytes, Section)
    case signed(SignedLine, Section)
    case head(StoredLine, Signature, of: ReportID)
  }

  let cursor: NewsCursor
  let parts: Result<[Part], any Error>

  /// Fails if the row is damaged.
  func lines() throws -> [PageLine] {
    try parts.get().map { part in
      switch part {
      case .record(let record, let section): PageLine(record, in: section)
      case .line(let bytes, let section): PageLine(bytes, in: section)
      case .signed(let signed, let section):
        PageLine(signed.line, signature: signed.signature, in: section)
      case .head(let line, let signature, let report):
        PageLine(try line.checked(as: tr("the report \(report)")), signature: signature, in: .heads)
      }
    }
  }

  /// Roughly how much memory it holds.
  var size: Int {
    ((try? parts.get()) ?? []).reduce(0) { sum, part in
      switch part {
      case .record: sum + 200
      case .line(let bytes, _): sum + bytes.count
      case .signed(let signed, _): sum + signed.line.count
      case .head(let line, _, _): sum + line.size
      }
    }
  }
}
