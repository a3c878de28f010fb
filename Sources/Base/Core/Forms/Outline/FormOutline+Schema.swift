extension FormOutline {
  /// As far as its schema tells. Each slot for photos is a question too.
  package init(_ form: Form, language: String? = nil) {
    let builder = SchemaOutliner(layout: FormLayout(form, language: language))
    let slots = form.photos.slots.filter { form.root.field(at: $0.name) == nil }.map {
      OutlineItem($0.name, .file, label: $0.title)
    }
    let questions = form.root.children.map { builder.item(for: $0, under: "") }
    self.init(of: form, root: OutlineItem("", .group, children: questions + slots))
  }
}

private struct SchemaOutliner {
  let layout: FormLayout

  func item(for field: FormField, under prefix: String) -> OutlineItem {
    let key = field.path.last ?? ""
    let name = prefix + key
    let inner = field.entry ?? field
    let choices = inner.choices.map { value, title in
      (value.plainText, layout.label("\(name).\(value.plainText)") ?? title)
    }
    let label = layout.label(name) ?? field.schema["title"]?.string
    return OutlineItem(
      key, kind(of: field), label: label?.isEmpty == false ? label : nil,
      choices: choices.isEmpty ? nil : ChoiceList(choices),
      children: inner.children.map { item(for: $0, under: name + ".") })
  }

  private func kind(of field: FormField) -> AnswerKind {
    if field.isGroup {
      let isFlat = !field.children.contains { $0.isGroup || $0.entry != nil }
      return field.isPosition && isFlat ? .point : .group
    }
    if let entry = field.entry, entry.isGroup {
      return entry.isPosition && layout.form.needsEngine ? .line : .repeating
    }
    guard field.types != ["null"] else { return .note }
    let choices = field.choices.map(\.value)
    switch (field.types.filter { $0 != "null" }, field.schema["format"]?.string) {
    case (["integer"], _): return .integer
    case (["number"], _): return .decimal
    case (["boolean"], _): return .boolean
    case (["array"], _): return .list
    case ([], _) where field.entry != nil: return .list
    case (["string"], "date"), ([], "date"): return .date
    case (["string"], "time"), ([], "time"): return .time
    case (["string"], "date-time"), ([], "date-time"): return .dateTime
    case ([], _) where !choices.isEmpty && choices.allSatisfy { $0.number != nil }: return .decimal
    default: return .text
    }
  }
}
