import SatchelCore

package struct XFormEngine: FormEngine {
  package init() {}

  package func logic(of form: Form, from source: FormSource, read: (Digest) throws -> Bytes) throws
    -> any FormLogic
  {
    var lists: [String: Bytes] = [:]
    for file in source.media where ListFiles.isList(file.name) {
      lists[file.name] = try read(file.sha256)
    }
    return XFormLogic(
      try XForm(parsing: read(source.xform.sha256)), of: form, lists: lists,
      mediaNames: Set(source.media.map(\.name)))
  }
}
