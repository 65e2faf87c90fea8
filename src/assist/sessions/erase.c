#include "assist/sessions/erase.h"

#include "assist/sessions/context.h"
#include "assist/sessions/sql.h"

/* ?1 is the id of a memory, or that of a session for all of its memories. */
#define CHOSEN "(SELECT id FROM memories WHERE ?1 IN (id, session))"

static void drop_memories(session_store *self, const char *id)
{
    sql_do(self, "DELETE FROM texts WHERE kind = 'memories' AND name IN " CHOSEN, "t", id);
    sql_do(self, "DELETE FROM anchors WHERE memory IN " CHOSEN, "t", id);
    sql_do(self, "DELETE FROM used WHERE memory IN " CHOSEN, "t", id);
    sql_do(self, "DELETE FROM memories WHERE id IN " CHOSEN, "t", id);
}

static int64_t erase_session(session_store *self, const char *id)
{
    context_require(self, id, NEED_OWNER);
    int64_t memories = sql_do(self, "SELECT count(*) FROM memories WHERE session = ?", "t", id);
    drop_memories(self, id);
    sql_do(self, "DELETE FROM used WHERE session = ?", "t", id);
    sql_do(self, "DELETE FROM shares WHERE session = ?", "t", id);
    sql_do(self, "DELETE FROM events WHERE session = ?", "t", id);
    sql_do(self, "DELETE FROM sessions WHERE id = ?", "t", id);
    return memories;
}

int64_t erase(session_store *self, const char *target)
{
    resource r;
    int64_t memories = 0;
    if (!resource_parse(&r, target)) {
        memories = erase_session(self, target);
    } else if (r.folder == FOLDER_MEMORIES) {
        memory_begin_change(self, r.name, "memory_deleted");
        drop_memories(self, r.name);
        memories = 1;
    } else if (r.folder != FOLDER_SOURCES) {
        session_refuse(self, CG_EINVAL, "only a source, a memory or a session can be deleted");
    } else if (!sql_do(self, "DELETE FROM texts WHERE kind = 'sources' AND name = ? RETURNING 1",
                       "t", r.name)) {
        session_refuse(self, CG_ENOTFOUND, "nothing was ingested as %s", r.name);
    }

    /* The search index only marks a passage as deleted, and keeps its words until it is merged. */
    sql_do(self, "INSERT INTO passages (passages) VALUES ('optimize')", "");
    self->needs_vacuum = true;
    return memories;
}
