/// Every bound on what Satchel reads. A device applies the same ones as the depot, so whatever
/// the device accepts, the depot can import.
package struct Limit: Sendable {
  package let maximum: Int
  private let words: @Sendable () -> String

  package init(name: @escaping @autoclosure @Sendable () -> String, maximum: Int) {
    self.maximum = maximum
    words = name
  }

  package var name: String { words() }

  package static let payloadBytes = Self(
    name: tr("bytes in a report's answers"), maximum: 1_000_000)
  package static let operationBytes = Self(name: tr("bytes in an operation"), maximum: 3_000_000)
  package static let formBytes = Self(name: tr("bytes in a form"), maximum: 1_000_000)
  package static let assignmentBytes = Self(name: tr("bytes in an assignment"), maximum: 1_000_000)
  package static let jsonDepth = Self(name: tr("levels of nesting in JSON"), maximum: 64)
  package static let jsonValues = Self(name: tr("values in one JSON text"), maximum: 1_000_000)
  package static let pageBytes = Self(name: tr("bytes in a page"), maximum: 8_000_000)
  package static let pageLines = Self(name: tr("lines in a page"), maximum: 100_000)
  package static let photosInReport = Self(name: tr("photos in a report"), maximum: 1_000)
  package static let photoBytes = Self(name: tr("bytes in a photo"), maximum: 2 << 30)
  package static let photoPixels = Self(
    name: tr("pixels in a photo to decode"), maximum: 200_000_000)
  package static let lackedHeads = Limit(name: tr("heads that one bundle asks for"), maximum: 5000)
  package static let keyChanges = Self(
    name: tr("changes of a depot's keys and recovery sheet"), maximum: 100)
  package static let members = Self(name: tr("members in a file"), maximum: 100_000)
  /// Each is a whole copy of the ledger, so a depot that makes them at will must not fill an archive.
  package static let histories = Self(name: tr("histories of one depot"), maximum: 20)
  package static let shipmentEntries = Self(
    name: tr("ledger entries in one shipment"), maximum: 50_000)
  package static let shipmentLineBytes = Self(
    name: tr("bytes of records in one shipment"), maximum: 48_000_000)
  package static let manifestBytes = Self(name: tr("bytes in a manifest"), maximum: 32_000_000)
  package static let ageHeaderBytes = Self(name: tr("bytes in an age header"), maximum: 64_000)
  package static let scryptWorkFactor = Self(name: tr("for the scrypt work factor"), maximum: 20)
  package static let patternSteps = Self(
    name: tr("pattern steps for a report"), maximum: 20_000_000)
  package static let workbookBytes = Self(
    name: tr("bytes in an unpacked workbook"), maximum: 100_000_000)
  package static let tableColumns = Self(name: tr("columns in an exported table"), maximum: 16_000)
  package static let renames = Self(name: tr("renamed questions in one form"), maximum: 2_000)
  package static let answerConditions = Self(
    name: tr("conditions on answers in one filter"), maximum: 50)
  package static let tableSheets = Self(name: tr("sheets in a workbook"), maximum: 250)
  package static let sampledReports = Self(name: tr("reports in a sample"), maximum: 5_000)
  package static let tableCells = Self(name: tr("cells in a table"), maximum: 5_000_000)
  package static let reportsInRequest = Self(name: tr("reports in one request"), maximum: 1_000)
  package static let requestBytes = Self(
    name: tr("bytes in a request with reports"), maximum: 8_000_000)
  /// A bundle with the largest photo, or the receipt for it.
  package static let transferBytes = Self(
    name: tr("bytes in a file sent over a network"), maximum: 2_200_000_000)
  package static let inputBytes = Self(
    name: tr("bytes in a file from a person"), maximum: 256_000_000)

  package static let stampBytes = Self(name: tr("bytes in a time-stamp"), maximum: 250_000)
  /// For the files of a package that grow with the depot.
  package static let evidenceListBytes = Self(
    name: tr("bytes in a package's list or ledger"), maximum: 1 << 30)
  package static let formFileBytes = Self(
    name: tr("bytes in a form with its media"), maximum: 64_000_000)
  package static let formFiles = Self(name: tr("media files in a form"), maximum: 2_000)
  package static let formFields = Self(name: tr("questions and groups in a form"), maximum: 10_000)
  package static let formSteps = Self(name: tr("steps for a report's rules"), maximum: 30_000_000)
  package static let expressionDepth = Self(
    name: tr("levels of nesting in an expression"), maximum: 120)
  package static let xmlElements = Self(name: tr("elements in an XML file"), maximum: 2_000_000)
  package static let xmlDepth = Self(name: tr("levels of nesting in XML"), maximum: 40)
  package static let listRows = Self(name: tr("rows in a list"), maximum: 250_000)
  package static let listValues = Self(name: tr("values in a list"), maximum: 8_000_000)
  package static let colleagues = Self(name: tr("colleagues"), maximum: 200)
  package static let entityLists = Self(name: tr("entity lists"), maximum: 200)
  package static let entityProperties = Self(name: tr("properties in an entity list"), maximum: 250)
  package static let entityValueBytes = Self(
    name: tr("bytes in an entity's property"), maximum: 20_000)
  package static let entityChanges = Self(
    name: tr("entities that one report changes"), maximum: 2_000)
  package static let repeatEntries = Self(name: tr("entries in a repeat"), maximum: 1_000)
  package static let reportNodes = Self(
    name: tr("questions in a report with its entries"), maximum: 200_000)
  package static let conversionSeconds = Self(
    name: tr("seconds to convert a workbook"), maximum: 300)

  package static let submissionBytes = Self(
    name: tr("bytes in a submission's XML"), maximum: 32_000_000)
  package static let phoneEntries = Self(
    name: tr("files and folders on a phone"), maximum: 1_000_000)

  package var exceeded: SatchelError {
    SatchelError(
      .limitExceeded, tr("It passes the limit of \(maximum.grouped) \(name)."),
      hint: tr("Make it smaller, or split it in two."))
  }

  package func check(_ amount: Int) throws {
    if amount > maximum { throw exceeded }
  }
}
