import SatchelCore

/// Something that format 1 gained after Satchel 1.0.0. A bundle lists those that its device
/// understands, and the depot keeps the others back until it does.
package struct Addition: RawRepresentable, Hashable, Sendable, JSONConvertible {
  /// The section that says which assignments have a report.
  package static let done = Self(rawValue: "done")

  /// Forms that are run by an XForm, with their files, assignments, heads and uploads.
  package static let xforms = Self(rawValue: "xforms")

  /// The section that says which reports the office has returned or made void.
  package static let reviews = Self(rawValue: "reviews")

  /// The section with the depot's notices of reports that are erased.
  package static let erasures = Self(rawValue: "erasures")

  /// Those that this release understands.
  package static let all = [done, xforms, reviews, erasures]

  package let rawValue: String

  package init(rawValue: String) { self.rawValue = rawValue }
}
