/// The names and addresses that always mean this machine, so that no network lies between.
package enum Loopback {
  package static func includes(_ host: String) -> Bool {
    let numbers = host.split(separator: ".", omittingEmptySubsequences: false).map { UInt8($0) }
    return ["localhost", "::1", "[::1]"].contains(host.lowercased())
      || (numbers.count == 4 && numbers[0] == 127 && !numbers.contains(nil))
  }
}
