import SatchelCore

/// Decoded pixels, row by row, one byte for each channel.
struct Raster {
  let width: Int
  let height: Int
  let channels: Int
  var samples: Bytes

  init(width: Int, height: Int, channels: Int) {
    self.width = width
    self.height = height
    self.channels = channels
    samples = Bytes(repeating: 0, count: width * height * channels)
  }

  /// JPEG files store CMYK inverted, so each colour is its channel times the black one.
  func asRGB() -> Raster {
    var rgb = Raster(width: width, height: height, channels: 3)
    for pixel in 0..<width * height {
      let black = Int(samples[4 * pixel + 3])
      for channel in 0..<3 {
        rgb.samples[3 * pixel + channel] = UInt8(
          (Int(samples[4 * pixel + channel]) * black + 127) / 255)
      }
    }
    return rgb
  }

  /// Each new pixel is the average of the area that it covers.
  func resized(width newWidth: Int, height newHeight: Int) -> Raster {
    guard (newWidth, newHeight) != (width, height) else { return self }
    var result = Raster(width: newWidth, height: newHeight, channels: channels)
    let columns = Self.shares(from: width, to: newWidth)
    let rows = Self.shares(from: height, to: newHeight)
    let rowLength = width * channels
    var row = [Float](repeating: 0, count: rowLength)
    var written = 0
    for shares in rows {
      for index in 0..<rowLength { row[index] = 0 }
      for (source, weight) in shares {
        let start = source * rowLength
        for index in 0..<rowLength { row[index] += weight * Float(samples[start + index]) }
      }
      for shares in columns {
        for channel in 0..<channels {
          var sum: Float = 0.5
          for (source, weight) in shares { sum += weight * row[source * channels + channel] }
          result.samples[written] = UInt8(min(255, sum))
          written += 1
        }
      }
    }
    return result
  }

  /// For each new position, the old ones that it overlaps and by how much.
  private static func shares(from old: Int, to new: Int) -> [[(source: Int, weight: Float)]] {
    (0..<new).map { position in
      let start = position * old
      let end = (position + 1) * old
      return (start / new..<end.dividedRoundingUp(by: new)).map { source in
        (source, Float(min(end, (source + 1) * new) - max(start, source * new)) / Float(old))
      }
    }
  }
}
