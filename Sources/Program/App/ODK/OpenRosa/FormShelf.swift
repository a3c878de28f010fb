import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelHTTP
import Synchronization

/// Answers a phone that asks for forms.
final class FormShelf: Sendable {
  /// The MD5 of each file by its form's hash and its own, since phones ask again every few minutes.
  private let hashes = Mutex<[[Digest]: String]>([:])
  /// Held while a file is in memory.
  private let turn = Mutex(())

  /// - Parameter base: The address under which the phone reached the routes.
  func list(only formID: String?, under base: String, from offers: FormOffers) throws
    -> Response
  {
    let entries = try offers.all().filter { formID == nil || formID == $0.form.id }
      .map {
        offer -> HTML in
        let address = "\(base)/forms/\(offer.form.hash)"
        let version = offer.source.version
        let hash = try hash(of: offer.source.xform, in: offer, from: offers)
        return """
          <xform><formID>\(offer.form.id)</formID><name>\(offer.form.title)</name>\
          \(if: !version.isEmpty, "<version>\(version)</version>")<hash>\(hash)</hash>\
          <downloadUrl>\(address)/form.xml</downloadUrl>\
          \(if: !offer.mediaNames.isEmpty, "<manifestUrl>\(address)/manifest</manifestUrl>")</xform>
          """
      }
    return Response(
      openRosa: #"<xforms xmlns="http://openrosa.org/xforms/xformsList">\#(entries)</xforms>"#)
  }

  /// Nil if there is no such thing.
  ///
  /// - Parameter name: `form.xml`, `manifest`, or `media/` and a file's name.
  func item(
    _ name: String, ofForm hash: Digest, under base: String, from offers: FormOffers,
    through spools: PhoneSpools
  ) throws -> Response? {
    guard let offer = try offers.all().first(where: { $0.form.hash == hash }) else {
      return nil
    }
    switch name {
    case "manifest": return try manifest(of: offer, under: base, from: offers)
    case "form.xml":
      return try download(type: "text/xml", through: spools) {
        try offers.content(of: offer.source.xform, in: offer)
      }
    default:
      let name = String(name.trimmingPrefix("media/"))
      guard offer.mediaNames.contains(name) else { return nil }
      return try download(type: "application/octet-stream", through: spools) {
        try offers.media(named: name, of: offer)
      }
    }
  }

  /// Tells a phone which of the rows that it has made itself it must drop.
  func integrity(of names: [String], in list: String, from offers: FormOffers) throws -> Response {
    let entries = zip(names, try offers.entities.areDeleted(names, in: list)).map {
      #"<entity id="\#($0)"><deleted>\#($1)</deleted></entity>"# as HTML
    }
    return Response(openRosa: "<data><entities>\(entries)</entities></data>")
  }

  private func manifest(of offer: OfferedForm, under base: String, from offers: FormOffers)
    throws -> Response
  {
    let address = "\(base)/forms/\(offer.form.hash)"
    let hashes =
      try offer.source.media.map { try hash(of: $0, in: offer, from: offers) }
      + (offer.assignments.map { [Self.md5($0)] } ?? [])
    func entry(_ name: String, _ hash: String) -> HTML {
      "<filename>\(name)</filename><hash>\(hash)</hash><downloadUrl>\(address)/media/\(URLCoding.encode(name))</downloadUrl>"
    }
    let files = zip(offer.mediaNames, hashes).map {
      "<mediaFile>\(entry($0, $1))</mediaFile>" as HTML
    }
    let lists = try offer.lists.map { list -> HTML in
      let hash = try Self.md5(offers.entities.table(of: list)?.text ?? [])
      return
        #"<mediaFile type="entityList">\#(entry("\(list).csv", hash))<integrityUrl>\#(base)/integrity/\#(URLCoding.encode(list))</integrityUrl></mediaFile>"#
    }
    let entries = files + lists
    return Response(
      openRosa:
        #"<manifest xmlns="http://openrosa.org/xforms/xformsManifest">\#(entries)</manifest>"#)
  }

  /// A large file waits on the disk, so that memory does not grow with the phones that fetch it.
  private func download(type: String, through spools: PhoneSpools, content: () throws -> Bytes)
    throws
    -> Response
  {
    let spool = try spools.make()
    try turn.withLock { _ in _ = try MemorySource(content()).stream { try spool.append($0) } }
    var response = Response(try spool.finish(), type: type)
    response.headers[OpenRosa.versionHeader] = "1.0"
    return response
  }

  private func hash(of file: FormSource.File, in offer: OfferedForm, from offers: FormOffers) throws
    -> String
  {
    try hashes.withLock { hashes in
      let key = [offer.form.hash, file.sha256]
      let hash = try hashes[key] ?? Self.md5(offers.content(of: file, in: offer))
      hashes[key] = hash
      return hash
    }
  }

  private static func md5(_ bytes: Bytes) -> String {
    "md5:" + Hex.encode(NamedHash.hash(bytes, by: "MD5") ?? [])
  }
}
