import SatchelCore
import SatchelStorage

/// What PostgreSQL has beside the common tables: all that the views need.
enum PostgresSchema {
  static let opening = """
    CREATE SCHEMA IF NOT EXISTS satchel;
    CREATE SCHEMA IF NOT EXISTS forms;
    CREATE TABLE migrations (number bigint PRIMARY KEY, time timestamptz NOT NULL DEFAULT now());
    """

  /// Each is the common one, followed by its addition here.
  static var migrations: [Migration] {
    let common = ArchiveSchema.migrations(
      numbered: "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY", compact: "")
    return common.map { Migration($0.name, $0.script + additions[$0.name, default: ""]) }
  }

  private static let additions = [
    "first-tables": #"""
    -- Each view's name and columns, so that they stay as they are when a form changes. `key` is a
    -- hash of its form and its repeat.
    CREATE TABLE views (key bytea PRIMARY KEY, name text NOT NULL UNIQUE, columns jsonb NOT NULL);

    -- Each gives null for an answer of another type, so that no one report can break a view.
    CREATE FUNCTION as_text(value jsonb) RETURNS text IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT value #>> '{}' $$;
    CREATE FUNCTION as_boolean(value jsonb) RETURNS boolean IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'boolean' THEN value::boolean END $$;
    CREATE FUNCTION as_number(value jsonb) RETURNS float8 IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'number' THEN value::float8 END $$;
    CREATE FUNCTION as_integer(value jsonb) RETURNS bigint IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'number' THEN
        CASE WHEN abs(value::numeric) < 9.2e18 AND value::numeric % 1 = 0 THEN value::bigint END
      END $$;
    CREATE FUNCTION as_list(value jsonb) RETURNS text[] IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'array' THEN
        ARRAY(SELECT jsonb_array_elements_text(value)) END $$;
    CREATE FUNCTION as_entries(value jsonb) RETURNS jsonb IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'array' THEN value END $$;
    CREATE FUNCTION as_date(value jsonb) RETURNS date STABLE STRICT LANGUAGE plpgsql AS $$
      BEGIN
        RETURN substring(value #>> '{}' FROM '^\d{4}-\d\d-\d\d$')::date;
      EXCEPTION WHEN data_exception THEN RETURN NULL;
      END $$;
    CREATE FUNCTION as_time(value jsonb) RETURNS timestamptz STABLE STRICT LANGUAGE plpgsql AS $$
      BEGIN
        RETURN substring(value #>> '{}' FROM '^\d{4}-\d\d-\d\d[Tt].*')::timestamptz;
      EXCEPTION WHEN data_exception THEN RETURN NULL;
      END $$;

    -- The head of each report that counts, at every depot.
    CREATE VIEW heads AS
    SELECT
      depots.name AS depot, depots.id AS depot_id, reports.id AS report_id, account,
      assignment AS assignment_id, form, form_version, revision, author, device_time, received,
      revised, review, mark.content ->> 'by' AS reviewed_by,
      mark.content ->> 'reason' AS review_reason, latitude, longitude, photos, answers,
      plan.content AS plan
    FROM depots
    JOIN histories ON histories.depot = depots.number AND histories.state = 'current'
    JOIN reports ON reports.history = histories.number
    JOIN operations ON operations.depot = depots.number AND operations.report = reports.id
      AND operations.hash = reports.head
    LEFT JOIN notes AS mark ON mark.depot = depots.number AND mark.report = reports.id
      AND mark.hash = reports.mark
    LEFT JOIN LATERAL (
      SELECT content FROM assignments, LATERAL (
        SELECT position FROM entries WHERE entries.history = histories.number
          AND kind = 'assignment' AND entries.hash = assignments.hash OFFSET 0) AS entry
      WHERE operations.assignment IS NOT NULL AND assignments.depot = depots.number
        AND assignments.id = operations.assignment
      ORDER BY position DESC LIMIT 1) AS plan ON true
    WHERE NOT duplicate AND review <> 'void';
    """#,
    "erased-rows-and-refills": """
    -- The planner's statistics would keep samples of the answers. Where it has some, only taking them
    -- again can replace them.
    DO $$ BEGIN
      IF NOT EXISTS (SELECT 1 FROM pg_stats WHERE schemaname = 'satchel') THEN
        ALTER TABLE operations ALTER answers SET STATISTICS 0, ALTER line SET STATISTICS 0,
          ALTER photos SET STATISTICS 0, ALTER latitude SET STATISTICS 0, ALTER longitude SET STATISTICS 0;
        ALTER TABLE notes ALTER content SET STATISTICS 0, ALTER line SET STATISTICS 0;
        ALTER TABLE assignments ALTER content SET STATISTICS 0, ALTER line SET STATISTICS 0;
      END IF;
    END $$;
    """,
    "readings": #"""
    ALTER TABLE readings ALTER faults SET STATISTICS 0, ALTER flags SET STATISTICS 0;
    -- The versions of forms whose questions the views have.
    CREATE TABLE viewed_forms (hash bytea PRIMARY KEY);

    -- A calculation's result is text. One with more digits than these could overflow.
    CREATE OR REPLACE FUNCTION as_number(value jsonb) RETURNS float8 IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT CASE jsonb_typeof(value) WHEN 'number' THEN value::float8 WHEN 'string' THEN
        CASE WHEN length(value #>> '{}') < 99
          AND value #>> '{}' ~ '^-?(0|[1-9][0-9]*)(\.[0-9]+([eE][-+]?[0-9][0-9]?)?)?$' THEN (value #>> '{}')::float8 END
      END $$;
    CREATE OR REPLACE FUNCTION as_integer(value jsonb) RETURNS bigint IMMUTABLE PARALLEL SAFE LANGUAGE sql
      AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'number' THEN
        CASE WHEN value::numeric >= -9223372036854775808 AND value::numeric <= 9223372036854775807
          AND value::numeric % 1 = 0 THEN value::bigint END
      END $$;
    CREATE OR REPLACE FUNCTION as_time(value jsonb) RETURNS timestamptz STABLE STRICT LANGUAGE plpgsql AS $$
      BEGIN
        RETURN substring(value #>> '{}' FROM '^\d{4}-\d\d-\d\d(?:[Tt].*)?$')::timestamptz;
      EXCEPTION WHEN data_exception THEN RETURN NULL;
      END $$;
    CREATE FUNCTION as_clock(value jsonb) RETURNS timetz STABLE STRICT LANGUAGE plpgsql AS $$
      BEGIN
        RETURN substring(value #>> '{}' FROM '^\d\d:\d\d.*')::timetz;
      EXCEPTION WHEN data_exception THEN RETURN NULL;
      END $$;
    ALTER FUNCTION as_list STRICT;

    CREATE OR REPLACE VIEW heads AS
    SELECT
      depots.name AS depot, depots.id AS depot_id, reports.id AS report_id, account,
      assignment AS assignment_id, form, form_version, revision, author, device_time, received,
      revised, review, mark.content ->> 'by' AS reviewed_by,
      mark.content ->> 'reason' AS review_reason, latitude, longitude, photos, answers,
      plan.content AS plan, instance AS instance_id,
      coalesce(xform_version, form_version::text) AS xform_version,
      coalesce(filled_by, author) AS filled_by, coalesce(filled_at, device_time) AS filled_at, flags
    FROM depots
    JOIN histories ON histories.depot = depots.number AND histories.state = 'current'
    JOIN reports ON reports.history = histories.number
    JOIN operations ON operations.depot = depots.number AND operations.report = reports.id
      AND operations.hash = reports.head
    LEFT JOIN readings ON readings.depot = depots.number AND readings.report = reports.id
      AND readings.head = reports.head
    LEFT JOIN notes AS mark ON mark.depot = depots.number AND mark.report = reports.id
      AND mark.hash = reports.mark
    LEFT JOIN LATERAL (
      SELECT content FROM assignments, LATERAL (
        SELECT position FROM entries WHERE entries.history = histories.number
          AND kind = 'assignment' AND entries.hash = assignments.hash OFFSET 0) AS entry
      WHERE operations.assignment IS NOT NULL AND assignments.depot = depots.number
        AND assignments.id = operations.assignment
      ORDER BY position DESC LIMIT 1) AS plan ON true
    WHERE NOT duplicate AND review <> 'void';
    """#,
    "entities": """
    ALTER TABLE entity_records ALTER line SET STATISTICS 0;
    ALTER TABLE entities ALTER content SET STATISTICS 0, ALTER line SET STATISTICS 0;
    """,
  ]
}
