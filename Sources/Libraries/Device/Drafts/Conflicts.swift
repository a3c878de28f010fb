import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Settles a report that is in conflict or rejected, as its inspector chooses (C2).
package struct Conflicts {
  let store: DeviceStore
  let identity: DeviceIdentity
  let environment: Environment

  /// - Parameter shownHead: The revision that the person saw, or 0 for none. By default it is the
  ///   one that `show` last gave.
  package func resolve(
    _ id: ReportID, _ resolution: Resolution, shownHead: Int? = nil, by person: String? = nil,
    on screen: ScreenState? = nil
  ) throws -> EditResult {
    try store.write { db in
      let report = try db.existingReport(id)
      let history = try db.history(of: report)
      guard report.situation != .nothingToSettle, let refused = history.refused,
        let local = history.local
      else {
        throw SatchelError(
          .wrongState,
          tr("The report \(id.short) has nothing to resolve: it is \(report.state.rawValue)."),
          remedy: .seeWhatNeedsYou)
      }
      guard isHeadAsShown(report, history, shownRevision: shownHead) else {
        throw SatchelError(
          .reportConflict,
          tr("The depot's version has changed since it was shown. Nothing was changed."),
          remedy: .lookAgainAndResolve(id))
      }
      let editor = try DraftEditor(db, as: identity, on: screen, environment)
      let signer = try OperationSigner(editor, as: identity, by: person, environment)
      let closed = history.openProposals.map(\.id)
      var warnings: [Warning] = []
      if case .acceptDepot = resolution.choice {
        try refuseUnlessItCanBeGivenUp(report)
        let nothing = Draft(
          formHash: try db.content(of: refused).formHash, payload: .emptyObject,
          base: history.head?.asBase)
        try signer.sign(nothing, as: .concede, of: report, resolving: closed)
      } else {
        let draft: Draft
        (draft, warnings) = try rebased(local, of: report, history, resolution, editor)
        warnings += try signer.complete(
          draft, of: report, resolving: closed, ifFaulty: .correctMerge
        ).warnings
      }
      return EditResult(state: try db.existingReport(id).state, warnings: warnings)
    }
  }

  private func isHeadAsShown(_ report: StoredReport, _ history: LocalHistory, shownRevision: Int?)
    -> Bool
  {
    guard let shownRevision else {
      return report.shownHead == nil || report.shownHead == report.head
    }
    let revision = history.head?.revision ?? history.head?.forgottenRevision ?? 0
    return shownRevision == revision
  }

  private func refuseUnlessItCanBeGivenUp(_ report: StoredReport) throws {
    guard !report.situation.canGiveUp else { return }
    throw SatchelError(
      .accessRevoked, tr("This device is revoked, so it cannot withdraw the report."),
      hint: tr("The depot has it, and a person there can accept or dismiss it."))
  }

  /// The local version, or a merged one, as a draft on the head.
  private func rebased(
    _ local: StoredOperation, of report: StoredReport, _ history: LocalHistory,
    _ resolution: Resolution, _ editor: DraftEditor
  ) throws -> (Draft, [Warning]) {
    guard report.situation.canMerge, let head = history.head else {
      throw SatchelError(
        .wrongState,
        tr(
          "The report \(report.id.short) is not in conflict with a version at the depot: its code is \(local.code?.rawValue ?? "none")."
        ),
        remedy: report.situation.canAmend ? .correctOrGiveUp(report.id) : .waitOrWithdraw(report.id)
      )
    }
    let theirs = try editor.db.content(of: head)
    let base = try history.commonBase(of: local).map(editor.db.content)
    // The same form version as the comparison that the person saw.
    let ownForm = try editor.db.content(of: local).formHash
    let areFormsMixed = theirs.formHash != ownForm || !base.map(\.formHash).isNil(or: ownForm)
    let move: DraftEditor.Move =
      try editor.isStranded(local, in: history)
      ? .toNewest : areFormsMixed ? .byMigrations : .nowhere
    var (draft, warnings) = try editor.draft(from: local, moving: move)
    draft.base = head.asBase
    let edits: [AnswerEdit]
    switch resolution.choice {
    case .keepLocal, .acceptDepot: return (draft, warnings)
    case .merge(let chosen): edits = chosen
    case .combine(let given):
      let comparison = editor.catalog.compare(
        base: base, proposal: try editor.db.content(of: local), head: theirs)
      edits = comparison.edits { !comparison.rows[$0].isChangedInProposal } + given
    }

    // Both sides have had their triggers run, and either may have set what is now read-only.
    let form = try editor.catalog.form(withHash: draft.formHash)
    let merged = try edits.reduce(draft.payload) { try $1.apply(to: $0, of: form) }
    let seen = Set((draft.photos + (base?.photos ?? [])).map(\.sha256))
    let other = ReportContent(payload: theirs.payload, photos: form.adopting(theirs.photos))
    draft.content = draft.content.merging(other, seen: seen, as: merged)
    draft.origins.append(head.hash)
    warnings += try Self.warnings(
      onMerged: draft.payload, theirs: theirs.payload, base: base?.payload,
      in: editor.finder.rules(for: draft, of: report).wording(of: draft.content))
    return (draft, warnings)
  }

  private static func warnings(
    onMerged merged: JSONValue, theirs: JSONValue, base: JSONValue?, in wording: AnswerWording
  )
    -> [Warning]
  {
    func content(_ payload: JSONValue) -> ReportContent {
      ReportContent(payload: payload, photos: [])
    }
    let comparison = Comparison(
      base: base.map(content), proposal: content(merged), head: content(theirs))
    let undone = comparison.rows.filter {
      $0.isChangedInHead && !$0.isChangedInProposal && wording.isAsked(at: $0.path)
    }.map { wording.label(at: $0.path) }
    guard !undone.isEmpty else { return [] }
    let message =
      tr(
        "The merged version leaves out the depot's changes to: \(undone.joined(separator: ", ")). Amend the report to keep them."
      )
    return [Warning(.answersLeftBehind, message)]
  }
}
