import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Reads and changes the depot's `Settings`.
package struct DepotSettings {
  let store: DepotStore
  let environment: Environment

  package func current() throws -> Settings { try store.read { try $0.settings() } }

  package func set(_ key: String, to value: String) throws -> Settings { try set([(key, value)]) }

  /// Changes all of them or none.
  package func set(_ values: [(key: String, text: String)]) throws -> Settings {
    try store.write { db in
      var settings = try db.settings()
      for (key, text) in values { try settings.set(key, to: text) }
      try db.save(settings)
      try db.save(
        settingsChanged: Ledger(db, environment).append(
          .settings(hash: Digest(of: settings.json.line))))
      return settings
    }
  }

  package func warnings(on settings: Settings) -> [Warning] {
    guard settings.minSupportedAppVersion > environment.appVersion else { return [] }
    let problem = tr(
      "Devices must now have Satchel \(settings.minSupportedAppVersion), and this depot itself has only \(environment.appVersion). Until they do, they start no new reports."
    )
    return [
      Warning(
        .needsUpdate, problem, remedy: .advice(tr("Check the number, and send that kit out first."))
      )
    ]
  }
}
