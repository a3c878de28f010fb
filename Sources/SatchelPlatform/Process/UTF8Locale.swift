import Glibc

private nonisolated(unsafe) let utf8Locale = newlocale(1 << LC_CTYPE, "C.UTF-8", nil)

/// Runs a C library's call with UTF-8 as this thread's character set. The default has no accents.
package func inUTF8Locale<Value>(_ body: () throws -> Value) rethrows -> Value {
  let usualLocale = uselocale(utf8Locale)
  defer { uselocale(usualLocale) }
  return try body()
}
