import Glibc
import SatchelCore

/// A host and a port to listen on. Port 0 picks a free one.
package struct Endpoint: Sendable, CustomStringConvertible {
  package private(set) var host: String
  package private(set) var port: Int

  package init(host: String, port: Int) {
    self.host = host
    self.port = port
  }

  package init(loopbackPort port: Int) { self.init(host: "127.0.0.1", port: port) }

  /// Reads `HOST:PORT`, with an IPv6 address in brackets.
  package init?(_ text: String) {
    guard let colon = text.lastIndex(of: ":"), let port = UInt16(text[colon...].dropFirst()) else {
      return nil
    }
    let name = text[..<colon]
    let isBracketed = name.hasPrefix("[") && name.hasSuffix("]")
    guard !name.isEmpty, isBracketed || !name.contains(":") else { return nil }
    host = String(isBracketed ? name.dropFirst().dropLast() : name)
    self.port = Int(port)
  }

  package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }

  /// As another machine must name it: "every address" becomes one that this machine has.
  package var reachable: Endpoint {
    var endpoint = self
    if ["0.0.0.0", "::"].contains(host) { endpoint.host = Self.ownAddresses.first ?? "127.0.0.1" }
    return endpoint
  }

  /// All that a browser may call this machine by.
  package var names: [String] {
    var own = [CChar](repeating: 0, count: 256)
    gethostname(&own, own.count - 1)
    let name = own.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)).text
    return [reachable.host, name, "\(name).local"] + Self.ownAddresses
  }

  /// The IPv4 addresses other than loopback, those of Wi-Fi first.
  package static var ownAddresses: [String] {
    var list: UnsafeMutablePointer<ifaddrs>?
    guard getifaddrs(&list) == 0, let first = list else { return [] }
    defer { freeifaddrs(first) }
    let found = sequence(first: first, next: \.pointee.ifa_next).compactMap {
      entry -> (isWireless: Bool, text: String)? in
      guard let address = entry.pointee.ifa_addr, address.pointee.sa_family == AF_INET,
        Int(entry.pointee.ifa_flags) & (IFF_RUNNING | IFF_LOOPBACK) == IFF_RUNNING
      else { return nil }
      let number = address.withMemoryRebound(to: sockaddr_in.self, capacity: 1) {
        $0.pointee.sin_addr
      }
      let text = withUnsafeBytes(of: number.s_addr) { $0.map(String.init).joined(separator: ".") }
      return (String(cString: entry.pointee.ifa_name).hasPrefix("wl"), text)
    }
    return (found.filter(\.isWireless) + found.filter { !$0.isWireless }).map(\.text)
  }

  /// Returns the socket, and takes its port as its own.
  package mutating func listen() throws -> Int32 {
    var hints: addrinfo = addrinfo()
    var found: UnsafeMutablePointer<addrinfo>? = nil
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    let status = getaddrinfo(host, String(port), &hints, &found)
    guard status == 0, let first = found else { throw failure(gai_strerror(status)) }
    defer { freeaddrinfo(first) }
    // A name with both kinds of address is reached by IPv4 from the most places.
    let address =
      (sequence(first: first, next: \.pointee.ai_next).first { $0.pointee.ai_family == AF_INET }
      ?? first).pointee
    let descriptor = socket(
      address.ai_family, address.ai_socktype | Int32(SOCK_CLOEXEC.rawValue), 0)
    var isOn = Int32(1)
    var length = address.ai_addrlen
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, 4)
    guard descriptor >= 0, bind(descriptor, address.ai_addr, length) == 0,
      Glibc.listen(descriptor, 512) == 0,
      getsockname(descriptor, address.ai_addr, &length) == 0
    else {
      defer { close(descriptor) }
      throw failure(strerror(errno))
    }
    // The port lies at the same place in both kinds of address.
    port = address.ai_addr.withMemoryRebound(to: sockaddr_in.self, capacity: 1) {
      Int($0.pointee.sin_port.bigEndian)
    }
    return descriptor
  }

  private func failure(_ reason: UnsafePointer<CChar>) -> SatchelError {
    SatchelError(
      .ioError, tr("Could not listen on \(self): \(String(cString: reason))."),
      hint: tr("Give an address of this machine, and another port or 0 for any."))
  }
}
