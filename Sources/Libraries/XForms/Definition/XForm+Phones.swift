import SatchelCore

extension XForm {
  /// What in it would strand or divert the work of a phone, or keep Collect from opening it.
  static func phoneObstacles(in xml: Bytes, _ reader: XFormReader, _ dependencies: Dependencies)
    -> [String]
  {
    var obstacles: [String] = []
    func setting(_ name: String) -> String { reader.submission?[name]?.folded ?? "" }
    if !setting("action").isEmpty {
      obstacles.append(tr("Its submission_url (action) would send reports somewhere else."))
    }
    if setting("auto-delete") == "true" {
      obstacles.append(
        tr("Its auto_delete (auto-delete) would wipe a phone's copy before the depot has one."))
    }
    if !setting("base64RsaPublicKey").isEmpty {
      obstacles.append(
        tr("Its public_key (base64RsaPublicKey) would encrypt the answers for another key."))
    }
    let id = reader.rootField["meta"]?["instanceID"]
    let actions = reader.openingActions + reader.document.descendants.flatMap(\.actions)
    if id?.isComputed != true {
      obstacles.append(tr("It has no instanceID, by which a repeat is told from a new report."))
    } else if let id, !dependencies.isRandom(id, actions: actions) {
      obstacles.append(tr("Its instanceID is not random, so two visits could be taken for one."))
    }
    if !reader.entities.isEmpty,
      let obstacle = EntityDeclaration.obstacle(inVersion: reader.entitiesVersion)
    {
      obstacles.append(obstacle)
    }
    if (try? xml.savedText()) == nil {
      obstacles.append(tr("It is not saved as UTF-8, which Collect needs."))
    }
    return obstacles
      + dependencies.fieldsThatNameThemselves.prefix(10).map {
        tr(
          "A rule of \($0.path.joined(separator: ".")) names that question itself, which Collect refuses."
        )
      }
  }
}
