import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelXForms

/// The parts of one POST from a phone.
package struct SubmissionPost {
  private let xml: FormPart
  private let files: [FormPart]
  private let isLast: Bool

  package init(_ body: any ByteSource, contentType: String) throws {
    let parts = try FormPart.parts(
      of: body, contentType: contentType, maxParts: Limit.photosInReport.maximum + 1)
    let documents = parts.filter { $0.name == OpenRosa.xmlPart }
    guard documents.count == 1 else {
      throw SatchelError.invalid(
        "It has \(documents.count.counted("part")) named \(OpenRosa.xmlPart), not one.")
    }
    xml = documents[0]
    files = parts.filter { $0.name != OpenRosa.xmlPart && $0.name != OpenRosa.incompletePart }
    isLast = !parts.contains { $0.name == OpenRosa.incompletePart }
  }

  package func submission() throws -> IncomingSubmission {
    try Limit.submissionBytes.check(xml.content.size)
    let bytes = try xml.content.allBytes()
    var submission = IncomingSubmission(xml: bytes, parsed: try SubmissionXML(parsing: bytes))
    submission.isLastPart = isLast
    submission.files = files.map { part in
      let name = [part.fileName, part.name].compactMap { $0 }.first { !$0.isEmpty }
      // Collect's client writes a quote in a file's name as %22.
      let isEscaped =
        name?.contains("%22") == true && bytes.firstIndex(of: Bytes(name ?? "")) == nil
      return ((isEscaped ? name?.replacing("%22", with: "\"") : name) ?? "file", { part.content })
    }
    return submission
  }
}
