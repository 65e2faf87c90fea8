#include "assist/sessions/texts.h"

#include <ctype.h>

#include "analysis/search/words.h"
#include "assist/sessions/sql.h"
#include "base/text.h"
#include "base/utf8.h"
#include "system/stamp.h"
#include "workspace/docs.h"
#include "workspace/redact.h"

enum {
    PASSAGE_BYTES = 1200,
    BATCH_BYTES = 1 << 20, /* Of one text in one transaction. No doc or memory is longer. */
    MAX_QUERY_WORDS = 64,
    MAX_NAMED_SKIPS = 5,
};

static void append_plain(strbuf *out, slice text)
{
    size_t start = out->len;
    utf8_append_valid(out, text_without_bom(text));
    for (size_t i = start; i < out->len; i++)
        if (!out->data[i])
            out->data[i] = ' ';
    text_end_lines_in_lf(out); /* A progress bar writes lone CRs. */
}

/* A long line is broken after the last space that fits, else between two characters. */
static size_t place_to_break(slice line)
{
    const char *space = slice_find_last(slice_cut(line, 0, TEXTS_MAX_LINE_BYTES), ' ');
    size_t len = space ? (size_t)(space + 1 - line.ptr) : TEXTS_MAX_LINE_BYTES;
    while (!space && (line.ptr[len] & 0xC0) == 0x80)
        len--;
    return len;
}

static void append_wrapped(strbuf *out, slice text)
{
    for (slice line; slice_next(&text, '\n', &line); strbuf_putc(out, '\n')) {
        while (line.len > TEXTS_MAX_LINE_BYTES) {
            size_t len = place_to_break(line);
            strbuf_printf(out, "%.*s\n", (int)len, line.ptr);
            line = slice_cut(line, len, line.len);
        }
        strbuf_add(out, line);
    }
}

static void put(session_store *self, resource r, const char *root, uint64_t stamp,
                const strbuf *body)
{
    const char *kind = resource_folders[r.folder];
    sql_do(self, "DELETE FROM texts WHERE kind = ? AND root = ? AND name = ?", "ttt", kind, root,
           r.name);
    sql_do(self, "INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, " SQL_NOW ", ?)", "tttit", kind, root,
           r.name, (int64_t)stamp, strbuf_text(body));
    sql_do(self, "INSERT INTO unindexed VALUES (last_insert_rowid(), ?, 0, 1)", "i",
           (int64_t)body->len);
}

/* Secrets are redacted before the lines are broken, which could split one. */
size_t texts_put(session_store *self, resource r, slice body)
{
    strbuf plain = {0}, safe = {0}, wrapped = {0};
    append_plain(&plain, body);
    bool is_source = r.folder == FOLDER_SOURCES;
    size_t hidden = is_source ? redact_append(&safe, strbuf_slice(&plain), SIZE_MAX) : 0;
    append_wrapped(&wrapped, strbuf_slice(is_source ? &safe : &plain));
    put(self, r, "", STAMP_NONE, &wrapped);
    strbuf_free(&plain);
    strbuf_free(&safe);
    strbuf_free(&wrapped);
    return hidden;
}

/* Commit reviews can be read like texts, but they are records and are not searched. */
#define STORED                                                                                  \
    "WITH stored AS (SELECT kind, name, body, added_at FROM texts WHERE root = '' UNION ALL"    \
    " SELECT 'reviews', key, json, written_at FROM records WHERE kind = '" RECORD_COMMIT_REVIEW \
    "') "

bool texts_read(session_store *self, strbuf *out, resource r)
{
    sqlite3_stmt *row =
        sql_query(self, STORED "SELECT body FROM stored WHERE kind = ? AND name = ?", "tt",
                  resource_folders[r.folder], r.name);
    bool exists = sql_step(self, row);
    if (exists && out)
        strbuf_add(out, database_bytes(row, 0));
    sqlite3_reset(row);
    return exists;
}

text_vec texts_list(session_store *self, resource_folder folder)
{
    text_vec names = {0};
    each_row(row, self,
             STORED "SELECT name FROM stored WHERE kind = ? ORDER BY added_at DESC, name", "t",
             resource_folders[folder])
        pool_push(&self->pool, &names, sql_copy(self, row, 0));
    return names;
}

static bool sync_doc(session_store *self, const doc_file *file, cg_error *err)
{
    uint64_t stamp =
        sql_do(self, "SELECT stamp FROM texts WHERE kind = 'docs' AND root = ? AND name = ?", "tt",
               self->root, file->path);
    if (stamp_holds(stamp, file->stamp))
        return true;
    strbuf body = {0}, plain = {0};
    bool is_read = docs_read(&body, self->root, file->path, err) == CG_OK;
    append_plain(&plain, strbuf_slice(&body));
    if (is_read)
        put(self, (resource){FOLDER_DOCS, file->path}, self->root, file->stamp, &plain);
    strbuf_free(&plain);
    strbuf_free(&body);
    return is_read;
}

/* Deletes this worktree's docs that are not in `kept`, and all those of worktrees that are gone. */
static void drop_other_docs(session_store *self, const map *kept)
{
    u64_vec gone = {0};
    each_row(row, self, "SELECT id, root, name FROM texts WHERE kind = 'docs'", "") {
        const char *root = sql_column(row, 1);
        if (strcmp(root, self->root) == 0 ? !map_get(kept, hash_text(database_bytes(row, 2)))
                                          : !file_exists(root))
            vec_push(&gone, sqlite3_column_int64(row, 0));
    }
    vec_each(id, &gone)
        sql_do(self, "DELETE FROM texts WHERE id = ?", "i", (int64_t)*id);
    vec_free(&gone);
}

skipped_docs texts_sync_docs(session_store *self, workspace *base)
{
    doc_list found = {0};
    docs_list(&found, base);
    map kept = {0};
    skipped_docs skipped = {0};
    vec_each(file, &found.files) {
        cg_error cause;
        if (sync_doc(self, file, &cause))
            map_add(&kept, hash_text(slice_of(file->path)));
        else if (skipped.count++ < MAX_NAMED_SKIPS)
            pool_push(&self->pool, &skipped.first,
                      (skipped_file){arena_strdup(&self->pool, slice_of(file->path)),
                                     arena_strdup(&self->pool, slice_of(cause.message))});
    }
    drop_other_docs(self, &kept);
    map_free(&kept);
    doc_list_free(&found);
    return skipped;
}

source_progress_vec texts_progress(session_store *self, const char *source_id)
{
    source_progress_vec found = {0};
    each_row(row, self,
             "SELECT name, bytes, next_byte FROM unindexed CROSS JOIN texts USING (id)"
             " WHERE kind = 'sources' AND bytes > ? AND name = coalesce(?, name)",
             "it", (int64_t)BATCH_BYTES, source_id)
        pool_push(&self->pool, &found,
                  (source_progress){sql_copy(self, row, 0), sqlite3_column_int64(row, 1),
                                    sqlite3_column_int64(row, 2)});
    return found;
}

/* The tokenizer keeps "parseDate" whole, so the parts of such names are indexed beside it. */
static void add_name_parts(strbuf *out, slice text)
{
    slice rest = text;
    for (slice word; word_next(&rest, &word);) {
        const char *end = word.ptr + word.len;
        if ((word.ptr > text.ptr && isalnum((unsigned char)word.ptr[-1])) ||
            (end < text.ptr + text.len && isalnum((unsigned char)*end)))
            strbuf_printf(out, "%.*s ", SLICE_ARGS(word));
    }
}

/* A passage is whole lines, up to a Markdown heading or PASSAGE_BYTES. */
static slice next_passage(slice *rest, uint32_t *lines)
{
    const char *start = rest->ptr;
    size_t len = 0;
    for (slice line; slice_next(rest, '\n', &line);) {
        len = line.ptr + line.len - start;
        ++*lines;
        if (len >= PASSAGE_BYTES || slice_starts_with(*rest, "# ") ||
            slice_starts_with(*rest, "##"))
            break;
    }
    return (slice){start, len};
}

/* Indexes a batch of the text from where the last one stopped, and gives its size. */
static size_t index_text(session_store *self, int64_t id)
{
    sqlite3_stmt *row = sql_query(
        self, "SELECT body, next_byte, next_line FROM unindexed JOIN texts USING (id) WHERE id = ?",
        "i", id);
    if (!sql_step(self, row))
        return 0;
    slice body = database_bytes(row, 0);
    slice start = slice_cut(body, sqlite3_column_int64(row, 1), body.len), rest = start;
    uint32_t line = sqlite3_column_int64(row, 2);
    strbuf parts = {0};
    while (rest.len && start.len - rest.len < BATCH_BYTES) {
        int64_t rowid = id << 32 | line;
        slice text = next_passage(&rest, &line);
        strbuf_truncate(&parts, 0);
        add_name_parts(&parts, text);
        sql_do(self, "INSERT INTO passages (rowid, body, terms) VALUES (?, CAST(? AS TEXT), ?)",
               "ibt", rowid, text, strbuf_text(&parts));
    }
    strbuf_free(&parts);
    sqlite3_reset(row);
    if (rest.len)
        sql_do(self, "UPDATE unindexed SET next_byte = ?, next_line = ? WHERE id = ?", "iii",
               (int64_t)(body.len - rest.len), (int64_t)line, id);
    else
        sql_do(self, "DELETE FROM unindexed WHERE id = ?", "i", id);
    return start.len - rest.len;
}

/* Indexes a batch of the texts of those kinds, or of the one with that name, the shortest first.
 * True if some may be left. */
static bool index_batch(session_store *self, const char *kinds, const char *name)
{
    u64_vec waiting = {0};
    each_row(row, self,
             "SELECT id FROM unindexed CROSS JOIN texts USING (id)"
             " WHERE instr(?, kind) AND name = coalesce(?, name) ORDER BY bytes",
             "tt", kinds, name)
        vec_push(&waiting, sqlite3_column_int64(row, 0));
    size_t done = 0;
    for (uint32_t i = 0; i < waiting.len && done < BATCH_BYTES; i++)
        done += index_text(self, waiting.items[i]);
    vec_free(&waiting);
    return done >= BATCH_BYTES;
}

void texts_catch_up(session_store *self, const char *source_id)
{
    for (bool has_more = true; has_more;) {
        session_begin(self, SESSION_WRITE);
        has_more = index_batch(self, source_id ? "sources" : "docs memories sources", source_id);
        has_more &= session_finish(self, NULL) == CG_OK;
        if (has_more)
            session_yield();
    }
}

/* Each word is quoted, so nothing that was typed is read as FTS5's syntax. */
static void build_match(strbuf *out, slice query, bool skip_common)
{
    word_reader reader = {0};
    u32_vec terms = {0};
    slice word;
    for (int count = 0; count < MAX_QUERY_WORDS && word_next(&query, &word); count++) {
        terms.len = 0;
        words_of_prose(&reader, word, &terms);
        if (terms.len || !skip_common)
            strbuf_printf(out, "%s\"%.*s\"", out->len ? " OR " : "", SLICE_ARGS(word));
    }
    vec_free(&terms);
    word_reader_free(&reader);
}

void texts_search(session_store *self, const char *query, const char *source_id,
                  bool (*take)(void *context, passage found), void *context)
{
    while (index_batch(self, source_id ? "sources" : "docs memories", source_id))
        continue;
    strbuf match = {0};
    build_match(&match, slice_of(query), true);
    if (!match.len)
        build_match(&match, slice_of(query), false);
    sqlite3_stmt *row = sql_query(
        self,
        "SELECT t.id, kind, name, passages.rowid & 0xFFFFFFFF,"
        " substr(snippet(passages, 0, '', '', '…', 40), 1, 400)"
        " FROM passages CROSS JOIN texts t ON t.id = passages.rowid >> 32 WHERE passages MATCH ?1"
        " AND iif(?2 IS NULL, kind = 'memories' OR root = ?3, kind = 'sources' AND name = ?2)"
        " ORDER BY rank",
        "ttt", match.len ? match.data : "\"\"", source_id, self->root);
    map seen = {0};
    for (bool wants_more = true; wants_more && sql_step(self, row);) {
        if (!source_id && !map_add(&seen, sqlite3_column_int64(row, 0)))
            continue;
        resource where = {INDEX_OF(sql_column(row, 1), resource_folders), sql_copy(self, row, 2)};
        wants_more =
            take(context, (passage){where, sqlite3_column_int(row, 3), sql_copy(self, row, 4)});
    }
    sqlite3_reset(row);
    map_free(&seen);
    strbuf_free(&match);
}
