-- Version 1 of the session store. Files of this version exist, so it never changes: a change is a
-- further script in the `migrations` of store.c.
--
-- Times are UTC, as 2001-02-03T04:05:06.007Z. Nothing here depends on the build that wrote it.

-- Whose file this is, since its name is only a hash.
CREATE TABLE about (repository TEXT NOT NULL) STRICT;

CREATE TABLE records (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    json TEXT NOT NULL CHECK (json_valid(json)),
    written_at TEXT NOT NULL,
    UNIQUE (kind, key)
) STRICT;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    host_session TEXT,
    title TEXT NOT NULL,
    owner TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('active', 'closed', 'archived')),
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX sessions_by_host ON sessions (host_session);

-- The user '*' is everyone. The target of a hand-off may read while it is on offer.
CREATE TABLE shares (
    session TEXT NOT NULL REFERENCES sessions,
    user TEXT NOT NULL,
    access TEXT NOT NULL CHECK (access IN ('read', 'handoff')),
    PRIMARY KEY (session, user, access)
) STRICT;

-- The audit trail, in the order of its ids.
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT
) STRICT;
CREATE INDEX events_by_session ON events (session);

-- `memory` is the one that took the entry in: NULL until the next commit. `fingerprint` and
-- `content`, a hash of its whole file, are from when it was used. A commit that finds other content
-- puts that in `awaited`.
CREATE TABLE used (
    session TEXT NOT NULL REFERENCES sessions,
    uri TEXT NOT NULL,
    note TEXT,
    used_at TEXT NOT NULL,
    memory TEXT REFERENCES memories,
    fingerprint TEXT,
    content TEXT,
    awaited TEXT,
    PRIMARY KEY (session, uri)
) STRICT;

-- `digest` identifies what was committed. Whether a memory needs review is not stored: it differs
-- between worktrees, and follows from the anchors.
CREATE TABLE memories (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions,
    author TEXT NOT NULL,
    notes TEXT NOT NULL,
    digest TEXT NOT NULL,
    created_at TEXT NOT NULL,
    confirmed_at TEXT,
    deprecated_at TEXT
) STRICT;
CREATE INDEX memories_by_session ON memories (session, digest);

-- With no fingerprint, the resource is only mentioned and cannot outdate the memory. While
-- `awaited` is set, the fingerprint is still to be taken anew from a file with that content.
CREATE TABLE anchors (
    memory TEXT NOT NULL REFERENCES memories,
    uri TEXT NOT NULL,
    note TEXT,
    fingerprint TEXT,
    awaited TEXT,
    PRIMARY KEY (memory, uri)
) STRICT;
CREATE INDEX anchors_awaiting ON anchors (memory) WHERE awaited IS NOT NULL;

CREATE TABLE pending_impact (
    root TEXT NOT NULL,
    host_session TEXT NOT NULL,
    path TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    PRIMARY KEY (root, host_session, path)
) STRICT;

-- What can be searched. `kind` is a folder of the codegraph:// tree. A doc is a copy of a file of
-- the worktree `root`, good while the file's stamp is `stamp`; the other kinds have the root ''.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    root TEXT NOT NULL,
    name TEXT NOT NULL,
    stamp INTEGER NOT NULL,
    added_at TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (kind, root, name)
) STRICT;

-- The texts that are not wholly in `passages` yet, and the byte and line to go on from.
CREATE TABLE unindexed (
    id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    bytes INTEGER NOT NULL,
    next_byte INTEGER NOT NULL,
    next_line INTEGER NOT NULL
) STRICT;

-- Derived from `texts`. A row's id is its text's id << 32 | its first line.
CREATE VIRTUAL TABLE passages USING fts5 (body, terms, tokenize = 'porter unicode61');

CREATE TRIGGER texts_deleted AFTER DELETE ON texts BEGIN
    DELETE FROM passages WHERE rowid BETWEEN old.id << 32 AND (old.id << 32) + 0xFFFFFFFF;
END;

PRAGMA user_version = 1;
