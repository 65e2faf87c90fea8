#include "assist/sessions/pending_edits.h"

#include "assist/sessions/sql.h"
#include "config/root.h"
#include "system/file.h"

#define OF_SESSION " FROM pending_impact WHERE root = ? AND host_session = ?"

void pending_edits_add(session_store *self, const char *host_session, const char *given)
{
    char *path = NULL;
    cg_error cause;
    cg_status status = root_confine_file(&path, self->root, given, &cause);
    if (status != CG_OK)
        session_refuse(self, status, "%s", cause.message);
    else if (!*path)
        session_refuse(self, CG_EINVAL, "give the edited files, not the project's root");
    sql_do(self, "REPLACE INTO pending_impact VALUES (?, ?, ?, " SQL_NOW ")", "ttt", self->root,
           host_session, path);
    free(path);
}

pending_edit_vec pending_edits_list(session_store *self, const char *host_session)
{
    pending_edit_vec edits = {0};
    each_row(row, self, "SELECT path, recorded_at, " SQL_IMPACT_EXPIRED OF_SESSION " ORDER BY 3, 1",
             "tt", self->root, host_session)
        pool_push(&self->pool, &edits,
                  (pending_edit){sql_copy(self, row, 0), sql_copy(self, row, 1),
                                 .is_expired = sqlite3_column_int(row, 2)});
    return edits;
}

static uint64_t content_of(session_store *self, const char *path)
{
    strbuf text = {0};
    const char *absolute = arena_format(&self->pool, "%s/%s", self->root, path);
    bool is_read = file_read(&text, absolute, self->settings->index.max_file_bytes, NULL) == CG_OK;
    uint64_t hash = is_read ? hash_content(strbuf_slice(&text), 0).low : 0;
    strbuf_free(&text);
    return hash;
}

void pending_edits_note_contents(session_store *self, pending_edit_vec *edits)
{
    while (edits->len && vec_last(edits).is_expired)
        edits->len--;
    vec_each(edit, edits)
        edit->content = content_of(self, edit->path);
}

uint32_t pending_edits_clear(session_store *self, const char *host_session,
                             pending_edit_vec reviewed)
{
    uint32_t cleared = 0;
    vec_each(edit, &reviewed) {
        if (content_of(self, edit->path) == edit->content) {
            sql_do(self, "DELETE" OF_SESSION " AND path = ?", "ttt", self->root, host_session,
                   edit->path);
            cleared++;
        }
    }
    return cleared;
}
