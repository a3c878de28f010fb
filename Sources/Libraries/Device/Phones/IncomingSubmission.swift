import SatchelCore

/// A phone's submission, or one part of it, by whatever way it came.
package struct IncomingSubmission {
  package typealias File = (name: String, open: () throws -> any ByteSource)

  package let xml: Bytes
  package let formID: String
  /// As the XForm has it.
  package let formVersion: String
  package var instanceID: String?
  package var deprecatedID: String?
  /// Reads its answers by its form.
  package let read: (any FormLogic) throws -> SubmittedAnswers
  package var files: [File] = []
  /// False while its phone says that more files will follow.
  package var isLastPart = true
  /// Whether nothing shows it to be finalized.
  package var mayBeDraft = false
  /// The phone that sent it. Nil if it came by cable.
  package var phone: Phone?
  /// Who filled it in, if a person at this device says so.
  package var person: String?

  package init(
    xml: Bytes, formID: String, formVersion: String,
    read: @escaping (any FormLogic) throws -> SubmittedAnswers
  ) {
    self.xml = xml
    self.formID = formID
    self.formVersion = formVersion
    self.read = read
  }
}
