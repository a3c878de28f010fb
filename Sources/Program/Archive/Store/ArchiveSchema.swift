import SatchelCore
import SatchelCrypto
import SatchelStorage

/// The archive's tables.
///
/// What is signed is kept once for each depot, by its hash. What the ledger makes of it is kept for
/// each history, so a second history changes nothing in the first. SQLite takes PostgreSQL's names
/// for types, and keeps each value as it is given.
enum ArchiveSchema {
  /// - Parameters:
  ///   - numbered: How the engine declares a key that it counts up.
  ///   - compact: What follows a table of short rows.
  static func migrations(numbered: String, compact: String) -> [Migration] {
    [
      Migration(
        "first-tables",
        """
        CREATE TABLE archive (only_row boolean NOT NULL DEFAULT true UNIQUE, id uuid NOT NULL);

        -- `key` is the folded name. `stray` is a signed checkpoint that fits no history.
        CREATE TABLE depots (
          number \(numbered), id uuid NOT NULL UNIQUE, name text NOT NULL, key text NOT NULL UNIQUE,
          fingerprint text NOT NULL, trusted boolean NOT NULL, signing_key text, last_heard timestamptz,
          ledger_length bigint NOT NULL, receipts bigint NOT NULL, stray jsonb,
          owes_scrub boolean NOT NULL);

        -- One of a depot's is `current`. `step` grows with each change to it.
        CREATE TABLE histories (
          number \(numbered), depot bigint NOT NULL, state text NOT NULL, forked_at bigint NOT NULL,
          length bigint NOT NULL, signed jsonb, step bigint NOT NULL, reports bigint NOT NULL,
          acceptances jsonb NOT NULL);
        CREATE INDEX histories_by_depot ON histories (depot);

        CREATE TABLE entries (
          history bigint NOT NULL, position bigint NOT NULL, kind text NOT NULL, hash bytea,
          line bytea NOT NULL, PRIMARY KEY (history, position));
        CREATE INDEX rare_entries ON entries (history, kind, hash) WHERE kind = 'enrolment'
          OR kind = 'form' OR kind = 'assignment' OR kind = 'upload' OR kind = 'erasure'
          OR kind = 'restore';
        -- The right edge of the Merkle tree, at every 256th length.
        CREATE TABLE edges (
          history bigint NOT NULL, length bigint NOT NULL, subtrees bytea NOT NULL,
          PRIMARY KEY (history, length));

        -- `head` is the hash of an operation, and `mark` that of a review.
        CREATE TABLE reports (
          history bigint NOT NULL, id uuid NOT NULL, head bytea, revision bigint, duplicate boolean,
          received timestamptz NOT NULL, revised timestamptz, review text, mark bytea,
          step bigint NOT NULL, PRIMARY KEY (history, id)) \(compact);
        CREATE TABLE files (
          history bigint NOT NULL, hash bytea NOT NULL, position bigint NOT NULL, state text NOT NULL,
          PRIMARY KEY (history, hash)) \(compact);
        CREATE INDEX wanted_files ON files (history, position) WHERE state = 'wanted';
        CREATE TABLE wanted (
          history bigint NOT NULL, hash bytea NOT NULL, kind text NOT NULL, report uuid,
          position bigint NOT NULL, PRIMARY KEY (history, hash, kind)) \(compact);

        -- The columns beside `line` and `signature` are read from the line, for the views.
        CREATE TABLE operations (
          depot bigint NOT NULL, report uuid NOT NULL, hash bytea NOT NULL, account text NOT NULL,
          author text NOT NULL, device_time timestamptz NOT NULL, assignment text, form text NOT NULL,
          form_version bigint NOT NULL, answers jsonb NOT NULL, latitude double precision,
          longitude double precision, photos jsonb, signature bytea NOT NULL, line bytea NOT NULL,
          PRIMARY KEY (depot, report, hash));
        -- Decisions, reviews, uploads and the notices of erasures.
        CREATE TABLE notes (
          depot bigint NOT NULL, report uuid NOT NULL, hash bytea NOT NULL, kind text NOT NULL,
          content jsonb NOT NULL, signature bytea, line bytea NOT NULL,
          PRIMARY KEY (depot, report, hash));
        CREATE TABLE forms (
          depot bigint NOT NULL, hash bytea NOT NULL, line bytea NOT NULL, PRIMARY KEY (depot, hash));
        CREATE TABLE assignments (
          depot bigint NOT NULL, hash bytea NOT NULL, id text NOT NULL, content jsonb NOT NULL,
          line bytea NOT NULL, PRIMARY KEY (depot, hash));
        CREATE INDEX assignments_by_id ON assignments (depot, id);
        CREATE TABLE report_files (
          depot bigint NOT NULL, report uuid NOT NULL, hash bytea NOT NULL,
          PRIMARY KEY (depot, report, hash)) \(compact);
        CREATE INDEX reports_by_file ON report_files (depot, hash);

        -- An erasure holds for every history. `notice` is the hash of its line.
        CREATE TABLE erasures (
          depot bigint NOT NULL, report uuid NOT NULL, history bigint NOT NULL, notice bytea NOT NULL,
          PRIMARY KEY (depot, report)) \(compact);
        -- The files that are erased in the records, and are still to be removed from their storage.
        CREATE TABLE removals (
          depot bigint NOT NULL, hash bytea NOT NULL, PRIMARY KEY (depot, hash)) \(compact);
        """),
      Migration(
        "changes-of-keys",
        """
        -- `keys` is null until a shipment has come with this release. `offered` is a fingerprint.
        ALTER TABLE depots ADD keys jsonb;
        ALTER TABLE depots ADD offered text;
        ALTER TABLE depots ADD vouched_anew boolean NOT NULL DEFAULT false;
        """),
      Migration(
        "erased-rows-and-refills",
        """
        -- The versions of rows of the plan that a ledger names, and that are gone for good.
        CREATE TABLE erased_versions (
          depot bigint NOT NULL, hash bytea NOT NULL, PRIMARY KEY (depot, hash)) \(compact);
        CREATE INDEX row_erasures ON entries (history) WHERE kind = 'row-erasure';
        -- Earlier releases left what they erased in PostgreSQL's files, and in a bucket's versions.
        UPDATE depots SET owes_scrub = true WHERE number IN (SELECT depot FROM erasures);
        INSERT INTO removals (depot, hash)
          SELECT depot, hash FROM files JOIN histories ON histories.number = files.history
          GROUP BY depot, hash HAVING max(files.state) = 'erased'
          ON CONFLICT DO NOTHING;
        -- Whether a person has said that its depot may be given what the other histories hold.
        ALTER TABLE histories ADD allows_refill boolean NOT NULL DEFAULT false;
        -- Whether a person has chosen an earlier history over it.
        ALTER TABLE histories ADD dismissed boolean NOT NULL DEFAULT false;
        UPDATE histories SET dismissed = true WHERE state = 'set aside' AND number > (
          SELECT number FROM histories AS chosen WHERE chosen.depot = histories.depot AND state = 'current');
        """),
      Migration(
        "readings",
        """
        -- What only Satchel can work out of a head: where its report began, and its flags, which follow
        -- from `basis`. A first version on a form with no XForm needs no row.
        CREATE TABLE readings (
          depot bigint NOT NULL, report uuid NOT NULL, head bytea NOT NULL, instance text,
          xform_version text NOT NULL, filled_by text NOT NULL, filled_at timestamptz NOT NULL,
          basis bytea, faults jsonb NOT NULL, flags text, PRIMARY KEY (depot, report, head));
        -- Up to which step a history has its readings, and a hash of the forms that they were made with.
        ALTER TABLE histories ADD read_step bigint NOT NULL DEFAULT -1;
        ALTER TABLE histories ADD read_forms bytea;
        -- `step` is that of the history which made it. Both are null for an earlier release's.
        ALTER TABLE erasures ADD form text;
        ALTER TABLE erasures ADD step bigint;
        """),
      Migration(
        "lost-key-changes", "ALTER TABLE depots ADD lost_key_changes jsonb NOT NULL DEFAULT '[]';"),
      Migration(
        "renames", "CREATE INDEX rename_entries ON entries (history) WHERE kind = 'renames';"),
      Migration(
        "entities",
        """
        CREATE INDEX list_entries ON entries (history) WHERE kind = 'entity-list';
        -- What an office has done to the rows of entity lists.
        CREATE TABLE entity_records (
          depot bigint NOT NULL, hash bytea NOT NULL, entity uuid NOT NULL, line bytea NOT NULL,
          PRIMARY KEY (depot, hash));
        -- The rest is worked out from a depot's current history, up to `position`. `basis` is a hash of
        -- all else that it follows from.
        CREATE TABLE entity_progress (
          depot bigint PRIMARY KEY, position bigint NOT NULL, basis bytea NOT NULL);
        CREATE TABLE entity_lists (
          depot bigint NOT NULL, name text NOT NULL, list jsonb NOT NULL, PRIMARY KEY (depot, name));
        -- `hash` is that of an office's record, or of an operation, whose change number `ordinal` it is.
        CREATE TABLE entity_sources (
          depot bigint NOT NULL, entity uuid NOT NULL, position bigint NOT NULL, ordinal bigint NOT NULL,
          report uuid, hash bytea NOT NULL, PRIMARY KEY (depot, entity, position)) \(compact);
        CREATE INDEX sources_by_report ON entity_sources (depot, report) WHERE report IS NOT NULL;
        CREATE TABLE entities (
          depot bigint NOT NULL, id uuid NOT NULL, list text NOT NULL, place bigint NOT NULL,
          content jsonb NOT NULL, line bytea NOT NULL, PRIMARY KEY (depot, id));
        CREATE INDEX entities_in_order ON entities (depot, list, place);
        """),
    ]
  }
}

extension Store.Kind {
  /// Its tables stay empty if the archive is on PostgreSQL.
  static let archive = Self(
    name: "archive",
    migrations: ArchiveSchema.migrations(numbered: "INTEGER PRIMARY KEY", compact: "WITHOUT ROWID"))
}
