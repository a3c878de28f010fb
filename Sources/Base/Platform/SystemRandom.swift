import SatchelCore

/// Random bytes from the kernel, fit for keys.
package let systemRandom: RandomSource = { count in
  Bytes(unsafeUninitializedCapacity: count) { buffer, filled in
    while let start = buffer.baseAddress, filled < count {
      // It fails only on a kernel that lacks the call, and there is then no safe way to go on.
      guard let more = try? System.fillWithRandomBytes(start + filled, count: count - filled) else {
        preconditionFailure("The kernel gives no random bytes")
      }
      filled += more
    }
  }
}
