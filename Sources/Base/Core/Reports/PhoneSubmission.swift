/// What an operation says of the phone's submission that it was made from. The device signs for the
/// phone, so all of this is only that device's word.
package struct PhoneSubmission: Equatable, Sendable {
  /// The XML's own name for itself, or else `sha256:` and its hash.
  package let instanceID: String
  /// The instance that it is an edit of.
  package let deprecatedID: String?
  /// The hash of the XML, which is among the operation's files.
  package let sha256: Digest
  /// The name of the phone's token. Nil if it came by cable.
  package let phone: String?
  /// Why a person at the depot must look at it first.
  package var problems: [String] = []
  /// The questions that name a file which has not come.
  package var missing: [String] = []

  package init(instanceID: String, deprecatedID: String?, sha256: Digest, phone: String?) {
    self.instanceID = instanceID
    self.deprecatedID = deprecatedID
    self.sha256 = sha256
    self.phone = phone
  }

  /// Words that follow "for".
  package var sender: String {
    phone.map { tr("the phone of \($0)") } ?? tr("a phone whose folder it read")
  }
}

extension PhoneSubmission: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      instanceID: json.get("instanceId"), deprecatedID: json.optional("deprecatedId"),
      sha256: json.get("sha256"), phone: json.optional("phone"))
    problems = try json.optional("problems") ?? []
    missing = try json.optional("missing") ?? []
  }

  package var json: JSONValue {
    .sparse([
      "instanceId": instanceID, "deprecatedId": deprecatedID, "sha256": sha256, "phone": phone,
      "problems": problems.isEmpty ? nil : problems, "missing": missing.isEmpty ? nil : missing,
    ])
  }
}

extension Photo {
  /// No file's content gives this type, so it marks the XML through any release's amendments.
  package static let submissionType = "application/x-odk-submission+xml"

  /// Whether it is a phone's XML, which travels as a photo does and is not shown as one.
  package var isSubmission: Bool { mediaType == Self.submissionType }

  /// Whether it is a phone's log of how the form was filled in. Nobody was asked for it, so it has no field.
  package var isAuditLog: Bool { name == "audit.csv" && field.isNil(or: "meta.audit") }
}

extension [Photo] {
  package var withoutSubmission: [Photo] { filter { !$0.isSubmission } }
}

/// How an XML names itself.
package struct SubmissionName: Sendable {
  package let instanceID: String
  /// The instance that it is an edit of.
  package let deprecatedID: String?

  package init(_ instanceID: String, editing deprecatedID: String?) {
    self.instanceID = instanceID
    self.deprecatedID = deprecatedID
  }
}
