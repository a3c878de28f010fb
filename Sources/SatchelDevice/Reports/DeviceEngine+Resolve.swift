import SatchelCore

/// An inspector's way out of a conflict.
public struct Resolution: Sendable {
  fileprivate enum Choice {
    case keepLocal, acceptDepot
    case merge([AnswerEdit])
  }

  fileprivate let choice: Choice

  /// Sends this device's version again, on top of the depot's.
  public static let keepLocal = Self(choice: .keepLocal)
  /// Takes the depot's version, or withdraws a report that has none.
  public static let acceptDepot = Self(choice: .acceptDepot)

  /// Sends this device's version, changed by a JSON Merge Patch, with any photos that the depot's
  /// version added.
  public static func merging(_ patch: JSONValue) -> Self { merge([.patch(patch)]) }

  package static func merge(_ edits: [AnswerEdit]) -> Self { Self(choice: .merge(edits)) }
}

/// Where a report stands after a change.
public struct EditResult: Sendable {
  /// Its state now.
  public let state: ReportState
  /// Any answers that were not carried over to this version.
  public let warnings: [Warning]
}

extension DeviceEngine {
  /// - Parameter shownHead: The revision that the person saw, or 0 for none. By default it is the
  ///   one that `show` last gave.
  package func resolve(
    _ id: ReportID, _ resolution: Resolution, shownHead: Int? = nil, by person: String? = nil
  ) throws -> EditResult {
    try store.base.write {
      let report = try stored(id)
      let catalog = try store.catalog()
      let trail = try store.trail(of: report)
      guard [.conflict, .rejected].contains(report.state), let refused = trail.refused,
        let local = trail.local
      else {
        throw SatchelError(
          .wrongState,
          "The report \(id.short) has nothing to resolve: it is \(report.state.rawValue).",
          hint: "`satchel device status` says what needs you.")
      }
      let revision = trail.head.flatMap { $0.revision ?? $0.forgottenRevision } ?? 0
      guard
        shownHead.map({ $0 == revision })
          ?? (report.shownHead == nil || report.shownHead == report.head)
      else {
        throw SatchelError(
          .reportConflict,
          "The depot's version has changed since it was shown. Nothing was changed.",
          hint: "Look again with `satchel device show \(id.short)`, then resolve it.")
      }
      var warnings: [Warning] = []
      switch resolution.choice {
      case .acceptDepot: try concede(report, trail, refused, catalog, by: person)
      case .keepLocal:
        warnings = try rebase(local, of: report, trail, edits: nil, catalog, by: person)
      case .merge(let edits):
        warnings = try rebase(local, of: report, trail, edits: edits, catalog, by: person)
      }
      return EditResult(state: try stored(id).state, warnings: warnings)
    }
  }

  private func concede(
    _ report: StoredReport, _ trail: ReportTrail, _ refused: StoredOperation,
    _ catalog: FormCatalog, by person: String?
  ) throws {
    guard refused.code != .accessRevoked else {
      throw SatchelError(
        .accessRevoked, "This device is revoked, so it cannot withdraw the report.",
        hint: "The depot has it, and a person there can accept or dismiss it.")
    }
    let form = try catalog.form(withHash: store.content(of: refused).formHash)
    let nothing = Draft(formHash: form.hash, payload: .emptyObject, base: trail.head?.asBase)
    _ = try sign(
      nothing, as: .concede, of: report, form: form, resolving: trail.openProposals.map(\.id),
      by: person)
  }

  /// Makes the local version, or a merged one, a new operation on the head.
  private func rebase(
    _ local: StoredOperation, of report: StoredReport, _ trail: ReportTrail, edits: [AnswerEdit]?,
    _ catalog: FormCatalog, by person: String?
  ) throws -> [Warning] {
    guard local.code == .reportConflict, let head = trail.head else {
      let isRejected = report.state == .rejected
      throw SatchelError(
        .wrongState,
        "The report \(report.id.short) is not in conflict with a version at the depot: its code is \(local.code?.rawValue ?? "none").",
        hint: isRejected
          ? "Correct it with `satchel device amend \(report.id.short)`, or give it up with --accept-server."
          : "Wait for a person at the depot to decide, or withdraw it with --accept-server.")
    }
    let theirs = try store.content(of: head)
    let base = try trail.commonBase(of: local).map(store.content)
    // The same form version as the comparison that the person saw.
    let formHash = try store.content(of: local).formHash
    var (draft, warnings) = try draft(
      from: local, migrating: [theirs, base].contains { $0 != nil && $0?.formHash != formHash },
      catalog)
    draft.base = head.asBase
    if let edits {
      try apply(edits, to: &draft, catalog)
      let merged = Comparison(
        base: base.map { ReportContent(payload: $0.payload, photos: []) },
        proposal: ReportContent(payload: draft.payload, photos: []),
        head: ReportContent(payload: theirs.payload, photos: []))
      let undone = merged.rows.filter { $0.isChangedInHead && !$0.isChangedInProposal }.map(\.field)
      if !undone.isEmpty {
        warnings.append(
          Warning(
            .answersLeftBehind,
            "The merged version leaves out the depot's changes to: \(undone.joined(separator: ", ")). Amend the report to keep them."
          ))
      }
      let known = Set((draft.photos + (base?.photos ?? [])).map(\.sha256))
      draft.photos += try catalog.form(withHash: draft.formHash).adopting(
        theirs.photos.filter { !known.contains($0.sha256) })
    }
    let hint = "Nothing was changed. Give the fields named above with --answers FILE."
    _ = try complete(
      draft, of: report, resolving: trail.openProposals.map(\.id), catalog, by: person, hint: hint)
    return warnings
  }
}
