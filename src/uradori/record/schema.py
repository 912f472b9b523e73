"""The tables. A released migration is never edited: a change is one more entry at the end."""

MIGRATIONS = (
    """
    CREATE TABLE chunks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- local to this folder, and never used twice
        sha256 BLOB NOT NULL UNIQUE,
        pack TEXT NOT NULL,
        start INTEGER NOT NULL,
        length INTEGER NOT NULL
    ) STRICT;

    CREATE TABLE blobs (
        sha256 TEXT PRIMARY KEY,
        size INTEGER NOT NULL,
        runs TEXT NOT NULL  -- JSON: [[first chunk id, last chunk id], ...]
    ) STRICT;

    CREATE TABLE projects (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        created TEXT NOT NULL
    ) STRICT;

    CREATE TABLE sessions (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        name TEXT NOT NULL,
        folder TEXT,  -- the working folder on this machine whose commands use it
        created TEXT NOT NULL,
        deleted TEXT,  -- its row stays, for its artifacts do
        UNIQUE (project, name),
        UNIQUE (project, folder)
    ) STRICT;

    CREATE TABLE sources (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        sha256 TEXT NOT NULL REFERENCES blobs,
        name TEXT NOT NULL,
        origin TEXT NOT NULL,
        location TEXT NOT NULL,
        created TEXT NOT NULL,
        UNIQUE (project, sha256, origin, location)
    ) STRICT;

    CREATE TABLE parses (
        original TEXT NOT NULL REFERENCES blobs,
        parser TEXT NOT NULL,
        suffix TEXT NOT NULL,  -- the same bytes read differently as .txt and as .csv
        parse TEXT NOT NULL REFERENCES blobs,
        PRIMARY KEY (original, parser, suffix)
    ) STRICT;

    CREATE TABLE artifacts (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions,
        name TEXT NOT NULL,
        UNIQUE (name, session)
    ) STRICT;

    -- A version's parts are digests and not references, so that a deleted part leaves the rest verifiable.
    CREATE TABLE versions (
        id TEXT PRIMARY KEY,
        artifact TEXT NOT NULL REFERENCES artifacts,
        number INTEGER NOT NULL,
        author TEXT NOT NULL,
        created TEXT NOT NULL,
        content TEXT NOT NULL,
        messages TEXT,
        log TEXT,
        environment TEXT,
        inputs TEXT,
        parent TEXT,
        digest TEXT NOT NULL UNIQUE,
        UNIQUE (artifact, number)
    ) STRICT;
    CREATE INDEX versions_by_content ON versions (content);

    -- What happened to a version after it was saved: a check, an acceptance, a sign-off.
    CREATE TABLE events (
        id TEXT PRIMARY KEY,
        version TEXT NOT NULL REFERENCES versions,
        kind TEXT NOT NULL,
        data TEXT NOT NULL REFERENCES blobs,
        created TEXT NOT NULL
    ) STRICT;
    CREATE INDEX events_by_version ON events (version, kind);

    -- What an address or a registry answered, and when. A failure to ask is no answer.
    CREATE TABLE answers (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        kind TEXT NOT NULL,
        asked TEXT NOT NULL,
        data TEXT NOT NULL REFERENCES blobs,
        created TEXT NOT NULL
    ) STRICT;
    CREATE INDEX answers_by_question ON answers (project, kind, asked);

    -- A session's notebook: each cell or script that ran, whatever came of it.
    CREATE TABLE executions (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions,
        data TEXT NOT NULL REFERENCES blobs,
        environment TEXT NOT NULL REFERENCES blobs,
        process INTEGER NOT NULL,
        created TEXT NOT NULL,
        ended TEXT
    ) STRICT;
    CREATE INDEX executions_by_session ON executions (session);

    -- What a version or an execution read. It holds the bytes, unless they were recorded by hash alone.
    CREATE TABLE uses (
        reader TEXT NOT NULL,
        sha256 TEXT NOT NULL,
        PRIMARY KEY (reader, sha256)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX uses_by_content ON uses (sha256);

    -- What was said and decided: messages, plans, findings, comments, and with no session a project's own settings.
    CREATE TABLE entries (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        session TEXT REFERENCES sessions,
        kind TEXT NOT NULL,
        about TEXT NOT NULL,  -- a version's id, a hash or a name, by which it is looked up
        data TEXT NOT NULL,  -- JSON
        created TEXT NOT NULL
    ) STRICT;
    CREATE INDEX entries_by_session ON entries (session, kind);
    CREATE INDEX entries_by_project ON entries (project, kind);
    CREATE INDEX entries_by_subject ON entries (about, kind);

    -- The rows that came in a bundle, by their ids.
    CREATE TABLE imports (
        id TEXT PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        trusted INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;

    -- A hash of each row of the other tables, but for chunks and blobs, which are their own.
    CREATE TABLE seals (
        of TEXT NOT NULL,
        key TEXT NOT NULL,
        sha256 BLOB NOT NULL,
        PRIMARY KEY (of, key)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE jobs (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions,
        kind TEXT NOT NULL,
        request TEXT NOT NULL REFERENCES blobs,
        created TEXT NOT NULL,
        result TEXT REFERENCES blobs,
        finished TEXT
    ) STRICT;

    CREATE TABLE steps (
        job TEXT NOT NULL REFERENCES jobs,
        name TEXT NOT NULL,
        number INTEGER NOT NULL,
        data TEXT NOT NULL REFERENCES blobs,
        created TEXT NOT NULL,
        content TEXT REFERENCES blobs,  -- bytes that go with it, such as a downloaded page
        PRIMARY KEY (job, name)
    ) STRICT;
    """,
)
