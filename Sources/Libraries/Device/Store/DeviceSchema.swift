import SatchelStorage

extension Store.Kind {
  /// On a locked device, every column named `sealed…` is encrypted with the data key.
  package static let device = Self(
    name: "device",
    migrations: [
      Migration(
        "first-tables",
        """
        CREATE TABLE profile (sealed BLOB NOT NULL);
        -- A form stays for the reports that use it, even when a full refresh no longer lists it.
        CREATE TABLE forms (
          hash BLOB PRIMARY KEY, listed INTEGER NOT NULL, retired INTEGER NOT NULL, text BLOB NOT NULL);
        CREATE TABLE assignments (id TEXT PRIMARY KEY, sealed_line BLOB NOT NULL);

        -- `state`, `code`, `photos_missing` and `has_work` follow from the other tables.
        CREATE TABLE reports (
          number INTEGER PRIMARY KEY AUTOINCREMENT, id BLOB NOT NULL UNIQUE, form TEXT NOT NULL,
          assignment TEXT, assignment_hash BLOB, started INTEGER NOT NULL, head INTEGER, shown_head INTEGER,
          state TEXT NOT NULL DEFAULT 'DRAFT', code TEXT, photos_missing INTEGER NOT NULL DEFAULT 0,
          has_work INTEGER NOT NULL DEFAULT 0, last_export INTEGER NOT NULL DEFAULT 0,
          confirmed_length INTEGER, confirmed_by_depot INTEGER, confirmed_by_device INTEGER,
          sync_failed INTEGER NOT NULL DEFAULT 0, sealed_draft BLOB);
        CREATE INDEX reports_by_state ON reports (state);
        CREATE INDEX reports_by_assignment ON reports (assignment) WHERE assignment IS NOT NULL;

        -- `status` is null until a receipt brings the verdict.
        CREATE TABLE operations (
          number INTEGER PRIMARY KEY AUTOINCREMENT, id BLOB NOT NULL, hash BLOB NOT NULL UNIQUE,
          report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, kind TEXT NOT NULL, base BLOB,
          own INTEGER NOT NULL, status TEXT, code TEXT, revision INTEGER, forgotten_revision INTEGER,
          open INTEGER NOT NULL, exports INTEGER NOT NULL DEFAULT 0, sealed_verdict BLOB,
          signature BLOB NOT NULL, sealed_line BLOB NOT NULL);
        CREATE INDEX history ON operations (report);

        CREATE TABLE photos (
          hash BLOB PRIMARY KEY, size INTEGER NOT NULL, held INTEGER NOT NULL DEFAULT 0,
          given_up INTEGER NOT NULL DEFAULT 0, last_export INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
        CREATE TABLE report_photos (
          report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, in_draft INTEGER NOT NULL,
          hash BLOB NOT NULL, PRIMARY KEY (report, in_draft, hash)) WITHOUT ROWID;
        CREATE INDEX reports_by_photo ON report_photos (hash);

        -- Photos that an app with no keys sent to the depot. This device has only their entries.
        CREATE TABLE uploads (
          report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, hash BLOB NOT NULL,
          sealed_photo BLOB NOT NULL, UNIQUE (report, hash));

        -- What each bundle holds that is still unanswered, so that an export can leave it out.
        CREATE TABLE bundles (
          number INTEGER PRIMARY KEY, id BLOB NOT NULL, file_hash BLOB NOT NULL, size INTEGER NOT NULL,
          check_in INTEGER NOT NULL, answered INTEGER NOT NULL DEFAULT 0);
        CREATE INDEX bundles_by_id ON bundles (id);
        CREATE TABLE bundle_operations (
          bundle INTEGER NOT NULL, operation INTEGER NOT NULL, PRIMARY KEY (bundle, operation)) WITHOUT ROWID;
        CREATE TABLE bundle_photos (
          bundle INTEGER NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (bundle, hash)) WITHOUT ROWID;
        """),
      Migration(
        "done-assignments",
        """
        -- Assignments for which the depot holds an accepted report.
        CREATE TABLE done_assignments (id TEXT PRIMARY KEY) WITHOUT ROWID;
        INSERT OR IGNORE INTO done_assignments (id)
          SELECT assignment FROM reports JOIN operations ON operations.number = head
          WHERE assignment IS NOT NULL AND revision IS NOT NULL;
        """),
      Migration(
        "xforms",
        """
        -- The XForm that stands beside a converted form. Any other form's text names its own.
        ALTER TABLE forms ADD source TEXT;
        -- XForms and their media. A list can name people, so they are sealed.
        CREATE TABLE form_files (
          hash BLOB NOT NULL, part INTEGER NOT NULL, sealed_bytes BLOB NOT NULL, PRIMARY KEY (hash, part));
        """),
      Migration(
        "phones",
        """
        CREATE TABLE phones (
          token_hash BLOB PRIMARY KEY, sealed_name BLOB NOT NULL, address TEXT NOT NULL,
          added INTEGER NOT NULL, revoked INTEGER NOT NULL DEFAULT 0, last_heard INTEGER);
        -- One row for each XML from a phone. It outlasts its report, and then holds no answers.
        -- `instance` and `edits` are hashes of IDs.
        CREATE TABLE submissions (
          number INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, instance BLOB NOT NULL, edits BLOB,
          unfinished INTEGER NOT NULL, sealed_record BLOB NOT NULL);
        CREATE INDEX instances ON submissions (instance);
        CREATE INDEX edits ON submissions (edits) WHERE edits IS NOT NULL;
        CREATE INDEX unfinished_submissions ON submissions (number) WHERE unfinished;
        -- The files of unfinished submissions, which no operation names yet.
        CREATE TABLE waiting_files (
          submission BLOB NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (submission, hash)) WITHOUT ROWID;
        ALTER TABLE photos ADD is_submission INTEGER NOT NULL DEFAULT 0;
        """),
      Migration(
        "reviews",
        """
        -- Set only if the office has returned the report or made it void. It holds for as long as the
        -- operation `reviewed_head` is the head.
        ALTER TABLE reports ADD review TEXT;
        ALTER TABLE reports ADD reviewed_head INTEGER;
        ALTER TABLE reports ADD sealed_review BLOB;
        CREATE INDEX returned_reports ON reports (number) WHERE review = 'returned';
        -- A row with 0 is the depot's word that it is open again, whatever reports this device has.
        ALTER TABLE done_assignments ADD done INTEGER NOT NULL DEFAULT 1;
        """),
      Migration(
        "erasures",
        """
        -- The depot's notice for each report that is erased. It is `owed` to a depot that has been
        -- restored, until a receipt has it again.
        CREATE TABLE erasures (
          report BLOB PRIMARY KEY, owed INTEGER NOT NULL, signature BLOB NOT NULL,
          sealed_line BLOB NOT NULL);
        CREATE TABLE erased_instances (hash BLOB PRIMARY KEY) WITHOUT ROWID;
        """),
      Migration(
        "lacked-heads",
        """
        -- The heads that a receipt only named, and that this device does not have.
        CREATE TABLE lacked_heads (report BLOB PRIMARY KEY, hash BLOB NOT NULL) WITHOUT ROWID;
        """),
      // Not translated: this is SQL. It keeps what its form calls a report, and whose phone that came from.
      Migration(
        "report-names",
        """
        ALTER TABLE reports ADD sealed_name BLOB;
        ALTER TABLE reports ADD sealed_person BLOB;
        """),
      Migration("sealed-team", "ALTER TABLE profile ADD sealed_team BLOB;"),
      Migration(
        "doubted-erasures",
        """
        -- Set once the depot's keys have changed, until the new ones have repeated the notice.
        ALTER TABLE erasures ADD doubted INTEGER NOT NULL DEFAULT 0;
        """),
      Migration(
        "erased-and-lost-submissions",
        """
        CREATE TABLE erased_submissions (
          instance BLOB NOT NULL, remains TEXT NOT NULL, PRIMARY KEY (instance, remains)) WITHOUT ROWID;
        -- The hash of its operation, while that is cleared here and a restored depot may lack it.
        ALTER TABLE submissions ADD lost BLOB;
        CREATE INDEX lost_submissions ON submissions (lost) WHERE lost IS NOT NULL;
        """),
      Migration(
        "due-days",
        """
        -- What a list is sorted by. It is null until the line has been read for it.
        ALTER TABLE assignments ADD due INTEGER;
        CREATE INDEX unread_assignments ON assignments (id) WHERE due IS NULL;
        """),
      Migration(
        "entities",
        """
        -- `withdrawn` is the depot's, and `stamp` is drawn anew whenever a row changes.
        CREATE TABLE entity_lists (
          name TEXT PRIMARY KEY, list TEXT NOT NULL, withdrawn INTEGER NOT NULL DEFAULT 0,
          stamp BLOB NOT NULL DEFAULT (randomblob(16)));
        -- `sealed_sent` is the depot's row, and `sealed_shown` that with this device's work laid over
        -- it. `versions` has what the last few that forms were shown stood for. A row here outlasts
        -- its entity, so that no version is used twice.
        CREATE TABLE entities (
          id BLOB NOT NULL UNIQUE, list TEXT NOT NULL, place INTEGER, deleted INTEGER NOT NULL DEFAULT 0,
          depot_served INTEGER NOT NULL DEFAULT 0, served INTEGER NOT NULL DEFAULT 0,
          versions TEXT NOT NULL DEFAULT '[]', sealed_sent BLOB, sealed_shown BLOB);
        CREATE INDEX entities_in_order ON entities (list, place IS NULL, place);
        -- The changes in reports that the depot's rows do not have yet.
        CREATE TABLE laid_changes (
          operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE, entity BLOB NOT NULL,
          sealed_change BLOB NOT NULL);
        CREATE INDEX laid_by_operation ON laid_changes (operation);
        CREATE INDEX laid_by_entity ON laid_changes (entity);
        -- Those whose `sealed_shown` must be worked out again before the transaction ends.
        CREATE TABLE stale_entities (id BLOB PRIMARY KEY) WITHOUT ROWID;
        CREATE TRIGGER unlaid AFTER DELETE ON laid_changes BEGIN
          INSERT OR IGNORE INTO stale_entities VALUES (old.entity);
        END;
        """),
    ])
}
