-- Format 3: a skill's score comes from one fit to its site, and no longer from each edit's own estimate.

-- +goose Up

ALTER TABLE edits DROP COLUMN estimate;

-- What the last pass estimated of a site's skills, so that reading the scorecard fits nothing.
CREATE TABLE estimates (
    site TEXT PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    body TEXT NOT NULL
);
