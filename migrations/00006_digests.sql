-- +goose Up

-- The digest that a follow-up is part of. It is set before the first attempt, so that every attempt says the same.
ALTER TABLE follow_ups ADD COLUMN digest TEXT NOT NULL DEFAULT '';

-- Where a site's pages and its report are published, for commands that have no config file.
ALTER TABLE sites ADD COLUMN url TEXT NOT NULL DEFAULT '';
ALTER TABLE sites ADD COLUMN report_url TEXT NOT NULL DEFAULT '';
