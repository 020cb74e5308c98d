-- One row. `position` is the next offset to fold, and is written in the same transaction as the facts.
CREATE TABLE progress (identity TEXT NOT NULL, position INTEGER NOT NULL);

-- Every record of the log. `target` is what it affected: for an unreadable event, what it closed, and
-- for a dismissal, what it reopened.
CREATE TABLE events (
    offset INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    tenant TEXT NOT NULL,
    target TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('applied', 'ignored', 'unreadable')),
    cause TEXT,
    key BLOB,
    value BLOB
);

-- The first offset at which each tenant, event id and content was seen.
CREATE TABLE seen (identity BLOB PRIMARY KEY, offset INTEGER NOT NULL) WITHOUT ROWID;

-- Every user and group that an event has named.
CREATE TABLE names (tenant TEXT, name TEXT, since INTEGER NOT NULL, PRIMARY KEY (tenant, name)) WITHOUT ROWID;

-- `value` was on this list of `target` from the event `since` up to, but not including, the event `until`.
-- Rows are only ever ended, so a read at a fixed offset needs no transaction.
--   allow, deny, restriction, member: a principal     matter: the matter that a document is in
--   restricted, suspended: ''                         closed: the offset of an unreadable event
CREATE TABLE facts (
    tenant TEXT,
    target TEXT,
    list TEXT,
    value TEXT,
    since INTEGER,
    until INTEGER NOT NULL,
    PRIMARY KEY (tenant, target, list, value, since)
) WITHOUT ROWID;
CREATE INDEX groups_of ON facts (tenant, value, until) WHERE list = 'member';
CREATE INDEX documents_of ON facts (tenant, value, until) WHERE list = 'matter';

-- For the pre-filter: the numbers that stand in the indexes for lists that `principal` is on.
CREATE TABLE marks (
    tenant TEXT,
    principal TEXT,
    list TEXT,
    number INTEGER,
    PRIMARY KEY (tenant, principal, list, number)
) WITHOUT ROWID;
