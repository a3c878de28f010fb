internal import CReadStat
import SatchelCore
import SatchelTables

/// One `.dta` or `.sav` file, written by ReadStat.
final class ReadStatFile {
  private typealias Handle = UnsafeMutablePointer<readstat_variable_t>

  private static let dayLength = 86_400_000.0

  private let writer = readstat_writer_init()
  private let package: StatisticsPackage
  private let sink: ByteSink
  private var variables: [(variable: StatisticsPackage.Variable, handle: Handle?)] = []
  private var longTexts: [String: UnsafeMutablePointer<readstat_string_ref_t>] = [:]
  private var waiting = Bytes()
  private var failure: (any Error)?

  init(
    _ package: StatisticsPackage, title: String, variables: [StatisticsPackage.Variable],
    rowCount: Int,
    to sink: @escaping ByteSink
  ) throws {
    self.package = package
    self.sink = sink
    self.variables = variables.map { ($0, declare($0)) }
    readstat_writer_set_file_label(writer, package.fitted(title, bytes: 60))
    readstat_set_data_writer(writer) { bytes, count, file in
      guard let file else { return -1 }
      return Unmanaged<ReadStatFile>.fromOpaque(file).takeUnretainedValue().pass(
        UnsafeRawBufferPointer(start: bytes, count: count))
    }
    let file = Unmanaged.passUnretained(self).toOpaque()
    if package == .stata {
      // The first format with Unicode, of Stata 14.
      readstat_writer_set_file_format_version(writer, 118)
      try check(readstat_begin_writing_dta(writer, file, rowCount))
    } else {
      readstat_writer_set_compression(writer, READSTAT_COMPRESS_ROWS)
      try check(readstat_begin_writing_sav(writer, file, rowCount))
    }
  }

  deinit { readstat_writer_free(writer) }

  func add(_ values: [TableValue]) throws {
    try check(readstat_begin_row(writer))
    for (variable, handle) in variables {
      try check(insert(values[variable.column].withoutLabels, as: variable.storage, into: handle))
    }
    try check(readstat_end_row(writer))
  }

  func finish() throws {
    try check(readstat_end_writing(writer))
    try flush()
  }

  private func declare(_ variable: StatisticsPackage.Variable) -> Handle? {
    let handle: Handle?
    switch variable.storage {
    case .coded:
      handle = readstat_add_variable(
        writer, variable.name, package == .stata ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, 0)
      if package == .spss { readstat_variable_set_format(handle, "F10.0") }
    case .plain(.text, let width) where package.keepsApart(textOf: width):
      handle = readstat_add_variable(writer, variable.name, READSTAT_TYPE_STRING_REF, 0)
      for text in [""] + variable.longTexts where longTexts[text] == nil {
        longTexts[text] = readstat_add_string_ref(writer, text)
      }
    case .plain(.text, let width):
      handle = readstat_add_variable(writer, variable.name, READSTAT_TYPE_STRING, width)
    case .plain(let content, _):
      handle = readstat_add_variable(writer, variable.name, READSTAT_TYPE_DOUBLE, 0)
      if let format = format(of: content) { readstat_variable_set_format(handle, format) }
    }
    if let label = variable.label { readstat_variable_set_label(handle, label) }
    if !variable.choices.isEmpty { readstat_variable_set_label_set(handle, labels(of: variable)) }
    return handle
  }

  private func labels(of variable: StatisticsPackage.Variable) -> UnsafeMutablePointer<
    readstat_label_set_t
  >? {
    guard case .coded(let numbers) = variable.storage else {
      let labels = readstat_add_label_set(writer, READSTAT_TYPE_STRING, variable.name)
      for (name, label) in variable.choices { readstat_label_string_value(labels, name, label) }
      return labels
    }
    let labels = readstat_add_label_set(
      writer, package == .stata ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, variable.name)
    for (name, label) in variable.choices {
      guard let number = numbers[name] else { continue }
      if package == .stata {
        readstat_label_int32_value(labels, number, label)
      } else {
        readstat_label_double_value(labels, Double(number), label)
      }
    }
    return labels
  }

  private func insert(
    _ value: TableValue, as storage: StatisticsPackage.Variable.Storage, into handle: Handle?
  ) -> readstat_error_t {
    let text = value.json.isNull ? "" : value.json.plainText
    switch storage {
    case .coded(let numbers):
      guard let number = numbers[text] else { return readstat_insert_missing_value(writer, handle) }
      return package == .stata
        ? readstat_insert_int32_value(writer, handle, number)
        : readstat_insert_double_value(writer, handle, Double(number))
    case .plain(.text, let width) where package.keepsApart(textOf: width):
      return readstat_insert_string_ref(writer, handle, longTexts[text])
    case .plain(.text, let width):
      return readstat_insert_string_value(
        writer, handle, text.utf8.count > width ? package.fitted(text, bytes: width) : text)
    case .plain(let content, _):
      guard let number = number(for: value.typed, in: content) else {
        return readstat_insert_missing_value(writer, handle)
      }
      return readstat_insert_double_value(writer, handle, number)
    }
  }

  /// Stata counts days or milliseconds from 1960, and SPSS seconds from 14 October 1582. A time is as its
  /// own clock showed it, since neither has zones.
  private func number(for value: TableValue.Typed, in content: ColumnSurvey.Content) -> Double? {
    let milliseconds: Int
    switch value {
    case .empty, .text: return nil
    case .boolean(let isTrue): return isTrue ? 1 : 0
    case .number(let number): return number.double
    case .timeOfDay(let time): return package == .stata ? Double(time) : Double(time) / 1000
    case .day(let day): milliseconds = Timestamp(startOf: day).millisecondsSince1970
    case .time(let time): milliseconds = time.onWall.millisecondsSince1970
    }
    let daysBefore1970 = package == .stata ? 3653.0 : 141_428
    let unit = package == .spss ? 1000 : content == .day ? Self.dayLength : 1
    return (Double(milliseconds) + daysBefore1970 * Self.dayLength) / unit
  }

  private func format(of content: ColumnSurvey.Content) -> String? {
    switch content {
    case .day: package == .stata ? "%td" : "DATE11"
    case .time: package == .stata ? "%tc" : "DATETIME20"
    case .timeOfDay: package == .stata ? "%tcHH:MM:SS" : "TIME8"
    case .number, .text: nil
    }
  }

  private func pass(_ bytes: UnsafeRawBufferPointer) -> Int {
    waiting += bytes
    do { if waiting.count > 1 << 16 { try flush() } } catch { failure = error }
    return failure == nil ? bytes.count : -1
  }

  private func flush() throws {
    try waiting.withUnsafeBytes(sink)
    waiting.removeAll(keepingCapacity: true)
  }

  private func check(_ status: readstat_error_t) throws {
    if let failure { throw failure }
    guard status != READSTAT_OK else { return }
    throw SatchelError(
      .ioError,
      tr(
        "The table cannot be written in that format: \(String(cString: readstat_error_message(status)))."
      ),
      hint: tr("Choose another format."))
  }
}
