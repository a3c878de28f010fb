/// Returns the given number of random bytes.
package typealias RandomSource = @Sendable (Int) -> Bytes
