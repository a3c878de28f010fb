internal import CQREncode
import SatchelCore

/// A QR code, through libqrencode.
package struct QRCode {
  /// Readers need this many light modules on every side.
  private static let margin = 4

  /// Its rows, margin included. True is dark.
  package let rows: [[Bool]]

  package init(_ text: String) throws {
    guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else {
      throw SatchelError.invalid(
        tr("The settings do not fit into a QR code."), hint: tr("Give a shorter name."))
    }
    defer { QRcode_free(code) }
    let width = Int(code.pointee.width)
    let all = -Self.margin..<width + Self.margin
    rows = all.map { y in
      all.map { x in
        (0..<width).contains(x) && (0..<width).contains(y)
          && code.pointee.data[y * width + x] & 1 == 1
      }
    }
  }
}
