-- +goose Up

-- The pages that `afterword plan --hold-out` drew, for an edit to be judged against.
CREATE TABLE holdouts (
    site    TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    id      TEXT NOT NULL,
    created BIGINT NOT NULL,
    expires BIGINT NOT NULL, -- cancelling brings it forward
    body    TEXT NOT NULL,
    PRIMARY KEY (site, id)
);
