import SatchelCore
import SatchelPlatform

/// The enrolled devices, with what a person should look into.
package struct Devices {
  let store: DepotStore
  let environment: Environment

  package func all() throws -> [DeviceSummary] {
    try store.read { db in
      let settings = try db.settings()

      return try db.devices().map {
        try DeviceSummary($0, settings, now: environment.now(), db)
      }
    }
  }

  /// Takes down the flags that a person has looked into. They come back if it happens again.
  package func clearFlags(of typed: String) throws {
    try store.write { db in
      var device = try DeviceLookup(db: db).device(matching: typed)
      device.contact.sequences.hasRepeat = false
      device.contact.isClockAhead = false
      device.contact.doubledAssignments = []
      try db.save(device)
    }
  }

  func revoke(_ id: PartyID) throws {
    try store.write { db in
      guard let device = try db.device(id) else {
        throw SatchelError(.notFound, tr("There is no device \(id)."), remedy: .seeList(.devices))
      }
      try Enroller(db: db, ledger: Ledger(db, environment)).revoke(device)
    }
  }
}
