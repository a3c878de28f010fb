import SatchelCore

/// What the device knew when a report was filled in, and nobody knows now.
extension Evaluator {
  /// Whether a finished report's rule reads something that is no longer to be had: the report that its
  /// device had saved last, or the assignments and entities that it had then.
  func isUnknowable(_ rule: XPath) -> Bool {
    guard purpose != .filling || context.filledAt != nil else { return false }
    return (form.readsLastReport && form.readsLastReport(rule))
      || (form.namesAssignments && form.readsAssignments(rule))
      || readsEntities(rule) || (isAuditing && isInDoubt(rule))
  }

  /// Whether its result then could rightly have been another than now, so that it proves no fault.
  func isUncertain(_ rule: XPath) -> Bool {
    isUnknowable(rule) || (isAuditing && !rule.traits.isDisjoint(with: [.chance, .now]))
  }

  /// Whether a finished report's rule reads words, when nothing says in which language they were.
  func dependsOnLanguage(_ rule: XPath) -> Bool {
    isAuditing && rule.quotesWords && form.languages.count > 1
  }

  /// Whether an edit has nothing to work a calculation out from.
  func isBeyondRecall(_ calculation: XPath) -> Bool {
    form.readsLastReport(calculation)
      || (context.assignment == nil && form.readsAssignments(calculation))
  }

  /// An edit is given the lists, and so can tell one from a file that is only missing.
  private func readsEntities(_ rule: XPath) -> Bool {
    !lists.absent.isEmpty
      && form.reads(rule) { name in
        lists.absent.contains(name) && (purpose != .filling || context.lists[name] != nil)
      }
  }

  /// A report does not say how its zone stood on other days, nor a phone in which language it wrote.
  /// And where JavaRosa is the odd one, what it gave is no fault of the report.
  private func isInDoubt(_ rule: XPath) -> Bool {
    let onPhones: XPath.Traits =
      isTimeUnknown ? [.zone, .oddOnPhones, .today, .now] : [.zone, .oddOnPhones]
    return !rule.traits.isDisjoint(with: context.isFromPhone ? onPhones : .zone)
  }
}
