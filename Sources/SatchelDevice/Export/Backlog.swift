import SatchelCore

/// Makes parcels of the work that has no answer, leaving out what is already on its way (X1, X2).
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

  /// Nil if the report has nothing that the medium lacks, or cannot be read.
  func parcel(of number: Int) throws -> Parcel? {
    do {
      return try store.base.read {
        guard let report = try store.report(number: number) else { return nil }
        let unanswered = try store.trail(of: report).inSendingOrder.filter { $0.status == nil }
        let photos = try store.unheldPhotos(of: number).filter { !presentPhotos.contains($0.hash) }
        let hasNewOperations = unanswered.contains { !presentOperations.contains($0.number) }
        guard hasNewOperations || !photos.isEmpty else {
          alreadyThere += 1
          return nil
        }
        let operations = try unanswered.map { ($0.number, try store.signedLine(of: $0)) }
        return Parcel(
          report: number, id: report.id, operations: operations, hasNewOperations: hasNewOperations,
          photos: photos)
      }
    } catch let error as SatchelError where [.storeDamaged, .ioError].contains(error.code) {
      damaged[number] = Warning(error)
      return nil
    }
  }

  func markPresent(_ parcel: Parcel) {
    presentOperations.formUnion(parcel.operations.map(\.number))
    presentPhotos.formUnion(parcel.photos.map(\.hash))
  }
}
