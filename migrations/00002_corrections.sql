-- Format 2: verdicts can be corrected, edits can come back, and stored forms carry a version.
-- A JSON column holds a record of package store, whose "v" is its version. Format 1's have none.

-- +goose Up

-- How counts is packed. 1 is three unsigned varints a page: its number less the one before, visits and bounces.
ALTER TABLE traffic_days ADD COLUMN encoding INTEGER NOT NULL DEFAULT 1;

-- An edit whose changes have left the branch keeps its verdict, in case they come back.
ALTER TABLE edits ADD COLUMN withdrawn BOOLEAN NOT NULL DEFAULT FALSE;
-- A window that was complete by this day is history, and is not posted.
ALTER TABLE edits ADD COLUMN history_ends INTEGER NOT NULL DEFAULT 0;
-- When it is due, only its other metrics are to be judged, and its verdict stands.
ALTER TABLE edits ADD COLUMN guards_only BOOLEAN NOT NULL DEFAULT FALSE;
-- The traffic that its verdict rests on. Empty until a pass of format 2 has seen the edit.
ALTER TABLE edits ADD COLUMN series TEXT NOT NULL DEFAULT '';

-- The key of follow_ups gains a column, which SQLite can do only by copying the table.
CREATE TABLE outbox (
    site         TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    subject      TEXT NOT NULL,
    destination  TEXT NOT NULL,
    revision     INTEGER NOT NULL, -- 0, then one more for each correction
    place        BIGINT NOT NULL,  -- in the queue: when the edit landed, or the skill was scored
    state        TEXT NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'sent', 'failed', 'withdrawn')),
    attempts     INTEGER NOT NULL DEFAULT 0,
    next_attempt BIGINT NOT NULL DEFAULT 0,
    sent         BIGINT NOT NULL DEFAULT 0,
    error        TEXT NOT NULL DEFAULT '',
    news         TEXT NOT NULL,
    PRIMARY KEY (site, subject, destination, revision)
);
INSERT INTO outbox (site, subject, destination, revision, place, state, attempts, next_attempt, sent, error, news)
SELECT site, subject, destination, 0, place, state, attempts, next_attempt, sent, error, news FROM follow_ups;
DROP TABLE follow_ups;
ALTER TABLE outbox RENAME TO follow_ups;
CREATE INDEX follow_ups_state ON follow_ups (site, state, place);
