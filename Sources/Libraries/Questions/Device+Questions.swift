@_exported import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelXForms

extension Device {
  /// Returns a group for each step of a report's XForm that now has anything to ask. Ask again after
  /// each answer, which can change any label, list or entry. Nil if its schema describes the form.
  ///
  /// - Parameters:
  ///   - report: Its draft is used, if it has one.
  ///   - language: By its name or its code. By default it is the form's own.
  ///   - searches: What the person has typed to narrow a long list, by its question's `field`.
  /// - Throws: `schemaUnsupported` if the device was opened without the capability `xforms`.
  public func questions(
    of report: ReportID, language: String? = nil, searches: [String: String] = [:]
  ) async throws -> [Question]? {
    try await engines.run { engine in
      let detail = try engine.reports.detail(of: report, on: ScreenState(language: language))
      if let obstacle = detail.rules.logic.obstacle { throw obstacle }
      guard
        let (filling, found) = try detail.rules.logic.prompts(
          for: detail.content, in: detail.rules.context)
      else { return nil }
      let problems = Dictionary(grouping: found, by: \.field)
      return filling.relevantSteps().enumerated().filter(\.element).map { step, _ in
        let heading = filling.heading(ofStep: step)
        let prompts = filling.prompts(ofStep: step, searches: searches)
        return Question(
          heading, children: prompts.map { Question($0, in: detail.payload, problems) })
      }
    }
  }

  /// Returns a picture or a sound that a report's form shows, or nil if it has none of that name.
  public func contents(ofFormFile name: String, for report: ReportID) async throws -> [UInt8]? {
    try await engines.run { engine in
      let form = try engine.forms.catalog()[engine.reports.detail(of: report).form.hash]
      return try form?.source?.media(named: name).map(engine.forms.file)
    }
  }
}
