-- Columns are only added, and are null in older rows, so this is quick on a database of any size.

ALTER TABLE part ADD COLUMN options TEXT;
ALTER TABLE part ADD COLUMN unusable_drivers TEXT;
ALTER TABLE part ADD COLUMN baselines TEXT;

ALTER TABLE result ADD COLUMN parameters_id INTEGER REFERENCES content;
ALTER TABLE result ADD COLUMN peak_memory INTEGER;
ALTER TABLE result ADD COLUMN batch_failure_id INTEGER REFERENCES failure;
ALTER TABLE result ADD COLUMN batch_cases_id INTEGER REFERENCES content;
ALTER TABLE result ADD COLUMN batch_jobs INTEGER;
ALTER TABLE result ADD COLUMN timing_group TEXT;
ALTER TABLE result ADD COLUMN other_median_ns REAL;
ALTER TABLE result ADD COLUMN other_samples BLOB;  -- float32s by the clock that was not chosen
-- 1 until a gate has judged it. Release 1.0.0 took every earlier result for judged.
ALTER TABLE result ADD COLUMN unreported INTEGER;

CREATE TABLE plan_blob (
  result_id  INTEGER NOT NULL REFERENCES result ON DELETE CASCADE,
  digest     TEXT NOT NULL,
  content_id INTEGER NOT NULL REFERENCES content,
  PRIMARY KEY (result_id, digest)
) WITHOUT ROWID;

CREATE TABLE kept_file (
  result_id  INTEGER NOT NULL REFERENCES result ON DELETE CASCADE,
  name       TEXT NOT NULL,
  content_id INTEGER NOT NULL REFERENCES content,
  PRIMARY KEY (result_id, name)
) WITHOUT ROWID;

CREATE TABLE workarounds (
  signature      TEXT NOT NULL,
  driver         TEXT NOT NULL,
  driver_version TEXT NOT NULL,
  found          TEXT NOT NULL,  -- a JSON list
  PRIMARY KEY (signature, driver, driver_version)
) WITHOUT ROWID;

DROP VIEW runs;
CREATE VIEW runs AS
SELECT run.id AS run, run.key, label,
       strftime('%Y-%m-%dT%H:%M:%SZ', run.started / 1000000, 'unixepoch') AS started,
       CASE WHEN count(finished) = shard_count
            THEN strftime('%Y-%m-%dT%H:%M:%SZ', max(finished) / 1000000, 'unixepoch')
       END AS finished,
       selection, shard_count AS shards, count(*) AS shards_present, excluded,
       min(clbench_version) AS clbench_version, min(options) AS options,
       min(baselines) AS baselines
FROM run JOIN part ON part.run_id = run.id
GROUP BY run.id;

DROP VIEW results;
CREATE VIEW results AS
SELECT run_id AS run, label,
       strftime('%Y-%m-%dT%H:%M:%SZ', run.started / 1000000, 'unixepoch') AS started, excluded,
       result.key, case_id, substr(case_id, 1, instr(case_id || '/', '/') - 1) AS family,
       series.driver, driver_version, revision, device, device_type, device_index, hardware, host,
       status, nullif(phase, '') AS phase, detail, attempts, failed_attempts, fingerprint,
       median_ns AS time_ns, nullif(bytes, 0) / median_ns AS gb_per_s,
       nullif(flops, 0) / median_ns AS gflop_per_s,
       build_ns, transfer_ns, clock, pairing, yardstick_ns, samples,
       CASE clock WHEN 'event' THEN median_ns ELSE other_median_ns END AS event_ns,
       CASE clock WHEN 'event' THEN other_median_ns WHEN 'host' THEN median_ns END AS host_ns,
       timing_group, peak_memory, unreported IS NULL AS reported,
       (SELECT CAST(data AS TEXT) FROM content WHERE id = parameters_id) AS parameters,
       (SELECT CAST(data AS TEXT) FROM content WHERE id = batch_cases_id) AS failed_in_batch_after
FROM result
JOIN run ON run.id = run_id
JOIN series ON series.id = series_id
JOIN target ON target.id = target_id;
