import SatchelCore
import SatchelCrypto
import SatchelStorage

/// A container whose manifest is signed by the key that it names. Whether that key is trusted is
/// for the caller to say.
///
/// Members are found by the offsets that follow from the manifest, so they can be read in any
/// order, on any thread, and past damage. What age rejects is damage (`FILE_DAMAGED`). What age
/// accepts but the manifest does not was changed on purpose (`SIGNATURE_INVALID`).
package struct ContainerReader: Sendable {
  package let manifest: Manifest
  /// The SHA-256 of the manifest.
  package let id: Digest
  private let age: AgeReader
  /// Where each member's header starts, and then where the last one ends.
  private let offsets: [Int]

  package init(_ file: any SharedSource, key: AgeKey) throws {
    age = try Self.translatingErrors { try AgeReader(file, keys: [key]) }
    let archive = Archive(plaintext: age.plaintext())
    let text = try archive.opening(Layout.manifestName, at: 0, limit: .manifestBytes)
    let signatureOffset = Layout.span(ofMemberSized: text.count)
    let signature = try archive.opening(
      Layout.signatureName, at: signatureOffset, limit: .ageHeaderBytes)
    do {
      manifest = try Manifest(text: text)
    } catch let error as SatchelError where error.code == .inputInvalid {
      throw SatchelError.damaged(tr("Its manifest cannot be read: \(error.message)"))
    }
    id = Digest(of: text)
    guard
      Signature(armoured: signature).isValid(
        for: text, hash: id, by: manifest.sender, as: .manifest)
    else {
      throw SatchelError.altered(tr("Its manifest is not signed by the sender that it names."))
    }
    var offsets = [signatureOffset + Layout.span(ofMemberSized: signature.count)]
    for member in manifest.members {
      offsets.append(offsets[offsets.count - 1] + Layout.span(ofMemberSized: member.size))
    }
    self.offsets = offsets
  }

  package func cursor() -> Cursor {
    Cursor(container: self, archive: Archive(plaintext: age.plaintext()))
  }

  /// Reads members for one thread.
  package struct Cursor {
    fileprivate let container: ContainerReader
    fileprivate let archive: Archive

    /// Lets `consume` read a member and hash it. What it read is true only if this returns.
    package func read(member index: Int, consume: (any ByteSource) throws -> Digest) throws {
      let member = container.manifest.members[index]
      let offset = container.offsets[index]
      guard try archive.size(ofMemberNamed: member.name, at: offset) == member.size,
        try consume(archive.content(at: offset, size: member.size)) == member.sha256
      else {
        throw SatchelError.altered(
          tr("\(member.name.abridged(to: 80)) is not what its sender signed."))
      }
    }

    package func bytes(ofMember index: Int) throws -> Bytes {
      var bytes = Bytes()
      try read(member: index) {
        bytes = try $0.allBytes()
        return Digest(of: bytes)
      }
      return bytes
    }

    func prefetch(members: ClosedRange<Int>) {
      archive.plaintext.prefetch(
        container.offsets[members.lowerBound]..<container.offsets[members.upperBound + 1])
    }

    /// Fails unless the file ends properly, with nothing after the listed members.
    func checkEnd() throws {
      let end = container.offsets[container.offsets.count - 1]
      var isBlank = true
      try translatingErrors {
        try archive.plaintext.readToEnd(from: end) {
          isBlank = isBlank && $0.allSatisfy { $0 == 0 }
        }
      }
      guard isBlank else {
        throw SatchelError.altered(tr("It holds something that its sender did not sign."))
      }
    }
  }

  /// The archive inside the encryption.
  fileprivate struct Archive: ByteSource {
    let plaintext: AgeReader.Plaintext

    var size: Int { .max }

    func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
      let count = try translatingErrors { try plaintext.read(into: buffer, at: offset) }
      guard count == buffer.count else {
        try translatingErrors { try plaintext.readToEnd(from: plaintext.size) { _ in } }
        throw SatchelError.altered(tr("It holds less than its sender signed."))
      }
      return count
    }

    func content(at offset: Int, size: Int) -> any ByteSource {
      SourceSlice(of: self, offset + Layout.blockSize..<offset + Layout.blockSize + size)
    }

    /// Nil unless a regular file of that name starts here.
    func size(ofMemberNamed name: String, at offset: Int) throws -> Int? {
      let header = MemorySource(try bytes(at: offset, count: Layout.blockSize))
      guard let entry = try? ArchiveReader(header, isZip: false).next(), entry.kind == .file,
        entry.name.isIdentical(with: name), entry.size >= 0
      else { return nil }
      return entry.size
    }

    /// One of the two members that no manifest lists.
    func opening(_ name: String, at offset: Int, limit: Limit) throws -> Bytes {
      guard plaintext.size >= offset + Layout.blockSize,
        let size = try size(ofMemberNamed: name, at: offset)
      else {
        throw SatchelError.damaged(
          tr("It has no \(name), so it is cut off or was not made by Satchel."))
      }
      try limit.check(size)
      return try content(at: offset, size: size).allBytes()
    }
  }

  private static func translatingErrors<Value>(_ body: () throws -> Value) throws -> Value {
    do { return try body() } catch AgeFailure.noMatchingKey {
      throw SatchelError(
        .notForThisDepot, tr("It is encrypted for someone else."),
        hint: tr("Take it to the depot that invited its device."))
    } catch AgeFailure.payloadDamaged {
      throw SatchelError.damaged(tr("It is damaged or cut off."))
    } catch is AgeFailure {
      throw SatchelError.damaged(tr("Its start is damaged, or it was not made by Satchel."))
    } catch let error as SatchelError where error.code == .ioError {
      // A read error is damage, not the end.
      throw error.restated(as: .fileDamaged, remedy: .awaitResending)
    }
  }
}

extension SatchelError {
  package static func damaged(_ message: String) -> Self {
    Self(.fileDamaged, message, remedy: .awaitResending)
  }

  package static func altered(_ message: String) -> Self {
    Self(
      .signatureInvalid,
      tr("It was altered after it was signed, so nothing in it was used. \(message)"),
      hint: tr("Find out who handled the stick. The sender still has its work, and sends it again.")
    )
  }
}

extension Remedy {
  fileprivate static var awaitResending: Remedy {
    advice(
      tr("No work is lost: its sender sends it again. Use another stick if this keeps happening."))
  }
}
