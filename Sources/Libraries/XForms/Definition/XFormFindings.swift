import SatchelCore

/// Parses a form's expressions, and gathers what is learnt of the form on the way.
final class XFormFindings {
  static var actionRole: String { tr("default or trigger") }

  private(set) var remarks: [FieldFault] = []
  private(set) var readsClock = false
  /// Each with the name of its question.
  private(set) var expressions: [(XPath, String)] = []
  var fileNames = Set<String>()
  /// The IDs of the form's instances, which must be known before any expression is parsed.
  var instanceIDs = Set<String>()
  private var faults: [FieldFault] = []
  /// The top of the answers, whose fields are all there before any expression is parsed.
  let document = Field(name: "", in: nil)

  /// - Parameter role: The expression's column in an XLSForm, such as `relevant`.
  /// - Returns: Nil if there is none, or if it is faulty.
  func expression(_ text: String?, as role: String, of field: Field?) -> XPath? {
    guard let text = text?.trimmed, !text.isEmpty else { return nil }
    do {
      let expression = try XPath(parsing: text, in: document)
      var parts: [XPath] = []
      expression.forEachPart { parts.append($0) }
      try parts.forEach(check)
      for case .instance(let id) in parts.compactMap(\.path?.start) where !instanceIDs.contains(id)
      {
        // ODK opens such a form, and published ones have this slip.
        guard role == Self.actionRole else {
          throw SatchelError.invalid(tr("the form has no list \(id)"))
        }
        remark(
          tr(
            "Its \(role) reads the list \(id), which the form does not have, and so finds nothing."),
          in: field)
      }
      guard role == "appearance" || !expression.calls(.search) else {
        throw SatchelError.invalid(tr("search() belongs in an appearance"))
      }
      expressions.append((expression, Self.name(of: field)))
      return expression
    } catch {
      let reason = SatchelError(error).message
      let stop = reason.last?.isLetter == true || reason.last == ")" ? "." : ""
      fault(tr("Its \(role) `\(text.abridged(to: 80))` cannot be run: \(reason)\(stop)"), in: field)
      return nil
    }
  }

  private func check(_ part: XPath) throws {
    guard let call = part.call else { return }
    switch call.function {
    case .today, .now: readsClock = true
    case .regex: _ = try call.arguments[1].literal.map(Pattern.init(java:))
    case .pulldata, .search:
      guard let name = call.arguments[0].literal else { return }
      if call.function == .search || !instanceIDs.contains(name) {
        fileNames.insert(Self.tableFile(name))
      }
    default: break
    }
  }

  /// The file that `pulldata()` and `search()` mean by a name.
  static func tableFile(_ name: String) -> String {
    name.lowercased().hasSuffix(".csv") ? name : name + ".csv"
  }

  /// The name in an address such as `jr://images/pump.jpg`.
  static func fileName(in address: String) -> String? {
    guard address.trimmed.hasPrefix("jr://") else { return nil }
    let name = address.trimmed.split(separator: "/").dropFirst(2).joined(separator: "/")
    // pyxform writes a dash where a language has no file.
    return name.isEmpty || name == "-" ? nil : name
  }

  func fault(_ reason: String, in field: Field?) {
    let mostFaults = 200
    if faults.count < mostFaults { faults.append(FieldFault(Self.name(of: field), reason)) }
  }

  func remark(_ reason: String, in field: Field?) {
    let remark = FieldFault(Self.name(of: field), reason)
    let mostRemarks = 200
    if remarks.count < mostRemarks, !remarks.contains(remark) { remarks.append(remark) }
  }

  func refuseIfFaulty() throws {
    guard !faults.isEmpty else { return }
    throw SatchelError(
      .formInvalid, tr("The form has parts that cannot be run, so nothing was added."),
      hint: tr("Change the questions named above."), faults: faults)
  }

  private static func name(of field: Field?) -> String { field?.path.joined(separator: ".") ?? "" }
}
