import SatchelCore
import SatchelEvidence
import SatchelFormat

/// All that the depot keeps of one report, on its way into a package. Any thread can check it.
struct KeptReport: Sendable {
  let report: DepotReport
  let operations: [KeptOperation]
  let uploads: [KeptUpload]
  let reviews: [KeptReview]
  let signers: Signers
  let catalog: FormCatalog

  var size: Int { operations.reduce(0) { $0 + $1.line.size } }

  /// Fails if any of it is damaged.
  func checked() throws -> EvidenceReport {
    let uploads = try uploads.map {
      try EvidenceReport.Upload(signed: $0.signed(), record: $0.record(), entry: $0.entry)
    }
    var whole = EvidenceReport(
      id: report.id, account: report.account, items: try operations.map(item), uploads: uploads)
    whole.marks = try reviews.map {
      try EvidenceReport.Mark(line: $0.checkedLine(), review: $0.review(), entry: $0.entry)
    }
    return whole
  }

  private func item(for kept: KeptOperation) throws -> EvidenceReport.Item {
    let signed = try kept.signed()
    let item = try kept.historyItem()
    guard signers.signer(of: item.operation, checking: signed, hash: kept.hash) != nil else {
      throw SatchelError.storeDamaged(tr("the signature of \(kept.name) is not valid."))
    }
    return EvidenceReport.Item(
      signed: signed, history: item, received: kept.received, decisionLine: try kept.decisionLine(),
      entries: kept.entries, form: catalog[item.operation.formHash]?.form)
  }
}
