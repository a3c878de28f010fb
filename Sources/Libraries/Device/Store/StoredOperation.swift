import SatchelCore

/// An operation on the device, without its content.
struct StoredOperation: Sendable {
  let number: Int
  let id: OperationID
  let hash: Digest
  let kind: ReportOperation.Kind
  let base: OperationID?
  /// Made in this store, rather than brought by a receipt.
  let isOwn: Bool
  let status: Verdict.Status?
  let code: ErrorCode?
  let revision: Int?
  /// Its number at a depot that has since been restored (R7).
  let forgottenRevision: Int?
  let isOpen: Bool

  var asBase: ReportOperation.Base { ReportOperation.Base(id: id, hash: hash, revision: revision) }
}
