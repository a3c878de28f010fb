import SatchelCore

/// Gathers the work that has no answer, report by report, leaving out what is already on its way (X1, X2).
final class Backlog {
  /// What the medium has, or will have once the packer has written it.
  var presentOperations = Set<Int>()
  var presentPhotos = Set<Digest>()
  /// Reports with nothing that the medium lacks.
  private(set) var alreadyThere = 0
  /// Reports that cannot be read, each with its warning.
  private(set) var damaged: [Int: Warning] = [:]
  private let store: DeviceStore

  init(_ store: DeviceStore) { self.store = store }

  var warnings: [Warning] { damaged.sorted { $0.key < $1.key }.map(\.value) }

  /// The numbers of the reports that have something to send, in the order of sending (X3).
  func reports() throws -> [Int] { try store.read { try $0.reportsWithWork() } }

  /// Nil if the report has nothing that the medium lacks, or cannot be read.
  func outgoing(of number: Int) throws -> OutgoingReport? {
    do {
      return try store.read { db in
        guard let report = try db.report(number: number) else { return nil }
        let unanswered = try db.history(of: report).inSendingOrder.filter { $0.status == nil }
        let photos = try db.unheldPhotos(of: number).filter { !presentPhotos.contains($0.hash) }
        let hasNewOperations = unanswered.contains { !presentOperations.contains($0.number) }
        guard hasNewOperations || !photos.isEmpty else {
          alreadyThere += 1
          return nil
        }
        let operations = try unanswered.map { ($0.number, try db.signedLine(of: $0)) }
        return OutgoingReport(
          number: number, id: report.id, operations: operations, hasNewOperations: hasNewOperations,
          photos: photos)
      }
    } catch let error as SatchelError where [.storeDamaged, .ioError].contains(error.code) {
      damaged[number] = Warning(error)
      return nil
    }
  }

  func markPresent(_ outgoing: OutgoingReport) {
    presentOperations.formUnion(outgoing.operations.map(\.number))
    presentPhotos.formUnion(outgoing.photos.map(\.hash))
  }
}
