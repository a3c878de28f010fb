--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: forms; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA forms;


--
-- Name: satchel; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA satchel;


--
-- Name: as_boolean(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_boolean(value jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'boolean' THEN value::boolean END $$;


--
-- Name: as_clock(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_clock(value jsonb) RETURNS time with time zone
    LANGUAGE plpgsql STABLE STRICT
    AS $$
  BEGIN
    RETURN substring(value #>> '{}' FROM '^\d\d:\d\d.*')::timetz;
  EXCEPTION WHEN data_exception THEN RETURN NULL;
  END $$;


--
-- Name: as_date(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_date(value jsonb) RETURNS date
    LANGUAGE plpgsql STABLE STRICT
    AS $_$
  BEGIN
    RETURN substring(value #>> '{}' FROM '^\d{4}-\d\d-\d\d$')::date;
  EXCEPTION WHEN data_exception THEN RETURN NULL;
  END $_$;


--
-- Name: as_entries(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_entries(value jsonb) RETURNS jsonb
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'array' THEN value END $$;


--
-- Name: as_integer(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_integer(value jsonb) RETURNS bigint
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'number' THEN
    CASE WHEN value::numeric >= -9223372036854775808 AND value::numeric <= 9223372036854775807
      AND value::numeric % 1 = 0 THEN value::bigint END
  END $$;


--
-- Name: as_list(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_list(value jsonb) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    AS $$ SELECT CASE WHEN jsonb_typeof(value) = 'array' THEN
    ARRAY(SELECT jsonb_array_elements_text(value)) END $$;


--
-- Name: as_number(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_number(value jsonb) RETURNS double precision
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $_$ SELECT CASE jsonb_typeof(value) WHEN 'number' THEN value::float8 WHEN 'string' THEN
    CASE WHEN length(value #>> '{}') < 99
      AND value #>> '{}' ~ '^-?(0|[1-9][0-9]*)(\.[0-9]+([eE][-+]?[0-9][0-9]?)?)?$' THEN (value #>> '{}')::float8 END
  END $_$;


--
-- Name: as_text(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_text(value jsonb) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT value #>> '{}' $$;


--
-- Name: as_time(jsonb); Type: FUNCTION; Schema: satchel; Owner: -
--

CREATE FUNCTION satchel.as_time(value jsonb) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE STRICT
    AS $_$
  BEGIN
    RETURN substring(value #>> '{}' FROM '^\d{4}-\d\d-\d\d(?:[Tt].*)?$')::timestamptz;
  EXCEPTION WHEN data_exception THEN RETURN NULL;
  END $_$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: depots; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.depots (
    number bigint NOT NULL,
    id uuid NOT NULL,
    name text NOT NULL,
    key text NOT NULL,
    fingerprint text NOT NULL,
    trusted boolean NOT NULL,
    signing_key text,
    last_heard timestamp with time zone,
    ledger_length bigint NOT NULL,
    receipts bigint NOT NULL,
    stray jsonb,
    owes_scrub boolean NOT NULL,
    keys jsonb,
    offered text,
    vouched_anew boolean DEFAULT false NOT NULL,
    lost_key_changes jsonb DEFAULT '[]'::jsonb NOT NULL
);


--
-- Name: entities; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.entities (
    depot bigint NOT NULL,
    id uuid NOT NULL,
    list text NOT NULL,
    place bigint NOT NULL,
    content jsonb NOT NULL,
    line bytea NOT NULL
);
ALTER TABLE ONLY satchel.entities ALTER COLUMN content SET STATISTICS 0;
ALTER TABLE ONLY satchel.entities ALTER COLUMN line SET STATISTICS 0;


--
-- Name: list_wells; Type: VIEW; Schema: forms; Owner: -
--

CREATE VIEW forms.list_wells AS
 SELECT depots.name AS depot,
    depots.id AS depot_id,
    (entities.content ->> 'name'::text) AS name,
    ((entities.content -> 'values'::text) ->> 'label'::text) AS label,
    ((entities.content ->> 'version'::text))::bigint AS version,
    ((entities.content -> 'conflict'::text) IS NOT NULL) AS conflict,
    ((entities.content -> 'values'::text) ->> 'keeper'::text) AS keeper,
    ((entities.content -> 'values'::text) ->> 'condition'::text) AS condition,
    ((entities.content -> 'values'::text) ->> 'geometry'::text) AS geometry,
    ((entities.content -> 'values'::text) ->> 'repair'::text) AS repair
   FROM (satchel.entities
     JOIN satchel.depots ON ((depots.number = entities.depot)))
  WHERE (entities.list = 'wells'::text);


--
-- Name: assignments; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.assignments (
    depot bigint NOT NULL,
    hash bytea NOT NULL,
    id text NOT NULL,
    content jsonb NOT NULL,
    line bytea NOT NULL
);
ALTER TABLE ONLY satchel.assignments ALTER COLUMN content SET STATISTICS 0;
ALTER TABLE ONLY satchel.assignments ALTER COLUMN line SET STATISTICS 0;


--
-- Name: entries; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.entries (
    history bigint NOT NULL,
    "position" bigint NOT NULL,
    kind text NOT NULL,
    hash bytea,
    line bytea NOT NULL
);


--
-- Name: histories; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.histories (
    number bigint NOT NULL,
    depot bigint NOT NULL,
    state text NOT NULL,
    forked_at bigint NOT NULL,
    length bigint NOT NULL,
    signed jsonb,
    step bigint NOT NULL,
    reports bigint NOT NULL,
    acceptances jsonb NOT NULL,
    allows_refill boolean DEFAULT false NOT NULL,
    dismissed boolean DEFAULT false NOT NULL,
    read_step bigint DEFAULT '-1'::integer NOT NULL,
    read_forms bytea
);


--
-- Name: notes; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.notes (
    depot bigint NOT NULL,
    report uuid NOT NULL,
    hash bytea NOT NULL,
    kind text NOT NULL,
    content jsonb NOT NULL,
    signature bytea,
    line bytea NOT NULL
);
ALTER TABLE ONLY satchel.notes ALTER COLUMN content SET STATISTICS 0;
ALTER TABLE ONLY satchel.notes ALTER COLUMN line SET STATISTICS 0;


--
-- Name: operations; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.operations (
    depot bigint NOT NULL,
    report uuid NOT NULL,
    hash bytea NOT NULL,
    account text NOT NULL,
    author text NOT NULL,
    device_time timestamp with time zone NOT NULL,
    assignment text,
    form text NOT NULL,
    form_version bigint NOT NULL,
    answers jsonb NOT NULL,
    latitude double precision,
    longitude double precision,
    photos jsonb,
    signature bytea NOT NULL,
    line bytea NOT NULL
);
ALTER TABLE ONLY satchel.operations ALTER COLUMN answers SET STATISTICS 0;
ALTER TABLE ONLY satchel.operations ALTER COLUMN latitude SET STATISTICS 0;
ALTER TABLE ONLY satchel.operations ALTER COLUMN longitude SET STATISTICS 0;
ALTER TABLE ONLY satchel.operations ALTER COLUMN photos SET STATISTICS 0;
ALTER TABLE ONLY satchel.operations ALTER COLUMN line SET STATISTICS 0;


--
-- Name: readings; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.readings (
    depot bigint NOT NULL,
    report uuid NOT NULL,
    head bytea NOT NULL,
    instance text,
    xform_version text NOT NULL,
    filled_by text NOT NULL,
    filled_at timestamp with time zone NOT NULL,
    basis bytea,
    faults jsonb NOT NULL,
    flags text
);
ALTER TABLE ONLY satchel.readings ALTER COLUMN faults SET STATISTICS 0;
ALTER TABLE ONLY satchel.readings ALTER COLUMN flags SET STATISTICS 0;


--
-- Name: reports; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.reports (
    history bigint NOT NULL,
    id uuid NOT NULL,
    head bytea,
    revision bigint,
    duplicate boolean,
    received timestamp with time zone NOT NULL,
    revised timestamp with time zone,
    review text,
    mark bytea,
    step bigint NOT NULL
);


--
-- Name: heads; Type: VIEW; Schema: satchel; Owner: -
--

CREATE VIEW satchel.heads AS
 SELECT depots.name AS depot,
    depots.id AS depot_id,
    reports.id AS report_id,
    operations.account,
    operations.assignment AS assignment_id,
    operations.form,
    operations.form_version,
    reports.revision,
    operations.author,
    operations.device_time,
    reports.received,
    reports.revised,
    reports.review,
    (mark.content ->> 'by'::text) AS reviewed_by,
    (mark.content ->> 'reason'::text) AS review_reason,
    operations.latitude,
    operations.longitude,
    operations.photos,
    operations.answers,
    plan.content AS plan,
    readings.instance AS instance_id,
    COALESCE(readings.xform_version, (operations.form_version)::text) AS xform_version,
    COALESCE(readings.filled_by, operations.author) AS filled_by,
    COALESCE(readings.filled_at, operations.device_time) AS filled_at,
    readings.flags
   FROM ((((((satchel.depots
     JOIN satchel.histories ON (((histories.depot = depots.number) AND (histories.state = 'current'::text))))
     JOIN satchel.reports ON ((reports.history = histories.number)))
     JOIN satchel.operations ON (((operations.depot = depots.number) AND (operations.report = reports.id) AND (operations.hash = reports.head))))
     LEFT JOIN satchel.readings ON (((readings.depot = depots.number) AND (readings.report = reports.id) AND (readings.head = reports.head))))
     LEFT JOIN satchel.notes mark ON (((mark.depot = depots.number) AND (mark.report = reports.id) AND (mark.hash = reports.mark))))
     LEFT JOIN LATERAL ( SELECT assignments.content
           FROM satchel.assignments,
            LATERAL ( SELECT entries."position"
                   FROM satchel.entries
                  WHERE ((entries.history = histories.number) AND (entries.kind = 'assignment'::text) AND (entries.hash = assignments.hash))
                 OFFSET 0) entry
          WHERE ((operations.assignment IS NOT NULL) AND (assignments.depot = depots.number) AND (assignments.id = operations.assignment))
          ORDER BY entry."position" DESC
         LIMIT 1) plan ON (true))
  WHERE ((NOT reports.duplicate) AND (reports.review <> 'void'::text));


--
-- Name: new_well; Type: VIEW; Schema: forms; Owner: -
--

CREATE VIEW forms.new_well AS
 SELECT heads.depot,
    heads.depot_id,
    heads.report_id,
    heads.account,
    heads.assignment_id,
    heads.form_version,
    heads.revision,
    heads.author,
    heads.device_time,
    heads.received,
    heads.revised,
    heads.review,
    heads.reviewed_by,
    heads.review_reason,
    heads.latitude,
    heads.longitude,
    heads.photos,
    report.answers,
    satchel.as_text((heads.plan #> ARRAY['title'::text])) AS plan_title,
    satchel.as_date((heads.plan #> ARRAY['due'::text])) AS plan_due,
    satchel.as_text((report.answers #> ARRAY['place'::text])) AS place,
    satchel.as_text((report.answers #> ARRAY['keeper'::text])) AS keeper,
    satchel.as_text((report.answers #> ARRAY['condition'::text])) AS condition,
    satchel.as_number((report.answers #> ARRAY['position'::text, 'lat'::text])) AS position_lat,
    satchel.as_number((report.answers #> ARRAY['position'::text, 'lon'::text])) AS position_lon,
    satchel.as_number((report.answers #> ARRAY['position'::text, 'altitude'::text])) AS position_altitude,
    satchel.as_number((report.answers #> ARRAY['position'::text, 'accuracy'::text])) AS position_accuracy,
    satchel.as_text((report.answers #> ARRAY['meta'::text, 'instanceName'::text])) AS meta_instancename,
    satchel.as_text((report.answers #> ARRAY['meta'::text, 'entity'::text, '@id'::text])) AS meta_entity__id,
    satchel.as_text((report.answers #> ARRAY['meta'::text, 'entity'::text, 'label'::text])) AS meta_entity_label,
    heads.instance_id,
    heads.xform_version,
    heads.filled_by,
    heads.filled_at,
    heads.flags
   FROM satchel.heads,
    LATERAL ( SELECT (heads.answers #> '{}'::text[]) AS answers
         OFFSET 0) report
  WHERE (heads.form = 'new-well'::text);


--
-- Name: pump; Type: VIEW; Schema: forms; Owner: -
--

CREATE VIEW forms.pump AS
 SELECT heads.depot,
    heads.depot_id,
    heads.report_id,
    heads.account,
    heads.assignment_id,
    heads.form_version,
    heads.revision,
    heads.author,
    heads.device_time,
    heads.received,
    heads.revised,
    heads.review,
    heads.reviewed_by,
    heads.review_reason,
    heads.latitude,
    heads.longitude,
    heads.photos,
    report.answers,
    satchel.as_text((heads.plan #> ARRAY['title'::text])) AS plan_title,
    satchel.as_date((heads.plan #> ARRAY['due'::text])) AS plan_due,
    satchel.as_text((heads.plan #> ARRAY['details'::text, 'serial number'::text])) AS plan_serial_number,
    satchel.as_text((heads.plan #> ARRAY['details'::text, 'village'::text])) AS plan_village,
    satchel.as_text((report.answers #> ARRAY['serial'::text])) AS serial,
    satchel.as_text((report.answers #> ARRAY['condition'::text])) AS condition,
    satchel.as_number((report.answers #> ARRAY['flow'::text])) AS flow,
    satchel.as_date((report.answers #> ARRAY['lastService'::text])) AS lastservice,
    satchel.as_text((report.answers #> ARRAY['notes'::text])) AS notes,
    satchel.as_number((report.answers #> ARRAY['position'::text, 'lat'::text])) AS position_lat,
    satchel.as_number((report.answers #> ARRAY['position'::text, 'lon'::text])) AS position_lon,
    satchel.as_text((report.answers #> ARRAY['pump'::text])) AS pump,
    satchel.as_text((report.answers #> ARRAY['plate'::text])) AS plate,
    heads.instance_id,
    heads.xform_version,
    heads.filled_by,
    heads.filled_at,
    heads.flags
   FROM satchel.heads,
    LATERAL ( SELECT (heads.answers #> '{}'::text[]) AS answers
         OFFSET 0) report
  WHERE (heads.form = 'pump'::text);


--
-- Name: tank; Type: VIEW; Schema: forms; Owner: -
--

CREATE VIEW forms.tank AS
 SELECT heads.depot,
    heads.depot_id,
    heads.report_id,
    heads.account,
    heads.assignment_id,
    heads.form_version,
    heads.revision,
    heads.author,
    heads.device_time,
    heads.received,
    heads.revised,
    heads.review,
    heads.reviewed_by,
    heads.review_reason,
    heads.latitude,
    heads.longitude,
    heads.photos,
    report.answers,
    satchel.as_text((heads.plan #> ARRAY['title'::text])) AS plan_title,
    satchel.as_date((heads.plan #> ARRAY['due'::text])) AS plan_due,
    satchel.as_text((report.answers #> ARRAY['assignment'::text])) AS assignment,
    satchel.as_integer((report.answers #> ARRAY['fullness'::text])) AS fullness,
    satchel.as_text((report.answers #> ARRAY['picture'::text])) AS picture,
    heads.instance_id,
    heads.xform_version,
    heads.filled_by,
    heads.filled_at,
    heads.flags
   FROM satchel.heads,
    LATERAL ( SELECT (heads.answers #> '{}'::text[]) AS answers
         OFFSET 0) report
  WHERE (heads.form = 'tank'::text);


--
-- Name: well_visit; Type: VIEW; Schema: forms; Owner: -
--

CREATE VIEW forms.well_visit AS
 SELECT heads.depot,
    heads.depot_id,
    heads.report_id,
    heads.account,
    heads.assignment_id,
    heads.form_version,
    heads.revision,
    heads.author,
    heads.device_time,
    heads.received,
    heads.revised,
    heads.review,
    heads.reviewed_by,
    heads.review_reason,
    heads.latitude,
    heads.longitude,
    heads.photos,
    report.answers,
    satchel.as_text((heads.plan #> ARRAY['title'::text])) AS plan_title,
    satchel.as_date((heads.plan #> ARRAY['due'::text])) AS plan_due,
    satchel.as_text((report.answers #> ARRAY['well'::text])) AS well,
    satchel.as_text((report.answers #> ARRAY['before'::text])) AS before,
    satchel.as_text((report.answers #> ARRAY['condition'::text])) AS condition,
    satchel.as_text((report.answers #> ARRAY['repair'::text])) AS repair,
    satchel.as_text((report.answers #> ARRAY['meta'::text, 'entity'::text, '@id'::text])) AS meta_entity__id,
    heads.instance_id,
    heads.xform_version,
    heads.filled_by,
    heads.filled_at,
    heads.flags
   FROM satchel.heads,
    LATERAL ( SELECT (heads.answers #> '{}'::text[]) AS answers
         OFFSET 0) report
  WHERE (heads.form = 'well-visit'::text);


--
-- Name: archive; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.archive (
    only_row boolean DEFAULT true NOT NULL,
    id uuid NOT NULL
);


--
-- Name: depots_number_seq; Type: SEQUENCE; Schema: satchel; Owner: -
--

ALTER TABLE satchel.depots ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME satchel.depots_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: edges; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.edges (
    history bigint NOT NULL,
    length bigint NOT NULL,
    subtrees bytea NOT NULL
);


--
-- Name: entity_lists; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.entity_lists (
    depot bigint NOT NULL,
    name text NOT NULL,
    list jsonb NOT NULL
);


--
-- Name: entity_progress; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.entity_progress (
    depot bigint NOT NULL,
    "position" bigint NOT NULL,
    basis bytea NOT NULL
);


--
-- Name: entity_records; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.entity_records (
    depot bigint NOT NULL,
    hash bytea NOT NULL,
    entity uuid NOT NULL,
    line bytea NOT NULL
);
ALTER TABLE ONLY satchel.entity_records ALTER COLUMN line SET STATISTICS 0;


--
-- Name: entity_sources; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.entity_sources (
    depot bigint NOT NULL,
    entity uuid NOT NULL,
    "position" bigint NOT NULL,
    ordinal bigint NOT NULL,
    report uuid,
    hash bytea NOT NULL
);


--
-- Name: erased_versions; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.erased_versions (
    depot bigint NOT NULL,
    hash bytea NOT NULL
);


--
-- Name: erasures; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.erasures (
    depot bigint NOT NULL,
    report uuid NOT NULL,
    history bigint NOT NULL,
    notice bytea NOT NULL,
    form text,
    step bigint
);


--
-- Name: files; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.files (
    history bigint NOT NULL,
    hash bytea NOT NULL,
    "position" bigint NOT NULL,
    state text NOT NULL
);


--
-- Name: forms; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.forms (
    depot bigint NOT NULL,
    hash bytea NOT NULL,
    line bytea NOT NULL
);


--
-- Name: histories_number_seq; Type: SEQUENCE; Schema: satchel; Owner: -
--

ALTER TABLE satchel.histories ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME satchel.histories_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: migrations; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.migrations (
    number bigint NOT NULL,
    "time" timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: removals; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.removals (
    depot bigint NOT NULL,
    hash bytea NOT NULL
);


--
-- Name: report_files; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.report_files (
    depot bigint NOT NULL,
    report uuid NOT NULL,
    hash bytea NOT NULL
);


--
-- Name: viewed_forms; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.viewed_forms (
    hash bytea NOT NULL
);


--
-- Name: views; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.views (
    key bytea NOT NULL,
    name text NOT NULL,
    columns jsonb NOT NULL
);


--
-- Name: wanted; Type: TABLE; Schema: satchel; Owner: -
--

CREATE TABLE satchel.wanted (
    history bigint NOT NULL,
    hash bytea NOT NULL,
    kind text NOT NULL,
    report uuid,
    "position" bigint NOT NULL
);


--
-- Data for Name: archive; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.archive (only_row, id) FROM stdin;
t	0dfb2920-1e13-8d9a-9229-0e81e5b93f8c
\.


--
-- Data for Name: assignments; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.assignments (depot, hash, id, content, line) FROM stdin;
1	\\xfc1e4e1e3132064fa269d9aba9e87145f20f3dccaaf82f7d92225ac5a4299f04	P-001	{"id": "P-001", "due": "2027-03-04", "form": "pump", "title": "Market square pump", "account": "north", "details": {"village": "Upper Ford", "serial number": "007-A"}}	\\x7b226964223a22502d303031222c226163636f756e74223a226e6f727468222c22666f726d223a2270756d70222c227469746c65223a224d61726b6574207371756172652070756d70222c22647565223a22323032372d30332d3034222c2264657461696c73223a7b2276696c6c616765223a22557070657220466f7264222c2273657269616c206e756d626572223a223030372d41227d2c2273616c74223a223061376662306539353137306461336266643039326630623733343565333764227d0a
1	\\x840a379b6b7c31091d92ed7e267f6046f834be52e02d43ac14d376c6403a515f	P-003	{"id": "P-003", "due": "2027-03-18", "form": "pump", "title": "School pump", "account": "north", "details": {"village": "Stone Bridge", "serial number": "1E5"}}	\\x7b226964223a22502d303033222c226163636f756e74223a226e6f727468222c22666f726d223a2270756d70222c227469746c65223a225363686f6f6c2070756d70222c22647565223a22323032372d30332d3138222c2264657461696c73223a7b2276696c6c616765223a2253746f6e6520427269646765222c2273657269616c206e756d626572223a22314535227d2c2273616c74223a223061376537323932306666396139356431343134363039373465343232353262227d0a
1	\\x105ec8e669179389623ea7a3742e3438d9d213a369d7bfa30e3bde8d6bf8e7d1	P-004	{"id": "P-004", "due": "2027-03-25", "form": "pump", "title": "Cattle trough pump", "account": "south", "details": {"village": "Dry Wells", "serial number": "22-118"}}	\\x7b226964223a22502d303034222c226163636f756e74223a22736f757468222c22666f726d223a2270756d70222c227469746c65223a22436174746c652074726f7567682070756d70222c22647565223a22323032372d30332d3235222c2264657461696c73223a7b2276696c6c616765223a224472792057656c6c73222c2273657269616c206e756d626572223a2232322d313138227d2c2273616c74223a223132336135333763383166383332363139623136666433306332663764333735227d0a
\.


--
-- Data for Name: depots; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.depots (number, id, name, key, fingerprint, trusted, signing_key, last_heard, ledger_length, receipts, stray, owes_scrub, keys, offered, vouched_anew, lost_key_changes) FROM stdin;
1	c8e74561-f562-8517-b478-61abd4413905	Hill	hill	SHA256:yOdFYfVixRd0eGGr1EE5BRCeJmqTOzWyMWcHBjrgUt0	t	ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJ/bGaUeroJb+eCEezhz+DiGiaAaUK5gVUZRRTnNhoN/	2027-01-02 06:36:33.25+00	47	1	\N	f	{"depotId": "c8e74561-f562-8517-b478-61abd4413905", "formerKeys": [], "keyChanges": [{"text": "{\\"v\\":1,\\"depotId\\":\\"c8e74561-f562-8517-b478-61abd4413905\\",\\"number\\":1,\\"signingKey\\":\\"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJ/bGaUeroJb+eCEezhz+DiGiaAaUK5gVUZRRTnNhoN/\\",\\"recipient\\":\\"age15htqcfz7qkvq3zs35xgnyc36kfxk2my60syq4yh5v9hfglqgaufqpw44ks\\",\\"sheet\\":{\\"recipient\\":\\"age1lxqx5vqlwm9f52quykqny0ljjmnggh97t2par85jmh54dcn92p7sxvgpcw\\",\\"signingKey\\":\\"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILnwI7wjQMMpqsq3STyCB7WrtU/FxPvOhQctAlZKjvQB\\"},\\"after\\":{\\"length\\":1,\\"root\\":\\"662c72f966f3b2c2b2a558a7104d3889a04eb74091f7c77ec4204e687a79a516\\"}}\\n", "keySignature": "U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgn9sZpR6uglv54IR7OHP4OIaJoBpQrmBVRlFFOc2Gg38AAAAMc2F0Y2hlbC1rZXlzAAAAAAAAAAZzaGEyNTYAAABTAAAAC3NzaC1lZDI1NTE5AAAAQDzkV5CkgwCsjJQpb5B4vDQpoU6MntNPYLtg+SWyzKLuMsdin5qIbmrlbbfgBinLDqqW3v/StkL2SyeN10Ckygs="}], "signingKey": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJ/bGaUeroJb+eCEezhz+DiGiaAaUK5gVUZRRTnNhoN/"}	\N	f	[]
\.


--
-- Data for Name: edges; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.edges (history, length, subtrees) FROM stdin;
\.


--
-- Data for Name: entities; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.entities (depot, id, list, place, content, line) FROM stdin;
1	0e9db1d0-f3f4-8170-87c2-318aec742fdd	wells	28000	{"name": "9f552a9d-1068-423a-8f3f-2ff9ce8a5142", "heads": ["d4f19999c52a035c", "7ce4129f769487f9"], "values": {"label": "Market well", "keeper": "Market committee", "geometry": "-3.412 37.351", "condition": "dry"}, "version": 3, "conflict": true}	\\x7b226e616d65223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432222c2276657273696f6e223a332c226865616473223a5b2264346631393939396335326130333563222c2237636534313239663736393438376639225d2c2276616c756573223a7b226c6162656c223a224d61726b65742077656c6c222c226b6565706572223a224d61726b657420636f6d6d6974746565222c22636f6e646974696f6e223a22647279222c2267656f6d65747279223a222d332e3431322033372e333531227d2c22636f6e666c696374223a747275657d
1	9d038d00-d35d-8454-8800-e27d48b5effa	wells	30000	{"name": "a88a9d32-bd47-46c2-b561-4fe121d2bd90", "heads": ["4e75adac63cc01e0"], "values": {"label": "School well", "keeper": "The school", "geometry": "-3.398 37.362", "condition": "broken"}, "version": 1}	\\x7b226e616d65223a2261383861396433322d626434372d343663322d623536312d346665313231643262643930222c2276657273696f6e223a312c226865616473223a5b2234653735616461633633636330316530225d2c2276616c756573223a7b226c6162656c223a225363686f6f6c2077656c6c222c226b6565706572223a22546865207363686f6f6c222c22636f6e646974696f6e223a2262726f6b656e222c2267656f6d65747279223a222d332e3339382033372e333632227d7d
1	85366531-1b25-8ec0-9589-97cf7b481ee3	wells	32000	{"name": "4933135a-0cde-46be-9620-1234dbe7c57a", "heads": ["e851c82ea0721383"], "values": {"label": "Clinic well", "keeper": "The clinic", "geometry": "-3.405 37.377", "condition": "working"}, "version": 1}	\\x7b226e616d65223a2234393333313335612d306364652d343662652d393632302d313233346462653763353761222c2276657273696f6e223a312c226865616473223a5b2265383531633832656130373231333833225d2c2276616c756573223a7b226c6162656c223a22436c696e69632077656c6c222c226b6565706572223a2254686520636c696e6963222c22636f6e646974696f6e223a22776f726b696e67222c2267656f6d65747279223a222d332e3430352033372e333737227d7d
\.


--
-- Data for Name: entity_lists; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.entity_lists (depot, name, list) FROM stdin;
1	wells	{"list": "wells", "shared": true, "properties": ["keeper", "condition", "geometry", "repair"]}
\.


--
-- Data for Name: entity_progress; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.entity_progress (depot, "position", basis) FROM stdin;
1	47	\\x18edfa35e33dbf303222f0828759724e9fc850bfa156175b51448a749dd4f8c9
\.


--
-- Data for Name: entity_records; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.entity_records (depot, hash, entity, line) FROM stdin;
1	\\xc9764aaae303f8a14c3da1badb230daa626f0e7adf1f8693561d3efc09fd385f	0e9db1d0-f3f4-8170-87c2-318aec742fdd	\\x7b2276223a312c226368616e6765223a7b226c697374223a2277656c6c73222c226e616d65223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432222c22637265617465223a747275652c2276616c756573223a7b226c6162656c223a224d61726b65742077656c6c222c226b6565706572223a224d61726b657420636f6d6d6974746565222c22636f6e646974696f6e223a22776f726b696e67222c2267656f6d65747279223a222d332e3431322033372e333531227d2c226b6579223a2239386562643439353833313239323735227d2c226279223a22636c65726b222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2273616c74223a226262363165313837626363333533363263656136366666636563363534663433227d0a
1	\\x861e39b4aaf957e9be05f79087b6eaf1bf7cb99045f56b7c3bd11228423726c6	9d038d00-d35d-8454-8800-e27d48b5effa	\\x7b2276223a312c226368616e6765223a7b226c697374223a2277656c6c73222c226e616d65223a2261383861396433322d626434372d343663322d623536312d346665313231643262643930222c22637265617465223a747275652c2276616c756573223a7b226c6162656c223a225363686f6f6c2077656c6c222c226b6565706572223a22546865207363686f6f6c222c22636f6e646974696f6e223a2262726f6b656e222c2267656f6d65747279223a222d332e3339382033372e333632227d2c226b6579223a2234653735616461633633636330316530227d2c226279223a22636c65726b222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2273616c74223a226134323763346465306266343330306265393734343339663434363739666532227d0a
1	\\x2275fa600f31b5e17fab7cfb6273a657fba0f19ac27325d1599d3a04dacf0160	85366531-1b25-8ec0-9589-97cf7b481ee3	\\x7b2276223a312c226368616e6765223a7b226c697374223a2277656c6c73222c226e616d65223a2234393333313335612d306364652d343662652d393632302d313233346462653763353761222c22637265617465223a747275652c2276616c756573223a7b226c6162656c223a22436c696e69632077656c6c222c226b6565706572223a2254686520636c696e6963222c22636f6e646974696f6e223a22776f726b696e67222c2267656f6d65747279223a222d332e3430352033372e333737227d2c226b6579223a2265383531633832656130373231333833227d2c226279223a22636c65726b222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2273616c74223a226233363139316235393331663533626637646462383739376464323533633663227d0a
\.


--
-- Data for Name: entity_sources; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.entity_sources (depot, entity, "position", ordinal, report, hash) FROM stdin;
1	0e9db1d0-f3f4-8170-87c2-318aec742fdd	14	0	\N	\\xc9764aaae303f8a14c3da1badb230daa626f0e7adf1f8693561d3efc09fd385f
1	9d038d00-d35d-8454-8800-e27d48b5effa	15	0	\N	\\x861e39b4aaf957e9be05f79087b6eaf1bf7cb99045f56b7c3bd11228423726c6
1	85366531-1b25-8ec0-9589-97cf7b481ee3	16	0	\N	\\x2275fa600f31b5e17fab7cfb6273a657fba0f19ac27325d1599d3a04dacf0160
1	0e9db1d0-f3f4-8170-87c2-318aec742fdd	26	0	01a2d51d-3025-7e97-8029-7b43bfafff5b	\\x68f7e59d9f0b3011d94c9def256c7f05655cf8ca3646e226ffe9720c069a257e
1	0e9db1d0-f3f4-8170-87c2-318aec742fdd	31	0	01a2d51d-3518-7f11-a8a6-b63ff05f1ebf	\\xc731d69df7101c969fd895016f3b7930c0861c093ce3a2f8e6f72c91473d5819
\.


--
-- Data for Name: entries; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.entries (history, "position", kind, hash, line) FROM stdin;
1	0	depot	\N	\\x7b2276223a312c226b696e64223a226465706f74222c2273616c74223a226132383334396631646435656335363537616265383239313364356564313162222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c226465706f744964223a2263386537343536312d663536322d383531372d623437382d363161626434343133393035222c227369676e696e674b6579223a227373682d65643235353139204141414143334e7a6143316c5a4449314e54453541414141494a2f6247615565726f4a622b654345657a687a2b44694769614161554b356756555a5252546e4e686f4e2f227d0a
1	1	keys	\N	\\x7b2276223a312c226b696e64223a226b657973222c2273616c74223a223666643637383930323436646236333338653737303033353038373334663336222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2274657874223a227b5c22765c223a312c5c226465706f7449645c223a5c2263386537343536312d663536322d383531372d623437382d3631616264343431333930355c222c5c226e756d6265725c223a312c5c227369676e696e674b65795c223a5c227373682d65643235353139204141414143334e7a6143316c5a4449314e54453541414141494a2f6247615565726f4a622b654345657a687a2b44694769614161554b356756555a5252546e4e686f4e2f5c222c5c22726563697069656e745c223a5c22616765313568747163667a37716b7671337a73333578676e796333366b66786b326d7936307379713479683576396866676c716761756671707734346b735c222c5c2273686565745c223a7b5c22726563697069656e745c223a5c22616765316c7871783576716c776d396635327175796b716e79306c6a6a6d6e6767683937743270617238356a6d68353464636e39327037737876677063775c222c5c227369676e696e674b65795c223a5c227373682d65643235353139204141414143334e7a6143316c5a4449314e54453541414141494c6e774937776a514d4d7071737133535479434237577274552f467850764f68516374416c5a4b6a7651425c227d2c5c2261667465725c223a7b5c226c656e6774685c223a312c5c22726f6f745c223a5c22363632633732663936366633623263326232613535386137313034643338383961303465623734303931663763373765633432303465363837613739613531365c227d7d5c6e222c226b65795369676e6174757265223a2255314e4955306c48414141414151414141444d414141414c63334e6f4c57566b4d6a55314d546b41414141676e39735a70523675676c7635344952374f4850344f49614a6f427051726d4256526c46464f633247673338414141414d633246305932686c624331725a586c7a414141414141414141415a7a614745794e545941414142544141414143334e7a6143316c5a4449314e5445354141414151447a6b5635436b677743736a4a517062354234764451706f55364d6e744e50594c74672b5357797a4b4c754d7364696e357149626d726c6262666742696e4c4471715733762f53746b4c325379654e3130436b7967733d227d0a
1	2	form	\N	\\x7b2276223a312c226b696e64223a22666f726d222c2273616c74223a226436636164613961313765333062343864656232666361323562656537636132222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c22666f726d4964223a2270756d70222c2276657273696f6e223a312c2268617368223a2261356262666465646639666132363533313938313037323731616537353034373330303366303761303936613037633331383664316639646237306334643263222c2272657469726564223a66616c73657d0a
1	3	form	\N	\\x7b2276223a312c226b696e64223a22666f726d222c2273616c74223a223861396161353230346631636163396533326465336330646363633365303162222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c22666f726d4964223a226e65772d77656c6c222c2276657273696f6e223a312c2268617368223a2235376433343765376563646634323131353230363561343230646563396263353065376465376631386662363132656364343539373634356161626530653264222c2272657469726564223a66616c73652c2278666f726d48617368223a2235353837393331356536383861353738386139373662356138646162653834366233613130353832623864366362353865646639303133356563646637626135227d0a
1	4	entity-list	\N	\\x7b2276223a312c226b696e64223a22656e746974792d6c697374222c2273616c74223a226561646334303661303138336231376332356464353133643635373138343166222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c226c697374223a2277656c6c73222c2270726f70657274696573223a5b226b6565706572222c22636f6e646974696f6e222c2267656f6d65747279225d2c22736861726564223a66616c73657d0a
1	5	form	\N	\\x7b2276223a312c226b696e64223a22666f726d222c2273616c74223a226162343534326165343136633661313034363064323133376462613337643863222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c22666f726d4964223a2277656c6c2d7669736974222c2276657273696f6e223a312c2268617368223a2264663264326335323938313662343463323336643237376535383261653233386634393831613662353137393966663632656434613539633562623465306637222c2272657469726564223a66616c73652c2278666f726d48617368223a2238636531653162333661373663393435363234346265626566386439656665663636613939626535333461303062333530393039383830643161316164623936227d0a
1	6	entity-list	\N	\\x7b2276223a312c226b696e64223a22656e746974792d6c697374222c2273616c74223a223433386239316166363735323739626136393961656461666232363961626136222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c226c697374223a2277656c6c73222c2270726f70657274696573223a5b226b6565706572222c22636f6e646974696f6e222c2267656f6d65747279222c22726570616972225d2c22736861726564223a66616c73657d0a
1	7	form	\N	\\x7b2276223a312c226b696e64223a22666f726d222c2273616c74223a223836363439356361643737323733653634623438353936366138373564343163222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c22666f726d4964223a2274616e6b222c2276657273696f6e223a312c2268617368223a2239333966383038366661336630646363386261366562393532633435636138633831663436643032343534313830643632616266636132366437613730346135222c2272657469726564223a66616c73652c2278666f726d48617368223a2236653539333039656330646435353065623031333736643437343466376333303566326332333564393065613737303532616537356366356665333739346666227d0a
1	8	account	\N	\\x7b2276223a312c226b696e64223a226163636f756e74222c2273616c74223a223736386466353638326238373432616430303939393439386663336465373065222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c226163636f756e74223a226e6f727468222c22726f6c65223a22696e73706563746f72222c227265766f6b6564223a66616c73657d0a
1	9	assignment	\\xfc1e4e1e3132064fa269d9aba9e87145f20f3dccaaf82f7d92225ac5a4299f04	\\x7b2276223a312c226b696e64223a2261737369676e6d656e74222c2273616c74223a223139373662323962633966353733306266633737356435326362383462636564222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2268617368223a2266633165346531653331333230363466613236396439616261396538373134356632306633646363616166383266376439323232356163356134323939663034222c2263616e63656c6c6564223a66616c73657d0a
1	10	assignment	\\x928176b8bec591283708b9c53581fca751113d484285c4c5dca3abcb551dd0af	\\x7b2276223a312c226b696e64223a2261737369676e6d656e74222c2273616c74223a226638396533626463306262353630326534623532343663353165353939653137222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2268617368223a2239323831373662386265633539313238333730386239633533353831666361373531313133643438343238356334633564636133616263623535316464306166222c2263616e63656c6c6564223a66616c73657d0a
1	11	assignment	\\x840a379b6b7c31091d92ed7e267f6046f834be52e02d43ac14d376c6403a515f	\\x7b2276223a312c226b696e64223a2261737369676e6d656e74222c2273616c74223a223730666232343161323663626266323439653663306361343961363661303861222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2268617368223a2238343061333739623662376333313039316439326564376532363766363034366638333462653532653032643433616331346433373663363430336135313566222c2263616e63656c6c6564223a66616c73657d0a
1	12	account	\N	\\x7b2276223a312c226b696e64223a226163636f756e74222c2273616c74223a226464633762643636303933643134393966353966633331626439343662343337222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c226163636f756e74223a22736f757468222c22726f6c65223a22696e73706563746f72222c227265766f6b6564223a66616c73657d0a
1	13	assignment	\\x105ec8e669179389623ea7a3742e3438d9d213a369d7bfa30e3bde8d6bf8e7d1	\\x7b2276223a312c226b696e64223a2261737369676e6d656e74222c2273616c74223a223030313462313631373231623561363433353639303832633964356663626439222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2268617368223a2231303565633865363639313739333839363233656137613337343265333433386439643231336133363964376266613330653362646538643662663865376431222c2263616e63656c6c6564223a66616c73657d0a
1	14	entity	\N	\\x7b2276223a312c226b696e64223a22656e74697479222c2273616c74223a223561363861323666656333323936653064333332656539653665663031336130222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2268617368223a2263393736346161616533303366386131346333646131626164623233306461613632366630653761646631663836393335363164336566633039666433383566227d0a
1	15	entity	\N	\\x7b2276223a312c226b696e64223a22656e74697479222c2273616c74223a223735363965353134313465326435306235623238346432376539646334353531222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2268617368223a2238363165333962346161663935376539626530356637393038376236656166316266376362393930343566353662376333626431313232383432333732366336227d0a
1	16	entity	\N	\\x7b2276223a312c226b696e64223a22656e74697479222c2273616c74223a223539393336346638653162343438323561643330396339396539366461326564222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c2268617368223a2232323735666136303066333162356531376661623763666236323733613635376662613066313961633237333235643135393964336130346461636630313630227d0a
1	17	entity-list	\N	\\x7b2276223a312c226b696e64223a22656e746974792d6c697374222c2273616c74223a223861643037633566353935386531386535323638376133373438393537363939222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c226c697374223a2277656c6c73222c2270726f70657274696573223a5b226b6565706572222c22636f6e646974696f6e222c2267656f6d65747279222c22726570616972225d2c22736861726564223a747275657d0a
1	18	invite	\N	\\x7b2276223a312c226b696e64223a22696e76697465222c2273616c74223a226138303461353637363639353465346532313163336238656437316530376239222c2274696d65223a22323032372d30312d30325430363a33363a32365a222c226163636f756e74223a226e6f727468222c22746f6b656e48617368223a2233646562656261353835363962326463653163656530643832323030623564626236623661313431623339643836313639303836333536626334663434333733227d0a
1	19	invite	\N	\\x7b2276223a312c226b696e64223a22696e76697465222c2273616c74223a223232613666373737366635316561306537386562643535313761666430353836222c2274696d65223a22323032372d30312d30325430363a33363a32375a222c226163636f756e74223a22736f757468222c22746f6b656e48617368223a2234383666646535663266356536613266366363333535333832623139346263333766653266363534653730323936633731373831343932643031393664373130227d0a
1	20	enrolment	\N	\\x7b2276223a312c226b696e64223a22656e726f6c6d656e74222c2273616c74223a226338633162303238363433363830646264366530623361346530376564333266222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c226163636f756e74223a226e6f727468222c227369676e696e674b6579223a227373682d65643235353139204141414143334e7a6143316c5a4449314e5445354141414149416675674a6e464d6c56574b417657536f716c4967425844553677357836676a2b784736592b4c50736251227d0a
1	21	bundle	\N	\\x7b2276223a312c226b696e64223a2262756e646c65222c2273616c74223a223635323632656162363263613736383364336233353639613534343731363234222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c2262756e646c654964223a2236363731666162666137333666396662633562646665613636633433303838346436333238323434626630376461353830646132393832353839616537636338222c226578706f72744e756d626572223a317d0a
1	22	photo	\N	\\x7b2276223a312c226b696e64223a2270686f746f222c2273616c74223a223237633239636238323436383536373862623765306339396232633665363330222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226163636f756e74223a226e6f727468222c22736861323536223a2234343434623231363463306230333762353038616330356438613835363736343762353836626331303633643535616135343037646663663534326266666338222c2268656c64223a747275657d0a
1	23	verdict	\N	\\x7b2276223a312c226b696e64223a2276657264696374222c2273616c74223a223632633636386335323130656366623238343762383966386639306633643631222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226f7065726174696f6e4964223a2230316132643531642d326234332d373839332d383631622d353734353036306561383530222c226f7065726174696f6e48617368223a2233333565303833616361373831373030663565323939313834613566363232383238343561313165663938666164306161333664646164303363313630386338222c227265706f72744964223a2230316132643531642d326234302d373738642d396462322d663533386636346630333639222c22737461747573223a224143434550544544222c227265766973696f6e223a317d0a
1	24	verdict	\N	\\x7b2276223a312c226b696e64223a2276657264696374222c2273616c74223a226332323139613134346338326134613636316234323631333031313562356563222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226f7065726174696f6e4964223a2230316132643531642d326364662d376463312d613535302d396166373031353738623066222c226f7065726174696f6e48617368223a2238636239663562336232386335373230633738616662656430373736333437303533383265386132393538343634306165656363373132626435383436383632222c227265706f72744964223a2230316132643531642d326364652d373765322d613635322d363266346534653439336365222c22737461747573223a224143434550544544222c227265766973696f6e223a317d0a
1	25	verdict	\N	\\x7b2276223a312c226b696e64223a2276657264696374222c2273616c74223a223163653832626663643362333666373734626265373865663732343332666663222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226f7065726174696f6e4964223a2230316132643531642d326537392d373736612d383764372d383637303331336437356132222c226f7065726174696f6e48617368223a2237326635333765623133666163303763363363393330386363643639336463656363386363363936383631613135663164363630653532653230633932353563222c227265706f72744964223a2230316132643531642d326537382d376563332d396338392d333232616335633465383962222c22737461747573223a224143434550544544222c227265766973696f6e223a317d0a
1	26	verdict	\N	\\x7b2276223a312c226b696e64223a2276657264696374222c2273616c74223a223638393632663465633932366332333166396233653066653833356461303664222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226f7065726174696f6e4964223a2230316132643531642d333032372d376239362d623931662d336238316263633162366332222c226f7065726174696f6e48617368223a2236386637653539643966306233303131643934633964656632353663376630353635356366386361333634366532323666666539373230633036396132353765222c227265706f72744964223a2230316132643531642d333032352d376539372d383032392d376234336266616666663562222c22737461747573223a224143434550544544222c227265766973696f6e223a317d0a
1	27	receipt	\N	\\x7b2276223a312c226b696e64223a2272656365697074222c2273616c74223a223631306336376463366264613562363166623531376439373938666136336333222c2274696d65223a22323032372d30312d30325430363a33363a33305a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c227374617274223a31397d0a
1	28	bundle	\N	\\x7b2276223a312c226b696e64223a2262756e646c65222c2273616c74223a223361333630343962383335316534386164326436623538373936656233356464222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c2262756e646c654964223a2265643130373739323561383963303835646664643961333662343535616466316530346638353230643133343939323163383139613462326434303331353930222c226578706f72744e756d626572223a327d0a
1	29	enrolment	\N	\\x7b2276223a312c226b696e64223a22656e726f6c6d656e74222c2273616c74223a223266623237396665636665356537633562313631393166356133626666643765222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c226163636f756e74223a22736f757468222c227369676e696e674b6579223a227373682d65643235353139204141414143334e7a6143316c5a4449314e544535414141414948354b43415571524841625361637a64535544317a412f6979656856637971543457385a306a494a647138227d0a
1	30	bundle	\N	\\x7b2276223a312c226b696e64223a2262756e646c65222c2273616c74223a226564353066346665626232336139313436616431613436313165633935633435222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c2262756e646c654964223a2235376235623030653631616262653139356463373931363837353335643965623166646437376233363462373465623638313838336464323766633362393263222c226578706f72744e756d626572223a317d0a
1	31	verdict	\N	\\x7b2276223a312c226b696e64223a2276657264696374222c2273616c74223a223039306131623363313930383730663338613162653761623065633733363936222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c226f7065726174696f6e4964223a2230316132643531642d333531612d373834382d626561352d623064613063393732363637222c226f7065726174696f6e48617368223a2263373331643639646637313031633936396664383935303136663362373933306330383631633039336365336132663865366637326339313437336435383139222c227265706f72744964223a2230316132643531642d333531382d376631312d613861362d623633666630356631656266222c22737461747573223a224143434550544544222c227265766973696f6e223a317d0a
1	32	receipt	\N	\\x7b2276223a312c226b696e64223a2272656365697074222c2273616c74223a226433633337316236623636616139663538346130366266666537373261646533222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c227374617274223a32387d0a
1	33	receipt	\N	\\x7b2276223a312c226b696e64223a2272656365697074222c2273616c74223a223965653166643835663530323236383762366466333032623033346662636261222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c227374617274223a32307d0a
1	34	form	\N	\\x7b2276223a312c226b696e64223a22666f726d222c2273616c74223a223464323461643433643531646461333438633338333930333431396434356237222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c22666f726d4964223a2274616e6b222c2276657273696f6e223a322c2268617368223a2239313530363462323834343630336163346631363063323162623363626232633566343636396366376539373437626131336631336538626266623136373336222c2272657469726564223a66616c73652c2278666f726d48617368223a2261613063613164613166333762356565313837346164326466623763306666323832353964326334666461666162653634663331633266663061326634653233227d0a
1	35	renames	\N	\\x7b2276223a312c226b696e64223a2272656e616d6573222c2273616c74223a223035343765373337366436363432643435356233343933393763656334333037222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c22666f726d4964223a2274616e6b222c2272656e616d6573223a5b7b2272657065617473223a5b5d2c2266726f6d223a5b226c6576656c225d2c22746f223a5b2266756c6c6e657373225d7d5d7d0a
1	36	erasure	\N	\\x7b2276223a312c226b696e64223a2265726173757265222c2273616c74223a226166336631646135393533313564376336623535666632666433336238323832222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c227265706f72744964223a2230316132643531642d326364652d373765322d613635322d363266346534653439336365222c226e6f7469636548617368223a2261336537303039316431623835353632643036376438643130623231386232376364646535373762343866613866616237333135653530303938386464313737222c2270726576696f7573223a32347d0a
1	37	erasure	\N	\\x7b2276223a312c226b696e64223a2265726173757265222c2273616c74223a223637663464613338313738633039386164363033653935386261306431336361222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c227265706f72744964223a2231653962363930322d643661622d383537312d386237362d663638643337356663643763222c226e6f7469636548617368223a2235376464363961323236346261333236613436653834323665336437393864393832633565363864626335396365383833313838393466613037306231633065227d0a
1	38	row-erasure	\N	\\x7b2276223a312c226b696e64223a22726f772d65726173757265222c2273616c74223a226632643837383239656361366532343735343238346135613665303965626563222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c2276657273696f6e73223a5b2239323831373662386265633539313238333730386239633533353831666361373531313133643438343238356334633564636133616263623535316464306166225d7d0a
1	39	bundle	\N	\\x7b2276223a312c226b696e64223a2262756e646c65222c2273616c74223a223462343866353133653233353434376162356439346664386230663364613064222c2274696d65223a22323032372d30312d30325430363a33363a33325a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c2262756e646c654964223a2231336135663132363831366535666365613135613564623563623465393432643664316337356265366437653238663032333766653165333731343630366665222c226578706f72744e756d626572223a337d0a
1	40	bundle	\N	\\x7b2276223a312c226b696e64223a2262756e646c65222c2273616c74223a223164363663633739643938633236393232313338613061303065393638313130222c2274696d65223a22323032372d30312d30325430363a33363a33325a222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c2262756e646c654964223a2230313531386633393231323932396262326462326130656535383463326638313966313163623466393861666537373764306239366434346238313931333063222c226578706f72744e756d626572223a327d0a
1	41	receipt	\N	\\x7b2276223a312c226b696e64223a2272656365697074222c2273616c74223a223536653161323630356166363832643661303165313361386338383063643362222c2274696d65223a22323032372d30312d30325430363a33363a33325a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c227374617274223a33337d0a
1	42	receipt	\N	\\x7b2276223a312c226b696e64223a2272656365697074222c2273616c74223a226461643533363337376338666235313066336137343030356537363533323839222c2274696d65223a22323032372d30312d30325430363a33363a33325a222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c227374617274223a33347d0a
1	43	bundle	\N	\\x7b2276223a312c226b696e64223a2262756e646c65222c2273616c74223a223061356335356463376562383163316462663839333262363064663331616435222c2274696d65223a22323032372d30312d30325430363a33363a33335a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c2262756e646c654964223a2235663765613964633965306362386536336638623830383033373534613834646566393466623264303734646162653938353835633435363633666362356436222c226578706f72744e756d626572223a347d0a
1	44	bundle	\N	\\x7b2276223a312c226b696e64223a2262756e646c65222c2273616c74223a226261616166393934323864376230396237336335656537623961316437386662222c2274696d65223a22323032372d30312d30325430363a33363a33335a222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c2262756e646c654964223a2230313531386633393231323932396262326462326130656535383463326638313966313163623466393861666537373764306239366434346238313931333063222c226578706f72744e756d626572223a327d0a
1	45	receipt	\N	\\x7b2276223a312c226b696e64223a2272656365697074222c2273616c74223a223661666465663861633666356564323138333335353330626462396264626261222c2274696d65223a22323032372d30312d30325430363a33363a33335a222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c227374617274223a34327d0a
1	46	receipt	\N	\\x7b2276223a312c226b696e64223a2272656365697074222c2273616c74223a226334326435303762633663363737643062343334633134636232373166313163222c2274696d65223a22323032372d30312d30325430363a33363a33335a222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c227374617274223a33347d0a
\.


--
-- Data for Name: erased_versions; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.erased_versions (depot, hash) FROM stdin;
1	\\x928176b8bec591283708b9c53581fca751113d484285c4c5dca3abcb551dd0af
\.


--
-- Data for Name: erasures; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.erasures (depot, report, history, notice, form, step) FROM stdin;
1	01a2d51d-2cde-77e2-a652-62f4e4e493ce	1	\\xa3e70091d1b85562d067d8d10b218b27cdde577b48fa8fab7315e500988dd177	\N	1798871793256
1	1e9b6902-d6ab-8571-8b76-f68d375fcd7c	1	\\x57dd69a2264ba326a46e8426e3d798d982c5e68dbc59ce88318894fa070b1c0e		1798871793256
\.


--
-- Data for Name: files; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.files (history, hash, "position", state) FROM stdin;
1	\\x55879315e688a5788a976b5a8dabe846b3a10582b8d6cb58edf90135ecdf7ba5	3	held
1	\\x8ce1e1b36a76c9456244bebef8d9efef66a99be534a00b350909880d1a1adb96	5	held
1	\\x6e59309ec0dd550eb01376d4744f7c305f2c235d90ea77052ae75cf5fe3794ff	7	held
1	\\x4444b2164c0b037b508ac05d8a8567647b586bc1063d55aa5407dfcf542bffc8	22	held
1	\\xaa0ca1da1f37b5ee1874ad2dfb7c0ff28259d2c4fdafabe64f31c2ff0a2f4e23	34	held
\.


--
-- Data for Name: forms; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.forms (depot, hash, line) FROM stdin;
1	\\xa5bbfdedf9fa2653198107271ae750473003f07a096a07c3186d1f9db70c4d2c	\\x7b226964223a2270756d70222c2276657273696f6e223a312c2268617368223a2261356262666465646639666132363533313938313037323731616537353034373330303366303761303936613037633331383664316639646237306334643263222c2272657469726564223a66616c73652c2274657874223a227b5c6e20205c2269645c223a205c2270756d705c222c5c6e20205c2276657273696f6e5c223a20312c5c6e20205c227469746c655c223a205c2257617465722070756d7020636865636b5c222c5c6e20205c22736368656d615c223a207b5c6e202020205c22747970655c223a205c226f626a6563745c222c5c6e202020205c2272657175697265645c223a205b5c2273657269616c5c222c205c22636f6e646974696f6e5c225d2c5c6e202020205c226164646974696f6e616c50726f706572746965735c223a2066616c73652c5c6e202020205c2270726f706572746965735c223a207b5c6e2020202020205c2273657269616c5c223a207b5c227469746c655c223a205c2253657269616c206e756d6265725c222c205c22747970655c223a205c22737472696e675c222c205c227061747465726e5c223a205c225e5b302d39412d5a2d5d7b332c32307d245c227d2c5c6e2020202020205c22636f6e646974696f6e5c223a207b5c227469746c655c223a205c22436f6e646974696f6e5c222c205c22656e756d5c223a205b5c22676f6f645c222c205c22776f726e5c222c205c226661696c65645c225d7d2c5c6e2020202020205c22666c6f775c223a207b5c227469746c655c223a205c22466c6f7720284c2f6d696e295c222c205c22747970655c223a205c226e756d6265725c222c205c226d696e696d756d5c223a20302c205c226d6178696d756d5c223a203230307d2c5c6e2020202020205c226c617374536572766963655c223a207b5c227469746c655c223a205c224c6173742073657276696365645c222c205c22747970655c223a205c22737472696e675c222c205c22666f726d61745c223a205c22646174655c227d2c5c6e2020202020205c226e6f7465735c223a207b5c227469746c655c223a205c224e6f7465735c222c205c22747970655c223a205c22737472696e675c222c205c226d61784c656e6774685c223a20323030307d2c5c6e2020202020205c22706f736974696f6e5c223a207b5c6e20202020202020205c227469746c655c223a205c22506f736974696f6e5c222c5c6e20202020202020205c22747970655c223a205c226f626a6563745c222c5c6e20202020202020205c2272657175697265645c223a205b5c226c61745c222c205c226c6f6e5c225d2c5c6e20202020202020205c2270726f706572746965735c223a207b5c6e202020202020202020205c226c61745c223a207b5c227469746c655c223a205c224c617469747564655c222c205c22747970655c223a205c226e756d6265725c222c205c226d696e696d756d5c223a202d39302c205c226d6178696d756d5c223a2039307d2c5c6e202020202020202020205c226c6f6e5c223a207b5c227469746c655c223a205c224c6f6e6769747564655c222c205c22747970655c223a205c226e756d6265725c222c205c226d696e696d756d5c223a202d3138302c205c226d6178696d756d5c223a203138307d5c6e20202020202020207d5c6e2020202020207d5c6e202020207d5c6e20207d2c5c6e20205c2273746570735c223a205b5c6e202020207b5c227469746c655c223a205c2250756d705c222c205c226669656c64735c223a205b5c2273657269616c5c222c205c22636f6e646974696f6e5c222c205c22666c6f775c222c205c226c617374536572766963655c225d7d2c5c6e202020207b5c227469746c655c223a205c22506c6163655c222c205c226669656c64735c223a205b5c22706f736974696f6e5c222c205c226e6f7465735c225d7d5c6e20205d2c5c6e20205c2273686f7749665c223a207b5c22666c6f775c223a207b5c2270726f706572746965735c223a207b5c22636f6e646974696f6e5c223a207b5c22656e756d5c223a205b5c22676f6f645c222c205c22776f726e5c225d7d7d7d7d2c5c6e20205c2270726566696c6c5c223a207b5c2273657269616c5c223a205c2273657269616c206e756d6265725c227d2c5c6e20205c226c6162656c735c223a207b5c2273775c223a207b5c22636f6e646974696f6e5c223a205c2248616c695c222c205c22636f6e646974696f6e2e676f6f645c223a205c224e7a7572695c222c205c226e6f7465735c223a205c224d61656c657a6f5c227d7d2c5c6e20205c226c6f636174696f6e5c223a205c22706f736974696f6e5c222c5c6e20205c2270686f746f735c223a207b5c22736c6f74735c223a207b5c2270756d705c223a205c225468652077686f6c652070756d705c222c205c22706c6174655c223a205c224e616d6520706c6174655c227d7d5c6e7d5c6e227d0a
1	\\x57d347e7ecdf421152065a420dec9bc50e7de7f18fb612ecd4597645aabe0e2d	\\x7b226964223a226e65772d77656c6c222c2276657273696f6e223a312c2268617368223a2235376433343765376563646634323131353230363561343230646563396263353065376465376631386662363132656364343539373634356161626530653264222c2272657469726564223a66616c73652c2274657874223a227b5c2269645c223a5c226e65772d77656c6c5c222c5c2276657273696f6e5c223a312c5c227469746c655c223a5c224e65772077656c6c5c222c5c22736368656d615c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c22706c6163655c223a7b5c227469746c655c223a5c2257686174206973207468652077656c6c2063616c6c65643f5c222c5c22747970655c223a5c22737472696e675c227d2c5c226b65657065725c223a7b5c227469746c655c223a5c2257686f206c6f6f6b732061667465722069743f5c222c5c22747970655c223a5c22737472696e675c227d2c5c22636f6e646974696f6e5c223a7b5c227469746c655c223a5c22436f6e646974696f6e5c222c5c22747970655c223a5c22737472696e675c222c5c22616e794f665c223a5b747275652c7b5c22636f6e73745c223a5c22776f726b696e675c222c5c227469746c655c223a5c22576f726b696e675c227d2c7b5c22636f6e73745c223a5c2262726f6b656e5c222c5c227469746c655c223a5c2242726f6b656e5c227d2c7b5c22636f6e73745c223a5c226472795c222c5c227469746c655c223a5c224472795c227d5d7d2c5c22706f736974696f6e5c223a7b5c227469746c655c223a5c22506f736974696f6e5c222c5c22747970655c223a5c226f626a6563745c222c5c2272657175697265645c223a5b5c226c61745c222c5c226c6f6e5c225d2c5c2270726f706572746965735c223a7b5c226c61745c223a7b5c227469746c655c223a5c224c617469747564655c222c5c22747970655c223a5c226e756d6265725c227d2c5c226c6f6e5c223a7b5c227469746c655c223a5c224c6f6e6769747564655c222c5c22747970655c223a5c226e756d6265725c227d2c5c22616c7469747564655c223a7b5c227469746c655c223a5c22416c74697475646520286d295c222c5c22747970655c223a5c226e756d6265725c227d2c5c2261636375726163795c223a7b5c227469746c655c223a5c22416363757261637920286d295c222c5c22747970655c223a5c226e756d6265725c227d7d7d2c5c226d6574615c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c22696e7374616e63654e616d655c223a7b5c22726561644f6e6c795c223a747275657d2c5c22656e746974795c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c224069645c223a7b5c22726561644f6e6c795c223a747275657d2c5c226c6162656c5c223a7b5c22726561644f6e6c795c223a747275657d7d7d7d7d7d7d2c5c226c6f636174696f6e5c223a5c22706f736974696f6e5c222c5c2270686f746f735c223a7b5c226d617842797465735c223a3235303030303030307d2c5c2278666f726d5c223a7b5c2276657273696f6e5c223a5c22315c222c5c2266696c655c223a7b5c226e616d655c223a5c22666f726d2e786d6c5c222c5c227368613235365c223a5c22353538373933313565363838613537383861393736623561386461626538343662336131303538326238643663623538656466393031333565636466376261355c222c5c2273697a655c223a313937357d2c5c226d656469615c223a5b5d2c5c226d697373696e675c223a5b5d2c5c22776f726b626f6f6b5c223a6e756c6c2c5c226e6f74466f7250686f6e65735c223a5b5d7d7d5c6e227d0a
1	\\xdf2d2c529816b44c236d277e582ae238f4981a6b51799ff62ed4a59c5bb4e0f7	\\x7b226964223a2277656c6c2d7669736974222c2276657273696f6e223a312c2268617368223a2264663264326335323938313662343463323336643237376535383261653233386634393831613662353137393966663632656434613539633562623465306637222c2272657469726564223a66616c73652c2274657874223a227b5c2269645c223a5c2277656c6c2d76697369745c222c5c2276657273696f6e5c223a312c5c227469746c655c223a5c22566973697420746f20612077656c6c5c222c5c22736368656d615c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c2277656c6c5c223a7b5c227469746c655c223a5c2257686963682077656c6c3f5c222c5c22747970655c223a5c22737472696e675c227d2c5c226265666f72655c223a7b5c22726561644f6e6c795c223a747275657d2c5c22636f6e646974696f6e5c223a7b5c227469746c655c223a5c22436f6e646974696f6e20746f6461795c222c5c22747970655c223a5c22737472696e675c222c5c22616e794f665c223a5b747275652c7b5c22636f6e73745c223a5c22776f726b696e675c222c5c227469746c655c223a5c22576f726b696e675c227d2c7b5c22636f6e73745c223a5c2262726f6b656e5c222c5c227469746c655c223a5c2242726f6b656e5c227d2c7b5c22636f6e73745c223a5c226472795c222c5c227469746c655c223a5c224472795c227d5d7d2c5c227265706169725c223a7b5c227469746c655c223a5c2257686174206d7573742062652072657061697265643f5c222c5c22747970655c223a5c22737472696e675c227d2c5c226d6574615c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c22656e746974795c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c224069645c223a7b5c22726561644f6e6c795c223a747275657d7d7d7d7d7d7d2c5c2270686f746f735c223a7b5c226d617842797465735c223a3235303030303030307d2c5c2278666f726d5c223a7b5c2276657273696f6e5c223a5c22315c222c5c2266696c655c223a7b5c226e616d655c223a5c22666f726d2e786d6c5c222c5c227368613235365c223a5c22386365316531623336613736633934353632343462656265663864396566656636366139396265353334613030623335303930393838306431613161646239365c222c5c2273697a655c223a323436307d2c5c226d656469615c223a5b5d2c5c226d697373696e675c223a5b5c2277656c6c732e6373765c225d2c5c22776f726b626f6f6b5c223a6e756c6c2c5c226e6f74466f7250686f6e65735c223a5b5d7d7d5c6e227d0a
1	\\x939f8086fa3f0dcc8ba6eb952c45ca8c81f46d02454180d62abfca26d7a704a5	\\x7b226964223a2274616e6b222c2276657273696f6e223a312c2268617368223a2239333966383038366661336630646363386261366562393532633435636138633831663436643032343534313830643632616266636132366437613730346135222c2272657469726564223a66616c73652c2274657874223a227b5c2269645c223a5c2274616e6b5c222c5c2276657273696f6e5c223a312c5c227469746c655c223a5c2254616e6b20636865636b5c222c5c22736368656d615c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c2261737369676e6d656e745c223a7b5c227469746c655c223a5c2257686963682074616e6b3f5c222c5c22747970655c223a5c22737472696e675c227d2c5c226c6576656c5c223a7b5c227469746c655c223a5c22486f772066756c6c2069732069742c20696e2070657263656e743f5c222c5c22747970655c223a5c22696e74656765725c227d2c5c22706963747572655c223a7b5c227469746c655c223a5c224120706963747572655c222c5c22747970655c223a5c22737472696e675c227d7d7d2c5c2270686f746f735c223a7b5c226d617842797465735c223a3235303030303030302c5c22736c6f74735c223a7b5c22706963747572655c223a5c224120706963747572655c227d7d2c5c2278666f726d5c223a7b5c2276657273696f6e5c223a5c22315c222c5c2266696c655c223a7b5c226e616d655c223a5c22666f726d2e786d6c5c222c5c227368613235365c223a5c22366535393330396563306464353530656230313337366434373434663763333035663263323335643930656137373035326165373563663566653337393466665c222c5c2273697a655c223a313237387d2c5c226d656469615c223a5b5d2c5c226d697373696e675c223a5b5c2261737369676e6d656e74732e6373765c225d2c5c22776f726b626f6f6b5c223a6e756c6c2c5c226e6f74466f7250686f6e65735c223a5b5d7d7d5c6e227d0a
1	\\x915064b2844603ac4f160c21bb3cbb2c5f4669cf7e9747ba13f13e8bbfb16736	\\x7b226964223a2274616e6b222c2276657273696f6e223a322c2268617368223a2239313530363462323834343630336163346631363063323162623363626232633566343636396366376539373437626131336631336538626266623136373336222c2272657469726564223a66616c73652c2274657874223a227b5c2269645c223a5c2274616e6b5c222c5c2276657273696f6e5c223a322c5c227469746c655c223a5c2254616e6b20636865636b5c222c5c22736368656d615c223a7b5c22747970655c223a5c226f626a6563745c222c5c2270726f706572746965735c223a7b5c2261737369676e6d656e745c223a7b5c227469746c655c223a5c2257686963682074616e6b3f5c222c5c22747970655c223a5c22737472696e675c227d2c5c2266756c6c6e6573735c223a7b5c227469746c655c223a5c22486f772066756c6c2069732069742c20696e2070657263656e743f5c222c5c22747970655c223a5c22696e74656765725c227d2c5c22706963747572655c223a7b5c227469746c655c223a5c224120706963747572655c222c5c22747970655c223a5c22737472696e675c227d7d7d2c5c2270686f746f735c223a7b5c226d617842797465735c223a3235303030303030302c5c22736c6f74735c223a7b5c22706963747572655c223a5c224120706963747572655c227d7d2c5c2278666f726d5c223a7b5c2276657273696f6e5c223a5c22325c222c5c2266696c655c223a7b5c226e616d655c223a5c22666f726d2e786d6c5c222c5c227368613235365c223a5c22616130636131646131663337623565653138373461643264666237633066663238323539643263346664616661626536346633316332666630613266346532335c222c5c2273697a655c223a313238377d2c5c226d656469615c223a5b5d2c5c226d697373696e675c223a5b5c2261737369676e6d656e74732e6373765c225d2c5c22776f726b626f6f6b5c223a6e756c6c2c5c226e6f74466f7250686f6e65735c223a5b5d7d7d5c6e227d0a
\.


--
-- Data for Name: histories; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.histories (number, depot, state, forked_at, length, signed, step, reports, acceptances, allows_refill, dismissed, read_step, read_forms) FROM stdin;
1	1	current	0	47	{"text": "c8e74561-f562-8517-b478-61abd4413905\\n47\\nfxNyPK0Vdb6qOhOs/ouRq309p1jikJLCfetfd5q1AFo=\\n", "signature": "U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgn9sZpR6uglv54IR7OHP4OIaJoBpQrmBVRlFFOc2Gg38AAAASc2F0Y2hlbC1jaGVja3BvaW50AAAAAAAAAAZzaGEyNTYAAABTAAAAC3NzaC1lZDI1NTE5AAAAQBHNZv6xkue5vbEytZuBewoZfglhei9R49FhcEPG3HibPiezZOn2J7nQ5qMR1FC8X9VoC1PlrAT0lao7fGIpqAA="}	1798871793256	4	[]	f	f	1798871793256	\\x3ae1014538ee55b0abeec557e2d9639a2837070d79895ec751668448d596d4d0
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.migrations (number, "time") FROM stdin;
1	2027-01-02 06:36:32.714118+00
2	2027-01-02 06:36:32.714118+00
3	2027-01-02 06:36:32.714118+00
4	2027-01-02 06:36:32.714118+00
5	2027-01-02 06:36:32.714118+00
6	2027-01-02 06:36:32.714118+00
7	2027-01-02 06:36:32.714118+00
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.notes (depot, report, hash, kind, content, signature, line) FROM stdin;
1	01a2d51d-2cde-77e2-a652-62f4e4e493ce	\\xa3e70091d1b85562d067d8d10b218b27cdde577b48fa8fab7315e500988dd177	erasure	{"v": 1, "by": "clerk", "salt": "56f0d4f2337e1287f34da9402a8a67b4", "time": "2027-01-02T06:36:31Z", "photos": [], "reason": "On request", "account": "north", "depotId": "c8e74561-f562-8517-b478-61abd4413905", "reportId": "01a2d51d-2cde-77e2-a652-62f4e4e493ce", "instances": []}	\\x53534853494700000001000000330000000b7373682d65643235353139000000209fdb19a51eae825bf9e0847b3873f8388689a01a50ae605546514539cd86837f0000000f7361746368656c2d657261737572650000000000000006736861323536000000530000000b7373682d6564323535313900000040770eb505b77858beb5b68d7bb8831bae8f91d1dd099d0d3d21f817c49d63941725c4774429ddf56b4caa05e61d449d313cc847de642e578ef6c85ba65da6ba02	\\x7b2276223a312c226465706f744964223a2263386537343536312d663536322d383531372d623437382d363161626434343133393035222c227265706f72744964223a2230316132643531642d326364652d373765322d613635322d363266346534653439336365222c226163636f756e74223a226e6f727468222c226279223a22636c65726b222c22726561736f6e223a224f6e2072657175657374222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c2270686f746f73223a5b5d2c22696e7374616e636573223a5b5d2c2273616c74223a223536663064346632333337653132383766333464613934303261386136376234227d0a
1	1e9b6902-d6ab-8571-8b76-f68d375fcd7c	\\x57dd69a2264ba326a46e8426e3d798d982c5e68dbc59ce88318894fa070b1c0e	erasure	{"v": 1, "by": "clerk", "salt": "2cfc705d71e179f2ea6cf174bf756a71", "time": "2027-01-02T06:36:31Z", "photos": [], "reason": "On request", "account": "north", "depotId": "c8e74561-f562-8517-b478-61abd4413905", "reportId": "1e9b6902-d6ab-8571-8b76-f68d375fcd7c", "instances": [], "assignmentId": "P-002"}	\\x53534853494700000001000000330000000b7373682d65643235353139000000209fdb19a51eae825bf9e0847b3873f8388689a01a50ae605546514539cd86837f0000000f7361746368656c2d657261737572650000000000000006736861323536000000530000000b7373682d65643235353139000000402114bb926c4a312a9935d2a305503ed437f0806d348c11adc5b0af479c8135dfd9eb4ad7b4747b6977c73dc1b774a3879e0733c3c0418780070a9f8282e34e01	\\x7b2276223a312c226465706f744964223a2263386537343536312d663536322d383531372d623437382d363161626434343133393035222c227265706f72744964223a2231653962363930322d643661622d383537312d386237362d663638643337356663643763222c226163636f756e74223a226e6f727468222c226279223a22636c65726b222c22726561736f6e223a224f6e2072657175657374222c2274696d65223a22323032372d30312d30325430363a33363a33315a222c2270686f746f73223a5b5d2c22696e7374616e636573223a5b5d2c2261737369676e6d656e744964223a22502d303032222c2273616c74223a223263666337303564373165313739663265613663663137346266373536613731227d0a
\.


--
-- Data for Name: operations; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.operations (depot, report, hash, account, author, device_time, assignment, form, form_version, answers, latitude, longitude, photos, signature, line) FROM stdin;
1	01a2d51d-2b40-778d-9db2-f538f64f0369	\\x335e083aca781700f5e299184a5f62282845a11ef98fad0aa36ddad03c1608c8	north	north	2027-01-02 06:36:28+00	P-001	pump	1	{"flow": 12.5, "serial": "007-A", "condition": "worn"}	\N	\N	[{"name": "pump.jpg", "size": 3554, "sha256": "4444b2164c0b037b508ac05d8a8567647b586bc1063d55aa5407dfcf542bffc8", "mediaType": "image/jpeg"}]	\\x53534853494700000001000000330000000b7373682d656432353531390000002007ee8099c5325556280bd64a8aa52200570d4eb0e71ea08fec46e98f8b3ec6d0000000117361746368656c2d6f7065726174696f6e0000000000000006736861323536000000530000000b7373682d6564323535313900000040e12bc272dbd929117401d58727a2cc1dd5ff99476bd8a6b8fddafd37c6e40016bd7fe754bdfd2bd788f4b44f143a2900ebbdab1f5263a9ea50b61152ec7d7c0d	\\x7b2276223a312c226f7065726174696f6e4964223a2230316132643531642d326234332d373839332d383631622d353734353036306561383530222c226b696e64223a227772697465222c226465706f744964223a2263386537343536312d663536322d383531372d623437382d363161626434343133393035222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c226163636f756e74223a226e6f727468222c226279223a226e6f727468222c2273657175656e6365223a312c227265706f72744964223a2230316132643531642d326234302d373738642d396462322d663533386636346630333639222c22626173654f7065726174696f6e223a6e756c6c2c226261736548617368223a6e756c6c2c22626173655265766973696f6e223a6e756c6c2c227265736f6c766573223a5b5d2c2261737369676e6d656e744964223a22502d303031222c2261737369676e6d656e7448617368223a2266633165346531653331333230363466613236396439616261396538373134356632306633646363616166383266376439323232356163356134323939663034222c22666f726d4964223a2270756d70222c22736368656d6156657273696f6e223a312c22666f726d48617368223a2261356262666465646639666132363533313938313037323731616537353034373330303366303761303936613037633331383664316639646237306334643263222c227061796c6f6164223a7b2273657269616c223a223030372d41222c22636f6e646974696f6e223a22776f726e222c22666c6f77223a31322e357d2c2270686f746f73223a5b7b22736861323536223a2234343434623231363463306230333762353038616330356438613835363736343762353836626331303633643535616135343037646663663534326266666338222c2273697a65223a333535342c226d6564696154797065223a22696d6167652f6a706567222c226e616d65223a2270756d702e6a7067227d5d2c2264657669636554696d65223a22323032372d30312d30325430363a33363a32385a222c2261707056657273696f6e223a22322e302e30222c2273616c74223a226264616266353239303037656161303335656538373234346366643637313430227d0a
1	01a2d51d-2e78-7ec3-9c89-322ac5c4e89b	\\x72f537eb13fac07c63c9308ccd693dcecc8cc696861a15f1d660e52e20c9255c	north	north	2027-01-02 06:36:29+00	\N	tank	1	{"fullness": 40}	\N	\N	\N	\\x53534853494700000001000000330000000b7373682d656432353531390000002007ee8099c5325556280bd64a8aa52200570d4eb0e71ea08fec46e98f8b3ec6d0000000117361746368656c2d6f7065726174696f6e0000000000000006736861323536000000530000000b7373682d656432353531390000004051321dac3b930aa2b796d85af5df3ddcaa9d4b3d493caaeb25086759243a43c5ef061ebfe874bd9f4b67af01839b3ef734f6cfada84e7826c48b31a6e9efa80a	\\x7b2276223a312c226f7065726174696f6e4964223a2230316132643531642d326537392d373736612d383764372d383637303331336437356132222c226b696e64223a227772697465222c226465706f744964223a2263386537343536312d663536322d383531372d623437382d363161626434343133393035222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c226163636f756e74223a226e6f727468222c226279223a226e6f727468222c2273657175656e6365223a332c227265706f72744964223a2230316132643531642d326537382d376563332d396338392d333232616335633465383962222c22626173654f7065726174696f6e223a6e756c6c2c226261736548617368223a6e756c6c2c22626173655265766973696f6e223a6e756c6c2c227265736f6c766573223a5b5d2c2261737369676e6d656e744964223a6e756c6c2c2261737369676e6d656e7448617368223a6e756c6c2c22666f726d4964223a2274616e6b222c22736368656d6156657273696f6e223a312c22666f726d48617368223a2239333966383038366661336630646363386261366562393532633435636138633831663436643032343534313830643632616266636132366437613730346135222c227061796c6f6164223a7b226c6576656c223a34307d2c2270686f746f73223a5b5d2c2264657669636554696d65223a22323032372d30312d30325430363a33363a32395a222c2261707056657273696f6e223a22322e302e30222c2266696c6c65644174223a22323032372d30312d30325430363a33363a32392e3137375a222c2273616c74223a223836313966623331356632633764386532633138613433626435613834323663227d0a
1	01a2d51d-3025-7e97-8029-7b43bfafff5b	\\x68f7e59d9f0b3011d94c9def256c7f05655cf8ca3646e226ffe9720c069a257e	north	north	2027-01-02 06:36:29+00	\N	well-visit	1	{"meta": {"entity": {"@id": "9f552a9d-1068-423a-8f3f-2ff9ce8a5142"}}, "well": "9f552a9d-1068-423a-8f3f-2ff9ce8a5142", "before": "working", "condition": "dry"}	\N	\N	\N	\\x53534853494700000001000000330000000b7373682d656432353531390000002007ee8099c5325556280bd64a8aa52200570d4eb0e71ea08fec46e98f8b3ec6d0000000117361746368656c2d6f7065726174696f6e0000000000000006736861323536000000530000000b7373682d6564323535313900000040825972d4c77a6728cd1030aad812725e4fa3183bf4703e293ba1c8428d871ff08e69d8eff17e8aadf408aab948f87095bccea810c0dbe664610050a7620e3f04	\\x7b2276223a312c226f7065726174696f6e4964223a2230316132643531642d333032372d376239362d623931662d336238316263633162366332222c226b696e64223a227772697465222c226465706f744964223a2263386537343536312d663536322d383531372d623437382d363161626434343133393035222c226465766963654964223a2263383137376131652d646666322d383861352d613034392d393938643832303463616235222c226163636f756e74223a226e6f727468222c226279223a226e6f727468222c2273657175656e6365223a342c227265706f72744964223a2230316132643531642d333032352d376539372d383032392d376234336266616666663562222c22626173654f7065726174696f6e223a6e756c6c2c226261736548617368223a6e756c6c2c22626173655265766973696f6e223a6e756c6c2c227265736f6c766573223a5b5d2c2261737369676e6d656e744964223a6e756c6c2c2261737369676e6d656e7448617368223a6e756c6c2c22666f726d4964223a2277656c6c2d7669736974222c22736368656d6156657273696f6e223a312c22666f726d48617368223a2264663264326335323938313662343463323336643237376535383261653233386634393831613662353137393966663632656434613539633562623465306637222c227061796c6f6164223a7b2277656c6c223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432222c226265666f7265223a22776f726b696e67222c22636f6e646974696f6e223a22647279222c226d657461223a7b22656e74697479223a7b22406964223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432227d7d7d2c2270686f746f73223a5b5d2c2264657669636554696d65223a22323032372d30312d30325430363a33363a32395a222c2261707056657273696f6e223a22322e302e30222c2266696c6c65644174223a22323032372d30312d30325430363a33363a32392e3630365a222c22656e746974696573223a5b7b226c697374223a2277656c6c73222c226e616d65223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432222c2276616c756573223a7b22636f6e646974696f6e223a22647279227d2c226b6579223a2264346631393939396335326130333563222c2262617365223a5b2239386562643439353833313239323735225d2c2276657273696f6e223a317d5d2c2273616c74223a226339383063666539313861393766363436376131313438653864623761653339227d0a
1	01a2d51d-3518-7f11-a8a6-b63ff05f1ebf	\\xc731d69df7101c969fd895016f3b7930c0861c093ce3a2f8e6f72c91473d5819	south	south	2027-01-02 06:36:30+00	\N	well-visit	1	{"meta": {"entity": {"@id": "9f552a9d-1068-423a-8f3f-2ff9ce8a5142"}}, "well": "9f552a9d-1068-423a-8f3f-2ff9ce8a5142", "before": "working", "condition": "broken"}	\N	\N	\N	\\x53534853494700000001000000330000000b7373682d65643235353139000000207e4a08052a44701b49a733752503d7303f8b27a155ccaa4f85bc6748c825dabc000000117361746368656c2d6f7065726174696f6e0000000000000006736861323536000000530000000b7373682d656432353531390000004074dc11b5e01544c25d89be583df6e2f5c4535adc1541cb2b14c69fc77bf36d1bc4013916f5911e7652a85c47bf1a5fed24a722450702c7d38c15cccbc1f98803	\\x7b2276223a312c226f7065726174696f6e4964223a2230316132643531642d333531612d373834382d626561352d623064613063393732363637222c226b696e64223a227772697465222c226465706f744964223a2263386537343536312d663536322d383531372d623437382d363161626434343133393035222c226465766963654964223a2235646537623466362d356638632d383831352d626239642d653564346138643233323065222c226163636f756e74223a22736f757468222c226279223a22736f757468222c2273657175656e6365223a312c227265706f72744964223a2230316132643531642d333531382d376631312d613861362d623633666630356631656266222c22626173654f7065726174696f6e223a6e756c6c2c226261736548617368223a6e756c6c2c22626173655265766973696f6e223a6e756c6c2c227265736f6c766573223a5b5d2c2261737369676e6d656e744964223a6e756c6c2c2261737369676e6d656e7448617368223a6e756c6c2c22666f726d4964223a2277656c6c2d7669736974222c22736368656d6156657273696f6e223a312c22666f726d48617368223a2264663264326335323938313662343463323336643237376535383261653233386634393831613662353137393966663632656434613539633562623465306637222c227061796c6f6164223a7b2277656c6c223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432222c226265666f7265223a22776f726b696e67222c22636f6e646974696f6e223a2262726f6b656e222c226d657461223a7b22656e74697479223a7b22406964223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432227d7d7d2c2270686f746f73223a5b5d2c2264657669636554696d65223a22323032372d30312d30325430363a33363a33305a222c2261707056657273696f6e223a22322e302e30222c2266696c6c65644174223a22323032372d30312d30325430363a33363a33302e3837335a222c22656e746974696573223a5b7b226c697374223a2277656c6c73222c226e616d65223a2239663535326139642d313036382d343233612d386633662d326666396365386135313432222c2276616c756573223a7b22636f6e646974696f6e223a2262726f6b656e222c22726570616972223a22227d2c226b6579223a2237636534313239663736393438376639222c2262617365223a5b2239386562643439353833313239323735225d2c2276657273696f6e223a317d5d2c2273616c74223a223735356430386265323964366137316464653962383964623737373139343538227d0a
\.


--
-- Data for Name: readings; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.readings (depot, report, head, instance, xform_version, filled_by, filled_at, basis, faults, flags) FROM stdin;
1	01a2d51d-2e78-7ec3-9c89-322ac5c4e89b	\\x72f537eb13fac07c63c9308ccd693dcecc8cc696861a15f1d660e52e20c9255c	uuid:01a2d51d-2e78-7ec3-9c89-322ac5c4e89b	1	north	2027-01-02 06:36:29.177+00	\\x949d5ac69a778c9361bc6f2064b3407ced896af71f07fb165cca713d3bd487de	[]	\N
1	01a2d51d-3025-7e97-8029-7b43bfafff5b	\\x68f7e59d9f0b3011d94c9def256c7f05655cf8ca3646e226ffe9720c069a257e	uuid:01a2d51d-3025-7e97-8029-7b43bfafff5b	1	north	2027-01-02 06:36:29.606+00	\\x477283cc2e6e29cf6c551098a18eb27c045ec8f848f4368c27127cee51781aa0	[]	\N
1	01a2d51d-3518-7f11-a8a6-b63ff05f1ebf	\\xc731d69df7101c969fd895016f3b7930c0861c093ce3a2f8e6f72c91473d5819	uuid:01a2d51d-3518-7f11-a8a6-b63ff05f1ebf	1	south	2027-01-02 06:36:30.873+00	\\xb58e68b8286251312e5e22ea26e16fb6291b1cc3042b291733b61f8d62c970fb	[]	\N
\.


--
-- Data for Name: removals; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.removals (depot, hash) FROM stdin;
\.


--
-- Data for Name: report_files; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.report_files (depot, report, hash) FROM stdin;
1	01a2d51d-2b40-778d-9db2-f538f64f0369	\\x4444b2164c0b037b508ac05d8a8567647b586bc1063d55aa5407dfcf542bffc8
\.


--
-- Data for Name: reports; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.reports (history, id, head, revision, duplicate, received, revised, review, mark, step) FROM stdin;
1	01a2d51d-2b40-778d-9db2-f538f64f0369	\\x335e083aca781700f5e299184a5f62282845a11ef98fad0aa36ddad03c1608c8	1	f	2027-01-02 06:36:30+00	2027-01-02 06:36:30+00	received	\N	1798871793256
1	01a2d51d-2e78-7ec3-9c89-322ac5c4e89b	\\x72f537eb13fac07c63c9308ccd693dcecc8cc696861a15f1d660e52e20c9255c	1	f	2027-01-02 06:36:30+00	2027-01-02 06:36:30+00	received	\N	1798871793256
1	01a2d51d-3025-7e97-8029-7b43bfafff5b	\\x68f7e59d9f0b3011d94c9def256c7f05655cf8ca3646e226ffe9720c069a257e	1	f	2027-01-02 06:36:30+00	2027-01-02 06:36:30+00	received	\N	1798871793256
1	01a2d51d-3518-7f11-a8a6-b63ff05f1ebf	\\xc731d69df7101c969fd895016f3b7930c0861c093ce3a2f8e6f72c91473d5819	1	f	2027-01-02 06:36:31+00	2027-01-02 06:36:31+00	received	\N	1798871793256
\.


--
-- Data for Name: viewed_forms; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.viewed_forms (hash) FROM stdin;
\\x57d347e7ecdf421152065a420dec9bc50e7de7f18fb612ecd4597645aabe0e2d
\\xa5bbfdedf9fa2653198107271ae750473003f07a096a07c3186d1f9db70c4d2c
\\x939f8086fa3f0dcc8ba6eb952c45ca8c81f46d02454180d62abfca26d7a704a5
\\x915064b2844603ac4f160c21bb3cbb2c5f4669cf7e9747ba13f13e8bbfb16736
\\xdf2d2c529816b44c236d277e582ae238f4981a6b51799ff62ed4a59c5bb4e0f7
\.


--
-- Data for Name: views; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.views (key, name, columns) FROM stdin;
\\x675110a0643ee7158e7cf82a860510d5761ab61152d6c088fd6504d9af4de4fc	list_wells	[{"own": false, "kind": "text", "name": "keeper", "path": ["keeper"], "plan": false}, {"own": false, "kind": "text", "name": "condition", "path": ["condition"], "plan": false}, {"own": false, "kind": "text", "name": "geometry", "path": ["geometry"], "plan": false}, {"own": false, "kind": "text", "name": "repair", "path": ["repair"], "plan": false}]
\\xe758623c5e8fa7b3631e351308c66efb54325e4220fa0422d8d0242efac44c43	new_well	[{"own": false, "kind": "text", "name": "plan_title", "path": ["title"], "plan": true}, {"own": false, "kind": "date", "name": "plan_due", "path": ["due"], "plan": true}, {"own": false, "kind": "text", "name": "place", "path": ["place"], "plan": false}, {"own": false, "kind": "text", "name": "keeper", "path": ["keeper"], "plan": false}, {"own": false, "kind": "text", "name": "condition", "path": ["condition"], "plan": false}, {"own": false, "kind": "number", "name": "position_lat", "path": ["position", "lat"], "plan": false}, {"own": false, "kind": "number", "name": "position_lon", "path": ["position", "lon"], "plan": false}, {"own": false, "kind": "number", "name": "position_altitude", "path": ["position", "altitude"], "plan": false}, {"own": false, "kind": "number", "name": "position_accuracy", "path": ["position", "accuracy"], "plan": false}, {"own": false, "kind": "text", "name": "meta_instancename", "path": ["meta", "instanceName"], "plan": false}, {"own": false, "kind": "text", "name": "meta_entity__id", "path": ["meta", "entity", "@id"], "plan": false}, {"own": false, "kind": "text", "name": "meta_entity_label", "path": ["meta", "entity", "label"], "plan": false}, {"own": true, "kind": "text", "name": "instance_id", "path": ["instance_id"], "plan": false}, {"own": true, "kind": "text", "name": "xform_version", "path": ["xform_version"], "plan": false}, {"own": true, "kind": "text", "name": "filled_by", "path": ["filled_by"], "plan": false}, {"own": true, "kind": "text", "name": "filled_at", "path": ["filled_at"], "plan": false}, {"own": true, "kind": "text", "name": "flags", "path": ["flags"], "plan": false}]
\\xbb01a8636e90cdadc92f1a556617334778cea118d79017adb7806b8ccdba029f	pump	[{"own": false, "kind": "text", "name": "plan_title", "path": ["title"], "plan": true}, {"own": false, "kind": "date", "name": "plan_due", "path": ["due"], "plan": true}, {"own": false, "kind": "text", "name": "plan_serial_number", "path": ["details", "serial number"], "plan": true}, {"own": false, "kind": "text", "name": "plan_village", "path": ["details", "village"], "plan": true}, {"own": false, "kind": "text", "name": "serial", "path": ["serial"], "plan": false}, {"own": false, "kind": "text", "name": "condition", "path": ["condition"], "plan": false}, {"own": false, "kind": "number", "name": "flow", "path": ["flow"], "plan": false}, {"own": false, "kind": "date", "name": "lastservice", "path": ["lastService"], "plan": false}, {"own": false, "kind": "text", "name": "notes", "path": ["notes"], "plan": false}, {"own": false, "kind": "number", "name": "position_lat", "path": ["position", "lat"], "plan": false}, {"own": false, "kind": "number", "name": "position_lon", "path": ["position", "lon"], "plan": false}, {"own": false, "kind": "text", "name": "pump", "path": ["pump"], "plan": false}, {"own": false, "kind": "text", "name": "plate", "path": ["plate"], "plan": false}, {"own": true, "kind": "text", "name": "instance_id", "path": ["instance_id"], "plan": false}, {"own": true, "kind": "text", "name": "xform_version", "path": ["xform_version"], "plan": false}, {"own": true, "kind": "text", "name": "filled_by", "path": ["filled_by"], "plan": false}, {"own": true, "kind": "text", "name": "filled_at", "path": ["filled_at"], "plan": false}, {"own": true, "kind": "text", "name": "flags", "path": ["flags"], "plan": false}]
\\x38a9d50374349d13dc4c4114eb9fa213e0785300321409ddbdcf7ef6873fec09	tank	[{"own": false, "kind": "text", "name": "plan_title", "path": ["title"], "plan": true}, {"own": false, "kind": "date", "name": "plan_due", "path": ["due"], "plan": true}, {"own": false, "kind": "text", "name": "assignment", "path": ["assignment"], "plan": false}, {"own": false, "kind": "integer", "name": "fullness", "path": ["fullness"], "plan": false}, {"own": false, "kind": "text", "name": "picture", "path": ["picture"], "plan": false}, {"own": true, "kind": "text", "name": "instance_id", "path": ["instance_id"], "plan": false}, {"own": true, "kind": "text", "name": "xform_version", "path": ["xform_version"], "plan": false}, {"own": true, "kind": "text", "name": "filled_by", "path": ["filled_by"], "plan": false}, {"own": true, "kind": "text", "name": "filled_at", "path": ["filled_at"], "plan": false}, {"own": true, "kind": "text", "name": "flags", "path": ["flags"], "plan": false}]
\\x3650eefdea7888d45bb979a885921082be5ce43f507b2e2dcabd434784caa606	well_visit	[{"own": false, "kind": "text", "name": "plan_title", "path": ["title"], "plan": true}, {"own": false, "kind": "date", "name": "plan_due", "path": ["due"], "plan": true}, {"own": false, "kind": "text", "name": "well", "path": ["well"], "plan": false}, {"own": false, "kind": "text", "name": "before", "path": ["before"], "plan": false}, {"own": false, "kind": "text", "name": "condition", "path": ["condition"], "plan": false}, {"own": false, "kind": "text", "name": "repair", "path": ["repair"], "plan": false}, {"own": false, "kind": "text", "name": "meta_entity__id", "path": ["meta", "entity", "@id"], "plan": false}, {"own": true, "kind": "text", "name": "instance_id", "path": ["instance_id"], "plan": false}, {"own": true, "kind": "text", "name": "xform_version", "path": ["xform_version"], "plan": false}, {"own": true, "kind": "text", "name": "filled_by", "path": ["filled_by"], "plan": false}, {"own": true, "kind": "text", "name": "filled_at", "path": ["filled_at"], "plan": false}, {"own": true, "kind": "text", "name": "flags", "path": ["flags"], "plan": false}]
\.


--
-- Data for Name: wanted; Type: TABLE DATA; Schema: satchel; Owner: -
--

COPY satchel.wanted (history, hash, kind, report, "position") FROM stdin;
\.


--
-- Name: depots_number_seq; Type: SEQUENCE SET; Schema: satchel; Owner: -
--

SELECT pg_catalog.setval('satchel.depots_number_seq', 5, true);


--
-- Name: histories_number_seq; Type: SEQUENCE SET; Schema: satchel; Owner: -
--

SELECT pg_catalog.setval('satchel.histories_number_seq', 1, true);


--
-- Name: archive archive_only_row_key; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.archive
    ADD CONSTRAINT archive_only_row_key UNIQUE (only_row);


--
-- Name: assignments assignments_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.assignments
    ADD CONSTRAINT assignments_pkey PRIMARY KEY (depot, hash);


--
-- Name: depots depots_id_key; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.depots
    ADD CONSTRAINT depots_id_key UNIQUE (id);


--
-- Name: depots depots_key_key; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.depots
    ADD CONSTRAINT depots_key_key UNIQUE (key);


--
-- Name: depots depots_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.depots
    ADD CONSTRAINT depots_pkey PRIMARY KEY (number);


--
-- Name: edges edges_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.edges
    ADD CONSTRAINT edges_pkey PRIMARY KEY (history, length);


--
-- Name: entities entities_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.entities
    ADD CONSTRAINT entities_pkey PRIMARY KEY (depot, id);


--
-- Name: entity_lists entity_lists_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.entity_lists
    ADD CONSTRAINT entity_lists_pkey PRIMARY KEY (depot, name);


--
-- Name: entity_progress entity_progress_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.entity_progress
    ADD CONSTRAINT entity_progress_pkey PRIMARY KEY (depot);


--
-- Name: entity_records entity_records_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.entity_records
    ADD CONSTRAINT entity_records_pkey PRIMARY KEY (depot, hash);


--
-- Name: entity_sources entity_sources_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.entity_sources
    ADD CONSTRAINT entity_sources_pkey PRIMARY KEY (depot, entity, "position");


--
-- Name: entries entries_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (history, "position");


--
-- Name: erased_versions erased_versions_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.erased_versions
    ADD CONSTRAINT erased_versions_pkey PRIMARY KEY (depot, hash);


--
-- Name: erasures erasures_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (depot, report);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (history, hash);


--
-- Name: forms forms_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.forms
    ADD CONSTRAINT forms_pkey PRIMARY KEY (depot, hash);


--
-- Name: histories histories_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.histories
    ADD CONSTRAINT histories_pkey PRIMARY KEY (number);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);


--
-- Name: notes notes_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (depot, report, hash);


--
-- Name: operations operations_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.operations
    ADD CONSTRAINT operations_pkey PRIMARY KEY (depot, report, hash);


--
-- Name: readings readings_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.readings
    ADD CONSTRAINT readings_pkey PRIMARY KEY (depot, report, head);


--
-- Name: removals removals_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.removals
    ADD CONSTRAINT removals_pkey PRIMARY KEY (depot, hash);


--
-- Name: report_files report_files_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.report_files
    ADD CONSTRAINT report_files_pkey PRIMARY KEY (depot, report, hash);


--
-- Name: reports reports_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (history, id);


--
-- Name: viewed_forms viewed_forms_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.viewed_forms
    ADD CONSTRAINT viewed_forms_pkey PRIMARY KEY (hash);


--
-- Name: views views_name_key; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.views
    ADD CONSTRAINT views_name_key UNIQUE (name);


--
-- Name: views views_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.views
    ADD CONSTRAINT views_pkey PRIMARY KEY (key);


--
-- Name: wanted wanted_pkey; Type: CONSTRAINT; Schema: satchel; Owner: -
--

ALTER TABLE ONLY satchel.wanted
    ADD CONSTRAINT wanted_pkey PRIMARY KEY (history, hash, kind);


--
-- Name: assignments_by_id; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX assignments_by_id ON satchel.assignments USING btree (depot, id);


--
-- Name: entities_in_order; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX entities_in_order ON satchel.entities USING btree (depot, list, place);


--
-- Name: histories_by_depot; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX histories_by_depot ON satchel.histories USING btree (depot);


--
-- Name: list_entries; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX list_entries ON satchel.entries USING btree (history) WHERE (kind = 'entity-list'::text);


--
-- Name: rare_entries; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX rare_entries ON satchel.entries USING btree (history, kind, hash) WHERE ((kind = 'enrolment'::text) OR (kind = 'form'::text) OR (kind = 'assignment'::text) OR (kind = 'upload'::text) OR (kind = 'erasure'::text) OR (kind = 'restore'::text));


--
-- Name: rename_entries; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX rename_entries ON satchel.entries USING btree (history) WHERE (kind = 'renames'::text);


--
-- Name: reports_by_file; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX reports_by_file ON satchel.report_files USING btree (depot, hash);


--
-- Name: row_erasures; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX row_erasures ON satchel.entries USING btree (history) WHERE (kind = 'row-erasure'::text);


--
-- Name: sources_by_report; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX sources_by_report ON satchel.entity_sources USING btree (depot, report) WHERE (report IS NOT NULL);


--
-- Name: wanted_files; Type: INDEX; Schema: satchel; Owner: -
--

CREATE INDEX wanted_files ON satchel.files USING btree (history, "position") WHERE (state = 'wanted'::text);


--
-- PostgreSQL database dump complete
--


