import SatchelCore
import SatchelPlatform
import SatchelStorage

/// What a person may have given in place of a bundle, a receipt or an invite.
package enum MistakenFile {
  case evidence, zip, invite

  private static let evidenceDeclaration = "bagit.txt"

  /// Nil if it is none of these. It is asked only of what could not be opened.
  package init?(at path: Path, _ files: any FileSystem) {
    if files.exists(path / Self.evidenceDeclaration) {
      self = .evidence
      return
    }
    guard let file = try? files.open(path) else { return nil }
    let isZip = ArchiveReader.isZip(file)
    if Self.looksLikeEvidence(file, isZip: isZip) {
      self = .evidence
    } else if isZip {
      self = .zip
    } else if path.fileExtension == FileKind.invite.fileExtension {
      self = .invite
    } else {
      return nil
    }
  }

  package var error: SatchelError {
    let (what, remedy): (String, Remedy) =
      switch self {
      case .evidence: (tr("an evidence package"), .verifyPackage)
      case .zip:
        (tr("a zip archive"), .advice(tr("If Satchel's files are inside it, unpack it first.")))
      case .invite: (tr("an invite"), .enrolFromInvite)
      }
    return SatchelError(
      .notForThisDepot, tr("It is \(what), which is not used here."), remedy: remedy)
  }

  /// A package's first few names tell, in whatever order it was packed.
  private static func looksLikeEvidence(_ file: any ByteSource, isZip: Bool) -> Bool {
    guard let archive = try? ArchiveReader(file, isZip: isZip) else { return false }
    let marks = [evidenceDeclaration, "/data/reports/", "/data/ledger/", "/data/forms/"]
    for _ in 0..<20 {
      guard let name = (try? archive.next())?.name else { break }
      if marks.contains(where: name.contains) { return true }
    }
    return false
  }
}
