extension Form {
  /// Refuses slips that would be frozen for ever once the form is published (A3).
  package func reviewForPublishing() throws {
    try json.refuseKeys(otherThan: [
      "$schema", "$comment", "id", "version", "title", "description", "schema", "steps", "showIf",
      "prefill", "labels", "location", "photos", "migrations",
    ])
    try reviewName()
    try locatingErrors(in: "photos") {
      try json["photos"]?.refuseKeys(otherThan: [
        "maxBytes", "maxEdge", "quality", "original", "slots",
      ])
    }
    try requireFields(steps.flatMap(\.fields), in: "steps")
    try requireFields(location.map { [$0] } ?? [], in: "location")
    let prefill: JSONObject = try json.optional("prefill") ?? JSONObject()
    try requireFields(prefill.keys, in: "prefill")
    try locatingErrors(in: "prefill") { _ = try prefill.members.map { try String(json: $0.value) } }
    // Not translated: this is a key of the form.
    let conditions: JSONObject = try json.optional("showIf") ?? JSONObject()
    try requireFields(conditions.keys, in: "showIf")
    for (field, condition) in conditions.members {
      try locatingErrors(in: "showIf: \(field)") { _ = try Schema(condition) }
    }
    for (language, labels) in try (json.optional("labels") ?? JSONObject()).members {
      try locatingErrors(in: "labels: \(language)") {
        _ = try JSONObject(json: labels).members.map { try String(json: $0.value) }
      }
    }
    try reviewMigrations()
  }

  package static var noQuestions: SatchelError {
    SatchelError(
      .formInvalid, tr("The form has no questions, so it was not published."),
      hint: tr("Add its questions, and add it again."))
  }

  package func reviewName() throws {
    guard (1...100).contains(id.count), id == id.trimmed, !id.hasControlCharacters, version >= 1
    else {
      throw SatchelError.invalid(
        tr("id must be a short name with no space round it, and version 1 or more."))
    }
  }

  private func reviewMigrations() throws {
    try locatingErrors(in: "migrations") {
      for migration in json["migrations"]?.array ?? [] {
        try migration.refuseKeys(otherThan: ["from", "rename", "map", "default", "drop"])
      }
      let sources = migrations.map(\.from)
      guard sources.allSatisfy({ $0 < version }), Set(sources).count == sources.count else {
        throw SatchelError.invalid(tr("each must be from a different, earlier version."))
      }
    }
    for migration in migrations {
      let targets =
        migration.renamed.map(\.new) + migration.mapped.map(\.field) + migration.defaults.keys
      try requireFields(targets, in: "migrations")
    }
  }

  private func requireFields(_ names: [String], in section: String) throws {
    guard !root.children.isEmpty,
      let name = names.first(where: {
        section == "showIf" ? !root.describes($0) : root.field(at: $0) == nil
      })
    else { return }
    let suggestion = name.suggestion(among: root.leaves.map(\.name))
    throw SatchelError.invalid(tr("\(section): the schema has no field \(name).\(suggestion)"))
  }
}
