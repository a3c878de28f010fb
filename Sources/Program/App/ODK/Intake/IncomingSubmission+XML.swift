import SatchelCore
import SatchelDevice
import SatchelXForms

extension IncomingSubmission {
  /// - Parameter parsed: What `xml` says.
  package init(xml: Bytes, parsed: SubmissionXML) {
    self.init(xml: xml, formID: parsed.formID, formVersion: parsed.version, read: parsed.answers)
    instanceID = parsed.instanceID
    deprecatedID = parsed.deprecatedID
  }
}
