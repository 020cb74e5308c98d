-- One row, written in the same transaction as the facts. Every offset below `position` is folded. Some above it
-- may be too, since each tenant is folded in its own order. `seal` is a hash of `position` and the last event,
-- and `adopted` is the latest adoption of the log that the view has been checked against.
CREATE TABLE progress (position INTEGER NOT NULL, seal BLOB, adopted REAL NOT NULL);

-- Every record of the log. `target` is what it affected: for an unreadable event, what it closed, and
-- for a dismissal, what it reopened. The tenant '' stands for several or all of them.
CREATE TABLE events (
    offset INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    tenant TEXT NOT NULL,
    target TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('applied', 'ignored', 'unreadable')),
    cause TEXT,
    op TEXT,
    actor TEXT,
    key BLOB,
    value BLOB,
    -- The value in our own framing, if it came in another.
    translation BLOB
);
CREATE INDEX events_of_tenant ON events (tenant);

-- The events that have this name as their target or among their principals.
CREATE TABLE mentions (tenant TEXT, name TEXT, offset INTEGER, PRIMARY KEY (tenant, name, offset)) WITHOUT ROWID;

-- The first offset at which each tenant, event id and content was seen.
CREATE TABLE seen (identity BLOB PRIMARY KEY, offset INTEGER NOT NULL) WITHOUT ROWID;

-- Every user, group and matter that an event has named. `established` is the first event that gave it something,
-- since one that only takes access away may be a typo. `spelling` is the name without case or spaces.
CREATE TABLE names (
    tenant TEXT,
    name TEXT,
    since INTEGER NOT NULL,
    established INTEGER,
    spelling TEXT NOT NULL,
    PRIMARY KEY (tenant, name)
) WITHOUT ROWID;
CREATE INDEX names_by_spelling ON names (tenant, spelling);

-- `value` was on this list of `target` from the event `since` up to, but not including, the event `until`.
-- From the time `ends` it no longer counts. Rows are only ever ended, so a read at a fixed offset needs no transaction.
--   allow, deny, restriction, member: a principal     matter: the matter that a document is in
--   restricted: ''                                    closed, dismissed: the offset of an unreadable event
--   suspended: 'scim' if SCIM did it, or else ''      hold: its case, or ''
--   scim: the SCIM id that has the name               renamed: the present name of a user or a group
--   former: an id that the document had               token: the SHA-256 of a SCIM token
--   listed: a member with an end, who lasted before that or whom SCIM has listed since
-- The target '' is the whole tenant. `dismissed` lifts, for one tenant, what closed them all.
CREATE TABLE facts (
    tenant TEXT,
    target TEXT,
    list TEXT,
    value TEXT,
    since INTEGER,
    until INTEGER NOT NULL,
    ends INTEGER NOT NULL,
    PRIMARY KEY (tenant, target, list, value, since)
) WITHOUT ROWID;
-- This holds every column, so SQLite's integrity check also finds a fact that damage has altered.
-- `ends` comes last, or a look-up of one target's fact would read every fact with that value.
CREATE INDEX facts_by_value ON facts (tenant, list, value, until, target, since, ends);
CREATE INDEX endings ON facts (tenant, ends) WHERE ends < 9223372036854775807;
CREATE INDEX closures ON facts (until, since) WHERE list = 'closed';

-- For the pre-filter: the numbers that stand in the indexes for lists that `principal` is on.
CREATE TABLE marks (
    tenant TEXT,
    principal TEXT,
    list TEXT,
    number INTEGER,
    ends INTEGER NOT NULL,
    PRIMARY KEY (tenant, principal, list, number)
) WITHOUT ROWID;

-- The documents and matters whose lists an event changed without naming them, as a user's rename does.
CREATE TABLE touched (offset INTEGER, tenant TEXT, target TEXT, PRIMARY KEY (offset, tenant, target)) WITHOUT ROWID;

-- The users and groups that SCIM has now. `created` and `changed` are its first and last `provision`.
-- Whether a user is active, and a group's members, are facts.
CREATE TABLE provisioned (
    tenant TEXT,
    scim_id TEXT,
    name TEXT NOT NULL,
    detail TEXT NOT NULL,
    external_id TEXT,
    created INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    PRIMARY KEY (tenant, scim_id)
) WITHOUT ROWID;
CREATE INDEX provisioned_by_name ON provisioned (tenant, name);
CREATE INDEX provisioned_by_external_id ON provisioned (tenant, external_id);
