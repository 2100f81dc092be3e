-- The full-text index under results/search/. It is no part of the catalog.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    capture_id TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL UNIQUE,
    -- The Document, as MessagePack under zlib.
    packed BLOB NOT NULL
);

-- Words arrive in their normal form, so the tokenizer only has to split at spaces.
CREATE VIRTUAL TABLE words USING fts5(title, text, content = '', tokenize = 'ascii');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);

-- Every latest capture up to this `seq` of the catalog is indexed.
CREATE TABLE progress (seq INTEGER NOT NULL);
INSERT INTO progress VALUES (0);
