-- Edits and proposals are read a page at a time.

-- +goose Up
CREATE INDEX edits_landed ON edits (site, landed, id);
CREATE INDEX proposals_recorded ON proposals (site, recorded, id);
