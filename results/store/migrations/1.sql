-- Tables are private to clbench. The views are for users, and keep their columns for good.
-- Moments are microseconds since 1970, UTC.

-- Anything large that repeats, kept once: JSON records, logs, plans and pictures.
CREATE TABLE content (
  id   INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL,
  data BLOB NOT NULL
);
CREATE INDEX content_by_hash ON content (hash);

CREATE TABLE run (
  id          INTEGER PRIMARY KEY,
  key         TEXT NOT NULL,     -- with `started`, its earliest part's
  started     INTEGER NOT NULL,
  label       TEXT NOT NULL,
  selection   TEXT NOT NULL,
  shard_count INTEGER NOT NULL,
  excluded    INTEGER NOT NULL
);
CREATE INDEX run_by_start ON run (started, key);
CREATE INDEX run_by_label ON run (label, started, key);

-- One `bench run`: a whole run, or one shard of it.
CREATE TABLE part (
  key             TEXT PRIMARY KEY,
  run_id          INTEGER NOT NULL REFERENCES run,
  shard_index     INTEGER NOT NULL,
  started         INTEGER NOT NULL,
  finished        INTEGER,
  clbench_version TEXT NOT NULL,
  host_id         INTEGER NOT NULL REFERENCES content,
  conditions      TEXT NOT NULL,
  UNIQUE (run_id, shard_index)
);

CREATE TABLE request (
  part_key  TEXT NOT NULL REFERENCES part,
  position  INTEGER NOT NULL,
  driver    TEXT NOT NULL,
  device_id INTEGER NOT NULL REFERENCES content,
  cases_id  INTEGER NOT NULL REFERENCES content,
  PRIMARY KEY (part_key, position)
) WITHOUT ROWID;

-- A driver's build, a device and a host. The columns repeat parts of the record, for queries.
CREATE TABLE target (
  id             INTEGER PRIMARY KEY REFERENCES content,
  driver         TEXT NOT NULL,
  driver_version TEXT NOT NULL,
  revision       TEXT NOT NULL,
  device         TEXT NOT NULL,
  hardware       TEXT NOT NULL,
  host           TEXT NOT NULL
);

CREATE TABLE target_run (
  target_id INTEGER NOT NULL REFERENCES target,
  run_id    INTEGER NOT NULL REFERENCES run,
  PRIMARY KEY (target_id, run_id)
) WITHOUT ROWID;

CREATE TABLE series (
  id           INTEGER PRIMARY KEY,
  case_id      TEXT NOT NULL,
  driver       TEXT NOT NULL,
  device_type  TEXT NOT NULL,
  device_index INTEGER NOT NULL,
  UNIQUE (driver, case_id, device_type, device_index)
);

CREATE TABLE result (
  id              INTEGER PRIMARY KEY,
  run_id          INTEGER NOT NULL REFERENCES run,
  started         INTEGER NOT NULL,  -- the run's, so that an index has each series in order
  series_id       INTEGER NOT NULL REFERENCES series,
  target_id       INTEGER NOT NULL REFERENCES target,
  key             TEXT NOT NULL,
  status          TEXT NOT NULL,
  phase           TEXT NOT NULL,
  detail          TEXT NOT NULL,
  fingerprint     TEXT NOT NULL,
  attempts        INTEGER NOT NULL,
  failed_attempts INTEGER NOT NULL,
  plan_id         INTEGER REFERENCES content,
  command_id      INTEGER REFERENCES content,
  build_ns        REAL,
  transfer_ns     REAL,
  -- The rest is null unless it was timed.
  clock           TEXT,
  pairing         TEXT,
  bytes           REAL,
  flops           REAL,
  items           REAL,
  yardstick_ns    REAL,
  median_ns       REAL,              -- of `samples`, which SQL cannot read
  samples         BLOB               -- each round: a uint32 count, then float32s; little-endian
);
CREATE UNIQUE INDEX result_by_run ON result (run_id, series_id);
CREATE INDEX result_by_series ON result (series_id, started, run_id);
CREATE INDEX result_by_status ON result (run_id, status);
CREATE INDEX result_failed ON result (started, run_id, series_id, target_id, attempts, failed_attempts)
  WHERE failed_attempts > 0;

-- A distinct failure. Its parts are apart because one often varies while the others repeat.
CREATE TABLE failure (
  id            INTEGER PRIMARY KEY,
  facts_id      INTEGER NOT NULL REFERENCES content,
  threads_id    INTEGER NOT NULL REFERENCES content,
  build_log_id  INTEGER NOT NULL REFERENCES content,
  output_id     INTEGER NOT NULL REFERENCES content,
  kernel_log_id INTEGER NOT NULL REFERENCES content,
  UNIQUE (facts_id, threads_id, build_log_id, output_id, kernel_log_id)
);

CREATE TABLE failed_attempt (
  result_id  INTEGER NOT NULL REFERENCES result ON DELETE CASCADE,
  position   INTEGER NOT NULL,
  failure_id INTEGER NOT NULL REFERENCES failure,
  PRIMARY KEY (result_id, position)
) WITHOUT ROWID;

CREATE TABLE picture (
  result_id INTEGER NOT NULL REFERENCES result ON DELETE CASCADE,
  position  INTEGER NOT NULL,
  name      TEXT NOT NULL,
  png_id    INTEGER NOT NULL REFERENCES content,
  PRIMARY KEY (result_id, position)
) WITHOUT ROWID;

CREATE VIEW runs AS
SELECT run.id AS run, run.key, label,
       strftime('%Y-%m-%dT%H:%M:%SZ', run.started / 1000000, 'unixepoch') AS started,
       CASE WHEN count(finished) = shard_count
            THEN strftime('%Y-%m-%dT%H:%M:%SZ', max(finished) / 1000000, 'unixepoch')
       END AS finished,
       selection, shard_count AS shards, count(*) AS shards_present, excluded,
       min(clbench_version) AS clbench_version
FROM run JOIN part ON part.run_id = run.id
GROUP BY run.id;

CREATE VIEW results AS
SELECT run_id AS run, label,
       strftime('%Y-%m-%dT%H:%M:%SZ', run.started / 1000000, 'unixepoch') AS started, excluded,
       result.key, case_id, substr(case_id, 1, instr(case_id || '/', '/') - 1) AS family,
       series.driver, driver_version, revision, device, device_type, device_index, hardware, host,
       status, nullif(phase, '') AS phase, detail, attempts, failed_attempts, fingerprint,
       median_ns AS time_ns, nullif(bytes, 0) / median_ns AS gb_per_s,
       nullif(flops, 0) / median_ns AS gflop_per_s,
       build_ns, transfer_ns, clock, pairing, yardstick_ns, samples
FROM result
JOIN run ON run.id = run_id
JOIN series ON series.id = series_id
JOIN target ON target.id = target_id;

CREATE VIEW failures AS
SELECT run_id AS run, result.key AS result_key, case_id, driver, device_type, device_index,
       position + 1 AS number,
       json_extract(CAST(facts.data AS TEXT), '$.status') AS status,
       nullif(json_extract(CAST(facts.data AS TEXT), '$.activity.phase'), '') AS phase,
       nullif(json_extract(CAST(facts.data AS TEXT), '$.activity.call'), '') AS call,
       nullif(json_extract(CAST(facts.data AS TEXT), '$.activity.kernel'), '') AS kernel,
       nullif(json_extract(CAST(facts.data AS TEXT), '$.signal'), '') AS signal,
       json_extract(CAST(facts.data AS TEXT), '$.exit_code') AS exit_code,
       nullif(json_extract(CAST(facts.data AS TEXT), '$.api_error'), '') AS api_error,
       json_extract(CAST(facts.data AS TEXT), '$.detail') AS detail,
       CAST(threads.data AS TEXT) AS threads,
       build_log.data AS build_log, output.data AS output, kernel_log.data AS kernel_log
FROM failed_attempt
JOIN result ON result.id = result_id
JOIN series ON series.id = series_id
JOIN failure ON failure.id = failure_id
JOIN content AS facts ON facts.id = facts_id
JOIN content AS threads ON threads.id = threads_id
JOIN content AS build_log ON build_log.id = build_log_id
JOIN content AS output ON output.id = output_id
JOIN content AS kernel_log ON kernel_log.id = kernel_log_id;
