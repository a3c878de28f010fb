import SatchelCore
import SatchelFormat

/// The heads that a receipt named and this device does not have, as after its store was put back.
extension DeviceReadTransaction {
  func lackedHeads(limit: Int) throws -> [NamedHead] {
    try reader.all("SELECT report, hash FROM lacked_heads ORDER BY report LIMIT ?", limit) {
      try NamedHead(reportID: $0.get("report"), hash: $0.get("hash"))
    }
  }
}

extension DeviceWriteTransaction {
  func askFor(_ head: NamedHead) throws {
    try writer.run(
      "INSERT OR REPLACE INTO lacked_heads (report, hash) VALUES (?, ?)", head.reportID, head.hash)
  }
}
