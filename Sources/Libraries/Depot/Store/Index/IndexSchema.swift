import SatchelCore
import SatchelPlatform
import SatchelStorage

/// What the office's table, search, map and progress are read from. All of it follows from the
/// depot's records. It is a file of its own, so that it slows no import and is in no backup.
enum IndexSchema {
  static let fileName = "index.sqlite"

  static func open(in folder: Path, beside store: DepotStore, _ files: any FileSystem) throws
    -> CacheDatabase
  {
    try CacheDatabase(
      folder / fileName, edition: edition(runsXForms: store.forms.engine != nil), schema: script,
      files)
  }

  /// Flags and labels can differ from one release to the next, and in an app that runs no XForms.
  static func edition(runsXForms: Bool) -> String { "5 \(AppVersion.current) \(runsXForms)" }

  /// Coordinates are in millionths of a degree. `review` is null for a report with no revision.
  static let script = """
    CREATE TABLE reports (
      number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, form TEXT NOT NULL, account TEXT NOT NULL,
      assignment TEXT, received INTEGER NOT NULL, revision INTEGER, review TEXT, flags INTEGER NOT NULL,
      missing INTEGER NOT NULL, photos INTEGER NOT NULL, picture BLOB, lat INTEGER, lon INTEGER,
      position INTEGER NOT NULL, filled_by TEXT NOT NULL, name TEXT, filled_day INTEGER);
    -- What the report was read from, and its flags with what they follow from.
    CREATE TABLE readings (number INTEGER PRIMARY KEY, stamp BLOB NOT NULL, basis BLOB, faults TEXT NOT NULL);
    CREATE INDEX arrivals ON reports (form, received);
    CREATE INDEX answered ON reports (assignment);
    -- See CellLines and AnswerColumns.
    CREATE TABLE answers (number INTEGER PRIMARY KEY, cells BLOB NOT NULL);
    CREATE TABLE columns (question TEXT NOT NULL, block INTEGER NOT NULL, cells BLOB NOT NULL);
    CREATE INDEX by_question ON columns (question, block);
    CREATE INDEX by_block ON columns (block);
    -- The text is folded, and has nothing but words and spaces.
    CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'ascii', columnsize = 0);
    -- Reports that are still to be indexed, or indexed again.
    CREATE TABLE stale (form TEXT, id BLOB, PRIMARY KEY (form, id)) WITHOUT ROWID;
    CREATE TABLE people (account TEXT PRIMARY KEY, person TEXT NOT NULL) WITHOUT ROWID;
    -- `worker` is the account that did it, or else the one that has it.
    CREATE TABLE plan (
      id TEXT PRIMARY KEY, account TEXT NOT NULL, form TEXT NOT NULL, title TEXT, due INTEGER,
      cancelled INTEGER NOT NULL, done INTEGER NOT NULL, lat INTEGER, lon INTEGER, worker TEXT NOT NULL);
    -- `key` is the same for all spellings of `value`.
    CREATE TABLE plan_cells (
      name TEXT NOT NULL, key TEXT NOT NULL, id TEXT NOT NULL, value TEXT NOT NULL,
      PRIMARY KEY (name, key, id)) WITHOUT ROWID;
    CREATE INDEX cells_by_assignment ON plan_cells (id, name);
    """
}
