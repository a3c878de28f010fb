import SatchelCore
import SatchelPlatform
import SatchelStorage

/// The one intake for phones' submissions, by cable and by Wi-Fi (P2, P3).
package struct Submissions {
  package struct Taken: Sendable {
    package enum Change: Sendable {
      case signed
      /// Its files are durable, and its last part is still to come.
      case unfinished
      case nothing
    }

    package let change: Change
    package let record: SubmissionRecord
  }

  let store: DeviceStore
  let identity: DeviceIdentity
  let intake: PhotoIntake
  let unusedPhotos: UnusedPhotos
  let environment: Environment

  package typealias Take = (IncomingSubmission, SubmissionReading) throws -> Result<
    Taken, SatchelError
  >

  /// Takes it in, and all is durable when it returns.
  package func receive(_ submission: IncomingSubmission) throws -> Taken {
    try receiveMany { reader, take in try take(submission, reader.read(submission)) }.get()
  }

  /// Lets `body` read submissions on any thread, and take them in on its own. All is durable when it
  /// returns. One that is refused changes nothing, and holds up no other.
  package func receiveMany<Value>(_ body: (SubmissionReader, Take) throws -> Value) throws -> Value
  {
    var strays: [Digest] = []
    let value = try store.write { db in
      try intake.photos.withBatch { batch in
        let editor = try DraftEditor(db, as: identity, environment)
        let receiver = try SubmissionReceiver(editor, batch: batch, intake: intake)
        let signer = try SubmissionSigner(editor, as: identity, environment)
        let turns = Turns()
        let logics = JobLogics(db.forms) { hash in try turns.take { try db.formFile(hash) } }

        func take(_ incoming: IncomingSubmission, _ reading: SubmissionReading) throws -> Result<
          Taken, SatchelError
        > {
          try environment.stopIfCancelled()
          let received: SubmissionReceiver.Received
          var staged: [Digest] = []
          do { received = try receiver.receive(incoming, reading) { staged.append($0) } } catch let
            error
            as SatchelError
            where ![.diskFull, .storeDamaged, .cancelled].contains(error.code)
          {
            strays += staged
            return .failure(error)
          }
          return .success(try keep(received, from: incoming, signer, db))
        }

        let reader = SubmissionReader(
          catalog: editor.catalog, logics: logics, now: environment.now())
        let value = try body(reader) { incoming, reading in
          try turns.take { try take(incoming, reading) }
        }
        try batch.commit()
        return value
      }
    }
    if !strays.isEmpty { try unusedPhotos.remove(strays: strays) }
    return value
  }

  private func keep(
    _ received: SubmissionReceiver.Received, from incoming: IncomingSubmission,
    _ signer: SubmissionSigner, _ db: DeviceWriteTransaction
  ) throws -> Taken {
    if let phone = incoming.phone { try db.noteHeard(from: phone, at: environment.now()) }
    for file in received.newFiles {
      try db.savePhoto(file.sha256, size: file.size, isSubmission: file.isSubmission).forEach(
        db.refresh)
    }
    guard received.record.isUnfinished else {
      return Taken(change: .nothing, record: received.record)
    }
    guard incoming.isLastPart else {
      try db.save(received.record)
      return Taken(change: .unfinished, record: received.record)
    }
    return Taken(change: .signed, record: try signer.sign(received.record))
  }

  /// Signs what has come of submissions whose last part never did. Files that come later still join them.
  ///
  /// - Parameter typed: The end of one's instance ID or report ID. Nil for all.
  package func sendOn(_ typed: String?) throws -> [SubmissionRecord] {
    try store.write { db in
      let records = try db.unfinishedSubmissions().filter { record in
        typed.map {
          $0.count >= 4
            && [record.submission.instanceID, record.reportID.description].contains(where: $0.isEnd)
        } ?? true
      }
      if let typed, records.isEmpty {
        throw SatchelError(
          .notFound, tr("No unfinished submission fits \(typed)."),
          hint: tr("Its last part may have come meanwhile."))
      }
      let signer = try SubmissionSigner(
        DraftEditor(db, as: identity, environment), as: identity, environment)
      return try records.map(signer.sign)
    }
  }

  package func unfinished() throws -> [SubmissionRecord] {
    try store.read { try $0.unfinishedSubmissions() }
  }

  package func newest(skipping: Int, limit: Int) throws -> [SubmissionRecord] {
    try store.read { try $0.newestSubmissions(skipping: skipping, limit: limit) }
  }
}

extension String {
  fileprivate func isEnd(of whole: String) -> Bool { whole.hasSuffix(self) }
}
