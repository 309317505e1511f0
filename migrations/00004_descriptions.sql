-- +goose Up

-- What a forge answered when it was asked for a commit's pull request, so that it is asked once.
-- It is apart from commits, which are replaced whenever history is read again.
CREATE TABLE descriptions (
    site  TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    forge TEXT NOT NULL, -- a fingerprint of the repository that was asked
    hash  TEXT NOT NULL,
    skill TEXT NOT NULL, -- that the description names; empty if it names none, or there is no pull request
    PRIMARY KEY (site, forge, hash)
);
