import SatchelCore
import SatchelForms
import SatchelPlatform
import SatchelXForms

/// The time that it takes to read these submissions and find their flags, once the form is loaded and
/// has been run.
func secondsToCheckRules(of paths: [Path], by xform: Path, _ media: Path) throws -> Double {
  let files = LocalFileSystem()
  var form = FormFile(try files.read(xform), named: xform.name)
  form.media = try FormMedia(in: media, files)
  form.allowsMissingMedia = true
  let logic = try form.prepare(Environment()).logic()
  let submissions = try paths.map { try files.read($0) }
  func checkAll() throws {
    for xml in submissions {
      let answers = try SubmissionXML(parsing: xml).answers(by: logic)
      let context = FillingContext(
        ofSubmissionFilledAt: answers.filledAt, received: Environment().now())
      _ = try logic.flags(in: ReportContent(payload: answers.payload, photos: []), context)
    }
  }
  try checkAll()
  return try ContinuousClock().measure(checkAll) / .seconds(1)
}
