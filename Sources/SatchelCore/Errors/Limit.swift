/// Every bound on what Satchel reads. A device applies the same ones as the depot, so whatever
/// the device accepts, the depot can import.
package struct Limit: Sendable {
  package let name: String
  package let maximum: Int

  package static let payloadBytes = Self(name: "bytes in a report's answers", maximum: 1_000_000)
  package static let operationBytes = Self(name: "bytes in an operation", maximum: 3_000_000)
  package static let formBytes = Self(name: "bytes in a form", maximum: 1_000_000)
  package static let assignmentBytes = Self(name: "bytes in an assignment", maximum: 1_000_000)
  package static let jsonDepth = Self(name: "levels of nesting in JSON", maximum: 64)
  package static let jsonValues = Self(name: "values in one JSON text", maximum: 1_000_000)
  package static let pageBytes = Self(name: "bytes in a page", maximum: 8_000_000)
  package static let pageLines = Self(name: "lines in a page", maximum: 100_000)
  package static let photosInReport = Self(name: "photos in a report", maximum: 1_000)
  package static let photoBytes = Self(name: "bytes in a photo", maximum: 2 << 30)
  package static let photoPixels = Self(name: "pixels in a photo to decode", maximum: 200_000_000)
  package static let members = Self(name: "members in a file", maximum: 100_000)
  package static let manifestBytes = Self(name: "bytes in a manifest", maximum: 32_000_000)
  package static let ageHeaderBytes = Self(name: "bytes in an age header", maximum: 64_000)
  package static let scryptWorkFactor = Self(name: "for the scrypt work factor", maximum: 20)
  package static let patternSteps = Self(name: "pattern steps for a report", maximum: 20_000_000)
  package static let workbookBytes = Self(
    name: "bytes in an unpacked workbook", maximum: 100_000_000)
  package static let tableColumns = Self(name: "columns in an exported table", maximum: 16_000)
  package static let tableCells = Self(name: "cells in a table", maximum: 5_000_000)
  package static let reportsInRequest = Self(name: "reports in one request", maximum: 1_000)
  package static let requestBytes = Self(
    name: "bytes in a request with reports", maximum: 8_000_000)
  /// A bundle with the largest photo, or the receipt for it.
  package static let transferBytes = Self(
    name: "bytes in a file sent over a network", maximum: 2_200_000_000)
  package static let inputBytes = Self(name: "bytes in a file from a person", maximum: 256_000_000)

  package static let formFileBytes = Self(
    name: "bytes in a form with its media", maximum: 64_000_000)
  package static let formFiles = Self(name: "media files in a form", maximum: 2_000)
  package static let formFields = Self(name: "questions and groups in a form", maximum: 10_000)
  package static let formSteps = Self(name: "steps for a report's rules", maximum: 30_000_000)
  package static let expressionDepth = Self(
    name: "levels of nesting in an expression", maximum: 120)
  package static let xmlElements = Self(name: "elements in an XML file", maximum: 2_000_000)
  package static let xmlDepth = Self(name: "levels of nesting in XML", maximum: 40)
  package static let listRows = Self(name: "rows in a list", maximum: 250_000)
  package static let listValues = Self(name: "values in a list", maximum: 8_000_000)
  package static let repeatEntries = Self(name: "entries in a repeat", maximum: 1_000)
  package static let reportNodes = Self(
    name: "questions in a report with its entries", maximum: 200_000)
  package static let conversionSeconds = Self(name: "seconds to convert a workbook", maximum: 300)

  package static let submissionBytes = Self(
    name: "bytes in a submission's XML", maximum: 32_000_000)
  package static let phoneEntries = Self(name: "files and folders on a phone", maximum: 1_000_000)

  package var exceeded: SatchelError {
    SatchelError(
      .limitExceeded, "It passes the limit of \(maximum.grouped) \(name).",
      hint: "Make it smaller, or split it in two.")
  }

  package func check(_ amount: Int) throws {
    if amount > maximum { throw exceeded }
  }
}
