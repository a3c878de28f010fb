import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelXForms
import Testing

/// A form for phones with the ID `pump`: a number from 0 to 100, an assignment and two pictures.
func phoneForm(version: String = "1", model: String = "") -> Bytes {
  xform(
    "<assignment/><flow/><front/><back/><meta><instanceID/></meta>",
    model: """
      <instance id="jobs" src="jr://file-csv/assignments.csv"/><bind nodeset="/data/flow" type="int" constraint=". &lt;= 100"/>
      <bind nodeset="/data/front" type="binary"/><bind nodeset="/data/back" type="binary"/>
      <bind nodeset="/data/meta/instanceID" jr:preload="uid"/>\(model)
      """,
    body: """
      <select1 ref="/data/assignment"><label>Job</label><itemset nodeset="instance('jobs')/root/item"><value ref="name"/><label ref="label"/></itemset></select1>
      <input ref="/data/flow"><label>Flow</label></input><upload ref="/data/front" mediatype="image/*"><label>Front</label></upload>
      <upload ref="/data/back" mediatype="image/*"><label>Back</label></upload>
      """, version: version)
}

/// A finalized form on a phone.
struct Filled {
  var xml: Bytes
  var files: [(name: String, content: Bytes)] = []

  init(xml: Bytes) { self.xml = xml }

  /// On `phoneForm`.
  init(
    _ id: String, _ answers: String = "<flow>7</flow>", editing base: String? = nil,
    version: String = "1",
    files: [(name: String, content: Bytes)] = []
  ) {
    let edit = base.map { "<deprecatedID>uuid:\($0)</deprecatedID>" } ?? ""
    xml = Bytes(
      #"<?xml version='1.0' ?><data id="pump" version="\#(version)">\#(answers)<meta><instanceID>uuid:\#(id)</instanceID>\#(edit)</meta></data>"#
    )
    self.files = files
  }

  /// As Collect keeps it.
  @discardableResult
  func save(as name: String, in project: Path) throws -> Path {
    let folder = project / "instances" / name
    try disk.makeFolders(folder)
    for (name, content) in files + [("\(name).xml", xml)] { try (folder / name).put(content) }
    return folder
  }
}

extension World {
  static func forPhones() throws -> World { try World(publishing: { _ in phoneForm() }) }

  /// The device must be the one named `device`.
  func servePhones() throws -> Server {
    try Server("device", in: scratch, ["--phones", "127.0.0.1:0"])
  }
}

extension DeviceEngine {
  @discardableResult
  func take(_ filled: Filled, isLastPart: Bool = true) throws -> Submissions.Taken {
    var submission = IncomingSubmission(
      xml: filled.xml, parsed: try SubmissionXML(parsing: filled.xml))
    submission.files = filled.files.map { name, content in (name, { MemorySource(content) }) }
    submission.isLastPart = isLastPart
    return try submissions.receive(submission)
  }
}

/// Speaks OpenRosa as ODK Collect does, through curl.
struct CollectClient {
  struct Reply {
    let status: Int
    let head: String
    let body: Bytes
  }

  let scratch: Scratch
  var server: String
  let token: String

  var base: String { "\(server)/key/\(token)" }

  func call(_ url: String, _ more: [String] = []) throws -> Reply {
    let folder = try Scratch()
    let result = try scratch.run(
      [
        "curl", "-s", "-H", "Expect:", "-H", "X-OpenRosa-Version: 1.0", "-w", "%{http_code}", "-D",
        "\(folder.path)/head",
      ]
        + ["-o", "\(folder.path)/body", url + "?deviceID=collect%3Amade-up"] + more)
    return Reply(
      status: Int(result.output) ?? 0, head: try (folder.path / "head").bytes.text.lowercased(),
      body: (try? (folder.path / "body").bytes) ?? [])
  }

  /// The entries of a list or a manifest, each as its fields.
  func entries(at url: String, namespace: String) throws -> [[String: String]] {
    let reply = try call(url)
    try #require(reply.status == 200)
    #expect(
      reply.head.contains("x-openrosa-version: 1.0")
        && reply.head.contains("content-type: text/xml"))
    #expect(reply.body.text.contains(#"xmlns="http://openrosa.org/xforms/\#(namespace)""#))
    return try XMLElement(parsing: reply.body).elements.map {
      Dictionary(uniqueKeysWithValues: $0.elements.map { ($0.name, $0.text) })
    }
  }

  /// Saves every form with its media as Collect would, checks each against its hash, and returns the list.
  @discardableResult
  func fetchForms(into folder: Path) throws -> [[String: String]] {
    func download(_ entry: [String: String], to path: Path) throws {
      try disk.makeFolders(path.folder)
      try path.put(call(#require(entry["downloadUrl"])).body)
      #expect(
        try "md5:" + scratch.run(["md5sum"], input: path.bytes).output.prefix(32) == entry["hash"])
    }
    let forms = try entries(at: base + "/formList", namespace: "xformsList")
    for form in forms {
      let id = try #require(form["formID"])
      try download(form, to: folder / "\(id).xml")
      for file in try form["manifestUrl"].map({ try entries(at: $0, namespace: "xformsManifest") })
        ?? []
      {
        try download(file, to: folder / "\(id)-media" / #require(file["filename"]))
      }
    }
    return forms
  }

  func post(_ filled: Filled, files: Range<Int>? = nil, isLast: Bool = true) throws -> Reply {
    let folder = try Scratch()
    var parts = [
      "xml_submission_file=@\(try folder.file("xml", filled.xml));filename=a.xml;type=text/xml"
    ]
    for index in files ?? filled.files.indices {
      let (name, content) = filled.files[index]
      parts.append("\(name)=@\(try folder.file("\(index)", content));filename=\(name)")
    }
    return try call(
      base + "/submission", (parts + (isLast ? [] : ["*isIncomplete*=yes"])).flatMap { ["-F", $0] })
  }

  /// From the first POST, with one file in each.
  func send(_ filled: Filled) throws {
    try #require(call(base + "/submission", ["--head"]).status == 204)
    for index in 0..<max(1, filled.files.count) {
      let reply = try post(
        filled, files: index..<min(index + 1, filled.files.count),
        isLast: index + 1 >= filled.files.count)
      try #require(reply.status == 201, "\(reply.body.text)")
    }
  }

  /// Sends half of a POST, and leaves the connection open.
  func beginPost(_ filled: Filled) throws -> Connection {
    var body =
      Bytes(
        "--b\r\nContent-Disposition: form-data; name=\"xml_submission_file\"; filename=\"a.xml\"\r\n\r\n"
      ) + filled.xml
    for (name, content) in filled.files {
      body +=
        Bytes(
          "\r\n--b\r\nContent-Disposition: form-data; name=\"\(name)\"; filename=\"\(name)\"\r\n\r\n"
        ) + content
    }
    let connection = try Connection(to: server)
    let head =
      "POST /key/\(token)/submission HTTP/1.1\r\nHost: laptop\r\nContent-Type: multipart/form-data; boundary=b\r\n"
    connection.write(Bytes("\(head)Content-Length: \(2 * body.count)\r\n\r\n") + body)
    return connection
  }
}
