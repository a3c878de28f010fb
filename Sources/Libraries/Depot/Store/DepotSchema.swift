import SatchelStorage

extension Store.Kind {
  /// A `changed` column holds a position in the ledger. A row is news to a device if that is at or
  /// past the length of the device's checkpoint.
  package static let depot = Self(
    name: "depot",
    migrations: [
      Migration(
        "first-tables",
        """
        CREATE TABLE ledger (position INTEGER PRIMARY KEY, line BLOB NOT NULL);
        CREATE TABLE tree (node INTEGER PRIMARY KEY, hash BLOB NOT NULL);

        CREATE TABLE accounts (
          name TEXT PRIMARY KEY, person TEXT NOT NULL, role TEXT NOT NULL,
          revoked INTEGER NOT NULL DEFAULT 0, reports INTEGER NOT NULL DEFAULT 0);
        CREATE TABLE invites (
          token_hash BLOB PRIMARY KEY, account TEXT NOT NULL REFERENCES accounts,
          created INTEGER NOT NULL, device BLOB, cancelled INTEGER NOT NULL DEFAULT 0);
        CREATE TABLE tokens (
          hash BLOB PRIMARY KEY, account TEXT NOT NULL REFERENCES accounts, created INTEGER NOT NULL,
          revoked INTEGER NOT NULL);
        -- A device with no keys has a `keyless_name`, the depot's signing key and no recipient.
        CREATE TABLE devices (
          id BLOB PRIMARY KEY, account TEXT NOT NULL REFERENCES accounts, signing_key TEXT NOT NULL,
          recipient TEXT, enrolled_entry INTEGER NOT NULL, revoked_entry INTEGER,
          contact TEXT NOT NULL, keyless_name TEXT);
        CREATE TABLE waiting (
          file_hash BLOB PRIMARY KEY, signing_key TEXT NOT NULL, recipient TEXT NOT NULL,
          account TEXT NOT NULL, size INTEGER NOT NULL, received INTEGER NOT NULL);

        CREATE TABLE forms (
          id TEXT NOT NULL, version INTEGER NOT NULL, hash BLOB NOT NULL, retired INTEGER NOT NULL,
          changed INTEGER NOT NULL, text BLOB NOT NULL, PRIMARY KEY (id, version));
        CREATE TABLE assignment_versions (hash BLOB PRIMARY KEY, line BLOB NOT NULL);
        CREATE TABLE assignments (
          id TEXT PRIMARY KEY, account TEXT NOT NULL REFERENCES accounts, form TEXT NOT NULL,
          hash BLOB NOT NULL REFERENCES assignment_versions, cancelled INTEGER NOT NULL,
          reports INTEGER NOT NULL DEFAULT 0, changed INTEGER NOT NULL, former_form TEXT);
        CREATE INDEX assignment_news ON assignments (account, changed);
        CREATE INDEX open_assignments ON assignments (account) WHERE cancelled = 0 AND reports = 0;
        CREATE TABLE removals (
          account TEXT NOT NULL, id TEXT NOT NULL, changed INTEGER NOT NULL, PRIMARY KEY (account, id));

        CREATE TABLE operations (
          number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, hash BLOB NOT NULL, report BLOB NOT NULL,
          account TEXT NOT NULL, device BLOB NOT NULL, kind TEXT NOT NULL, links TEXT,
          status TEXT NOT NULL, code TEXT, revision INTEGER, faults TEXT, open INTEGER NOT NULL,
          shown_head INTEGER NOT NULL, decision BLOB, entries TEXT NOT NULL, received INTEGER NOT NULL,
          changed INTEGER NOT NULL, signature BLOB NOT NULL, line BLOB NOT NULL);
        CREATE INDEX history ON operations (report);
        CREATE INDEX verdict_news ON operations (account, changed);
        CREATE INDEX review ON operations (account)
          WHERE open = 1 AND (status = 'CONFLICT' OR code = 'ACCESS_REVOKED');
        CREATE TABLE reports (
          id BLOB PRIMARY KEY, account TEXT NOT NULL, form TEXT NOT NULL, assignment TEXT, head INTEGER,
          revision INTEGER, received INTEGER NOT NULL, revised INTEGER NOT NULL, changed INTEGER NOT NULL
        ) WITHOUT ROWID;
        CREATE INDEX arrivals ON reports (received);
        -- Which report an app with no keys means by each of its own IDs.
        CREATE TABLE local_ids (
          device BLOB NOT NULL, local_id TEXT NOT NULL, report BLOB NOT NULL,
          PRIMARY KEY (device, local_id)) WITHOUT ROWID;
        -- Signed lines whose operation ID was already taken by other bytes.
        CREATE TABLE displaced (
          hash BLOB PRIMARY KEY, entry INTEGER NOT NULL, signature BLOB NOT NULL, line BLOB NOT NULL);
        -- Verdicts owed to a device for lines that were not kept, or that another party signed.
        CREATE TABLE answers (
          device BLOB NOT NULL, hash BLOB NOT NULL, record BLOB NOT NULL, changed INTEGER NOT NULL,
          PRIMARY KEY (device, hash));

        CREATE TABLE holdings (
          account TEXT NOT NULL, hash BLOB NOT NULL, held INTEGER NOT NULL, changed INTEGER NOT NULL,
          PRIMARY KEY (account, hash)) WITHOUT ROWID;
        CREATE INDEX holding_news ON holdings (account, changed);
        CREATE TABLE report_photos (
          report BLOB NOT NULL, account TEXT NOT NULL, hash BLOB NOT NULL, missing INTEGER NOT NULL,
          PRIMARY KEY (report, account, hash)) WITHOUT ROWID;
        CREATE INDEX missing_photos ON report_photos (account, hash) WHERE missing = 1;
        CREATE TABLE uploads (
          entry INTEGER PRIMARY KEY, report BLOB NOT NULL, hash BLOB NOT NULL, account TEXT NOT NULL,
          changed INTEGER NOT NULL, signature BLOB NOT NULL, line BLOB NOT NULL, UNIQUE (report, hash));
        CREATE INDEX upload_news ON uploads (account, changed);

        -- `changed` is null while an import of the bundle is only begun.
        CREATE TABLE bundles (
          device BLOB NOT NULL, id BLOB NOT NULL, changed INTEGER, PRIMARY KEY (device, id)) WITHOUT ROWID;
        CREATE TABLE receipts (
          device BLOB NOT NULL, length INTEGER NOT NULL, root BLOB NOT NULL,
          PRIMARY KEY (device, length)) WITHOUT ROWID;
        CREATE TABLE evidence (length INTEGER PRIMARY KEY);
        CREATE TABLE receipt_files (name TEXT PRIMARY KEY, device BLOB NOT NULL) WITHOUT ROWID;
        """),
      Migration(
        "owed-news-and-done-assignments",
        """
        -- For each kind of news that a receipt left out, where that begins. No earlier one had `done`.
        ALTER TABLE receipts ADD owed TEXT NOT NULL DEFAULT '{"done":{"position":0,"key":""}}';

        -- The smallest size that an operation of the report gave for the photo.
        ALTER TABLE report_photos ADD declared_size INTEGER;

        -- `done_changed` is null until an assignment has had a report.
        ALTER TABLE assignments ADD done_changed INTEGER;
        CREATE INDEX done_news ON assignments (account, done_changed) WHERE done_changed IS NOT NULL;
        CREATE INDEX answered_assignments ON reports (assignment)
          WHERE assignment IS NOT NULL AND head IS NOT NULL;
        UPDATE assignments SET reports =
          (SELECT count(*) FROM reports WHERE assignment = assignments.id AND head IS NOT NULL);
        UPDATE assignments SET done_changed = changed WHERE reports > 0;
        """),
      Migration(
        "short-ids-and-verified-blocks",
        """
        CREATE INDEX devices_by_account ON devices (account, keyless_name);
        -- People name a report by the end of its ID.
        CREATE INDEX short_report_ids ON reports (substr(id, 13));
        -- For each block of operations that a check has found whole, the hash of its rows as they were.
        CREATE TABLE verified_blocks (block INTEGER PRIMARY KEY, hash BLOB NOT NULL);
        """),
      Migration(
        "xforms",
        """
        -- The XForm that stands beside a converted form. Any other form's text names its own.
        ALTER TABLE forms ADD source TEXT;
        -- XForms and their media. `changed` is null while no form that is in use names the file.
        CREATE TABLE form_files (hash BLOB PRIMARY KEY, changed INTEGER) WITHOUT ROWID;
        CREATE TABLE form_file_parts (
          hash BLOB NOT NULL, part INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (hash, part));
        """),
      Migration(
        "phone-submissions",
        """
        -- The operations that were made from a phone's XML. `content` is a hash of the XML and the
        -- answers, and `accepted` a position in the ledger.
        CREATE TABLE submissions (
          operation INTEGER PRIMARY KEY, report BLOB NOT NULL, instance TEXT NOT NULL,
          content BLOB NOT NULL, accepted INTEGER);
        CREATE INDEX instances ON submissions (instance);
        CREATE INDEX copies ON submissions (content);
        -- The report that this one only repeats. A duplicate is not counted, listed or exported.
        ALTER TABLE reports ADD duplicate_of BLOB;
        CREATE INDEX duplicates ON reports (duplicate_of) WHERE duplicate_of IS NOT NULL;
        -- Each file of each submission that a server has taken, the XML among them. `server` is a
        -- hash of its address.
        CREATE TABLE forwarded (
          server BLOB NOT NULL, submission BLOB NOT NULL, file BLOB NOT NULL,
          PRIMARY KEY (server, submission, file)) WITHOUT ROWID;
        """),
      Migration(
        "reviews",
        """
        -- Every mark that a person has made. `entry` is its position in the ledger.
        CREATE TABLE reviews (entry INTEGER PRIMARY KEY, report BLOB NOT NULL, line BLOB NOT NULL);
        CREATE INDEX review_history ON reviews (report);
        -- The state and the entry of the head's mark, both null if it has none. `review_changed` is null
        -- until the report has been returned or void, since a device needs to hear of nothing else.
        ALTER TABLE reports ADD review TEXT;
        ALTER TABLE reports ADD review_entry INTEGER;
        ALTER TABLE reports ADD review_changed INTEGER;
        CREATE INDEX review_news ON reports (account, review_changed) WHERE review_changed IS NOT NULL;
        """),
      Migration(
        "chained-entries-and-stamps",
        """
        -- The position of the newest ledger entry on the report. Null until a second one is added.
        ALTER TABLE reports ADD last_entry INTEGER;
        CREATE TABLE restores (entry INTEGER PRIMARY KEY);
        INSERT INTO restores (entry)
          SELECT position FROM ledger WHERE instr(CAST(line AS TEXT), '"kind":"restore"');

        -- The checkpoints for which a time-stamp was asked, by the hash of their text.
        CREATE TABLE stamp_requests (hash BLOB PRIMARY KEY, length INTEGER NOT NULL) WITHOUT ROWID;
        CREATE TABLE stamps (
          number INTEGER PRIMARY KEY, length INTEGER NOT NULL, time INTEGER NOT NULL,
          reply BLOB NOT NULL);
        """),
      Migration(
        "erasures",
        """
        -- The signed notice for each report that is erased. `arrived` is the position of the report's
        -- first entry in the ledger, and `changed` that of the erasure.
        CREATE TABLE erasures (
          id BLOB PRIMARY KEY, account TEXT NOT NULL, arrived INTEGER NOT NULL,
          changed INTEGER NOT NULL, signature BLOB NOT NULL, line BLOB NOT NULL);
        CREATE INDEX erasure_news ON erasures (account, changed);
        CREATE TABLE erased_instances (hash BLOB PRIMARY KEY, report BLOB NOT NULL) WITHOUT ROWID;
        -- An erased photo is not held.
        ALTER TABLE holdings ADD erased INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX erased_photos ON holdings (hash) WHERE erased;
        CREATE INDEX reports_by_photo ON report_photos (hash);

        -- The copies that an erasure cannot reach. `reports` holds IDs end to end, and is null if they
        -- are many or not known.
        CREATE TABLE packages (name TEXT, time INTEGER, length INTEGER NOT NULL, reports BLOB);
        INSERT INTO packages (length) SELECT length FROM evidence ORDER BY length DESC LIMIT 1;
        CREATE TABLE backups (path TEXT PRIMARY KEY, time INTEGER NOT NULL, length INTEGER NOT NULL);
        """),
      Migration(
        "archives",
        """
        -- The archives that the depot ships to. `state` is what their last receipt said.
        CREATE TABLE archives (id BLOB PRIMARY KEY, keys TEXT NOT NULL, state TEXT NOT NULL);
        -- The files written for them, each with the stretch of the ledger that it covers.
        CREATE TABLE shipments (
          name TEXT PRIMARY KEY, archive BLOB NOT NULL, first INTEGER NOT NULL,
          beyond INTEGER NOT NULL, first_entry INTEGER NOT NULL, ledger_length INTEGER NOT NULL,
          heard INTEGER NOT NULL) WITHOUT ROWID;
        """),
      Migration(
        "lacked-heads",
        """
        -- The reports whose head a device has asked for, since a receipt only named it.
        CREATE TABLE lacked_heads (
          device BLOB NOT NULL, report BLOB NOT NULL, changed INTEGER NOT NULL,
          PRIMARY KEY (device, report)) WITHOUT ROWID;
        """),
      Migration(
        "edits",
        """
        ALTER TABLE reports ADD shown_revision INTEGER;
        -- For each row of the plan, the account that it had in the file that last gave it.
        ALTER TABLE assignments ADD loaded_account TEXT;
        UPDATE assignments SET loaded_account = account;
        -- The files of retired versions that an account's devices still need, to edit its reports.
        CREATE TABLE kept_form_files (
          account TEXT NOT NULL, hash BLOB NOT NULL, changed INTEGER NOT NULL,
          PRIMARY KEY (account, hash)) WITHOUT ROWID;
        INSERT OR IGNORE INTO kept_form_files
          SELECT reports.account, file.hash, (SELECT max(position) + 1 FROM ledger)
          FROM forms CROSS JOIN form_files AS file CROSS JOIN reports CROSS JOIN operations
          WHERE retired AND file.changed IS NULL
            AND instr(CAST(text AS TEXT) || coalesce(source, ''), lower(hex(file.hash)))
            AND reports.form = forms.id AND number = head
            AND instr(CAST(line AS TEXT), lower(hex(forms.hash)));
        """),
      Migration(
        "people-names-and-absent-files",
        """
        -- Who signed its first operation, or whose phone that came from, and what its form calls it.
        ALTER TABLE reports ADD filled_by TEXT;
        ALTER TABLE reports ADD name TEXT;
        -- How many files its head names that never left the phone.
        ALTER TABLE reports ADD absent INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX absent_files ON reports (absent) WHERE absent > 0;
        CREATE TEMP VIEW lines AS SELECT number, report,
          iif(json_valid(CAST(line AS TEXT)), CAST(line AS TEXT), '{}') AS line FROM operations;
        UPDATE reports SET
          filled_by = (SELECT line ->> '$.by' FROM lines WHERE report = reports.id ORDER BY number LIMIT 1),
          (name, absent) = (
            SELECT substr(max(line ->> '$.payload.meta.instanceName'), 1, 200),
              coalesce(max(json_array_length(line, '$.submission.missing')), 0)
            FROM lines WHERE number = head);
        DROP VIEW lines;
        DROP INDEX copies;
        ALTER TABLE submissions DROP content;
        -- For each edit that a person has accepted, the instances that it comes after.
        CREATE TABLE accepted_edits (
          report BLOB NOT NULL, instance TEXT NOT NULL, operation INTEGER NOT NULL,
          PRIMARY KEY (report, instance)) WITHOUT ROWID;
        CREATE INDEX edited_instances ON accepted_edits (instance);
        """),
      Migration(
        "doubted-erasures",
        """
        -- Notices that a former key signed, and that the ledger lacks. `id` is the report's.
        CREATE TABLE doubted_erasures (
          id BLOB NOT NULL, line BLOB NOT NULL, dismissed INTEGER NOT NULL, UNIQUE (id, line));
        """),
      Migration(
        "erased-visits-and-refills",
        """
        ALTER TABLE submissions ADD edits TEXT;
        UPDATE submissions SET edits = (
          SELECT iif(json_valid(text), text ->> '$.submission.deprecatedId', NULL)
          FROM (SELECT CAST(line AS TEXT) AS text FROM operations WHERE number = operation));
        CREATE INDEX edits ON submissions (edits) WHERE edits IS NOT NULL;
        CREATE TABLE erased_submissions (
          instance BLOB NOT NULL, remains TEXT NOT NULL, PRIMARY KEY (instance, remains)) WITHOUT ROWID;
        -- `key` is the same for all spellings of `id`.
        CREATE TABLE erased_rows (key TEXT PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;

        -- Each state of a lost ledger that a refill has reached. `parting` is where that ledger parts
        -- from this one, and `first` to `last` are the entries that the refill made here.
        CREATE TABLE refills (
          root BLOB PRIMARY KEY, length INTEGER NOT NULL, parting INTEGER NOT NULL,
          first INTEGER NOT NULL, last INTEGER NOT NULL, continued INTEGER NOT NULL DEFAULT 0);
        -- The hash of each report's head in a lost ledger, as far as that has been read.
        CREATE TABLE lost_heads (report BLOB PRIMARY KEY, hash BLOB NOT NULL) WITHOUT ROWID;
        """),
      Migration(
        "erased-forms-and-forwarded-reports",
        """
        -- Null for an earlier release's erasure, and where the report never came.
        ALTER TABLE erasures ADD form TEXT;
        ALTER TABLE forwarded ADD report BLOB;
        UPDATE forwarded SET report = (SELECT report FROM report_photos WHERE hash = submission);
        CREATE INDEX forwarded_reports ON forwarded (report);
        """),
      Migration(
        "renames",
        "CREATE TABLE renames (form TEXT PRIMARY KEY, list TEXT NOT NULL, changed INTEGER NOT NULL);"
      ),
      Migration(
        "entities",
        """
        -- `sharing` is the position at which `shared` last changed, and `withdrawn` that at which it
        -- last ended. `stamp` is drawn anew whenever the list or one of its rows changes.
        CREATE TABLE entity_lists (
          name TEXT PRIMARY KEY, list TEXT NOT NULL, shared INTEGER NOT NULL,
          sharing INTEGER, withdrawn INTEGER NOT NULL DEFAULT 0, changed INTEGER NOT NULL,
          stamp BLOB NOT NULL DEFAULT (randomblob(16)));
        -- What `entity_reports` and `entity_records` make of each row. `place` and `line` are null
        -- while there is none. `account` and `report` made it. `scrubbed` is the position of the last
        -- erasure that changed it.
        CREATE TABLE entities (
          number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, list TEXT NOT NULL, place INTEGER,
          served INTEGER NOT NULL DEFAULT 0, deleted INTEGER NOT NULL DEFAULT 0,
          erased INTEGER NOT NULL DEFAULT 0, plain INTEGER NOT NULL DEFAULT 1,
          conflicts INTEGER NOT NULL DEFAULT 0, late INTEGER NOT NULL DEFAULT 0, scrubbed INTEGER,
          changed INTEGER NOT NULL, account TEXT, report BLOB, words BLOB, line BLOB);
        CREATE INDEX entity_news ON entities (changed, id);
        CREATE INDEX entities_in_order ON entities (list, place) WHERE place IS NOT NULL;
        CREATE INDEX disputed_entities ON entities (conflicts, late) WHERE conflicts + late > 0;
        -- `operation` is the report's last revision that changes the row.
        CREATE TABLE entity_reports (
          entity INTEGER NOT NULL, report BLOB NOT NULL, place INTEGER NOT NULL,
          operation INTEGER NOT NULL, PRIMARY KEY (entity, report)) WITHOUT ROWID;
        CREATE TABLE entity_records (
          entry INTEGER PRIMARY KEY, entity INTEGER NOT NULL, hash BLOB NOT NULL, line BLOB NOT NULL);
        CREATE INDEX records_by_entity ON entity_records (entity);
        -- Every account that has had a row in its own right, and not because its list is shared.
        CREATE TABLE entity_viewers (
          entity INTEGER NOT NULL, account TEXT NOT NULL, visible INTEGER NOT NULL,
          PRIMARY KEY (entity, account)) WITHOUT ROWID;
        CREATE TABLE erased_entity_keys (key TEXT PRIMARY KEY) WITHOUT ROWID;
        ALTER TABLE assignments ADD entity TEXT;
        UPDATE assignments SET entity = (
          SELECT iif(json_valid(text), nullif(trim(text ->> '$.details.entity'), ''), NULL)
          FROM (SELECT CAST(line AS TEXT) AS text FROM assignment_versions WHERE hash = assignments.hash));
        CREATE INDEX assigned_entities ON assignments (entity) WHERE entity IS NOT NULL;
        -- A device can have been updated before its depot was.
        INSERT INTO single (key, value) SELECT 'owesEntities', 'true'
          WHERE EXISTS (SELECT 1 FROM operations WHERE instr(CAST(line AS TEXT), '"entities":[{'));
        """),
    ])
}
