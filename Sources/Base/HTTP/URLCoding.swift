internal import CCurl
import SatchelCore

/// Percent-encoding, through libcurl.
package enum URLCoding {
  /// The text, fit for a value in an address's query.
  package static func encode(_ text: String) -> String {
    guard let encoded = curl_easy_escape(nil, text, Int32(text.utf8.count)) else { return "" }
    defer { curl_free(encoded) }
    return String(cString: encoded)
  }

  /// A name or value of a posted form, in which a plus stands for a space.
  package static func decode(formField bytes: ArraySlice<UInt8>) -> String {
    decode(bytes.map { $0 == UInt8(ascii: "+") ? UInt8(ascii: " ") : $0 })
  }

  package static func decode(_ bytes: Bytes) -> String {
    var count: Int32 = 0
    // libcurl takes a length of 0 to mean that the text ends at a zero byte.
    guard let decoded = curl_easy_unescape(nil, bytes + [0], Int32(bytes.count), &count) else {
      return ""
    }
    defer { curl_free(decoded) }
    return Bytes(UnsafeRawBufferPointer(start: decoded, count: Int(count))).text
  }
}

extension String {
  /// Of an address, so that a path can follow it.
  package var withoutEndingSlashes: String { String(reversed().drop { $0 == "/" }.reversed()) }
}
