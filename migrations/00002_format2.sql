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
    digest       TEXT NOT NULL DEFAULT '', -- set before the first attempt, so that every attempt says the same
    PRIMARY KEY (site, subject, destination, revision)
);
INSERT INTO outbox (site, subject, destination, revision, place, state, attempts, next_attempt, sent, error, news)
SELECT site, subject, destination, 0, place, state, attempts, next_attempt, sent, error, news FROM follow_ups;
DROP TABLE follow_ups;
ALTER TABLE outbox RENAME TO follow_ups;
CREATE INDEX follow_ups_state ON follow_ups (site, state, place);

-- A skill's score comes from one fit to its site, and no longer from each edit's own estimate.
ALTER TABLE edits DROP COLUMN estimate;

-- What the last pass estimated of a site's skills, so that reading the scorecard fits nothing.
CREATE TABLE estimates (
    site TEXT PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    body TEXT NOT NULL
);

-- What a forge answered when it was asked for a commit's pull request, so that it is asked once.
-- It is apart from commits, which are replaced whenever history is read again.
CREATE TABLE descriptions (
    site  TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    forge TEXT NOT NULL, -- a fingerprint of the repository that was asked
    hash  TEXT NOT NULL,
    skill TEXT NOT NULL, -- that the description names; empty if it names none, or there is no pull request
    PRIMARY KEY (site, forge, hash)
);

-- Edits and proposals are read a page at a time.
CREATE INDEX edits_landed ON edits (site, landed, id);
CREATE INDEX proposals_recorded ON proposals (site, recorded, id);

-- Where a site's pages and its report are published, for commands that have no config file.
ALTER TABLE sites ADD COLUMN url TEXT NOT NULL DEFAULT '';
ALTER TABLE sites ADD COLUMN report_url TEXT NOT NULL DEFAULT '';

-- The pages that `afterword plan --hold-out` drew, for an edit to be judged against.
CREATE TABLE holdouts (
    site    TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    id      TEXT NOT NULL,
    created BIGINT NOT NULL,
    expires BIGINT NOT NULL, -- cancelling brings it forward
    body    TEXT NOT NULL,
    PRIMARY KEY (site, id)
);
