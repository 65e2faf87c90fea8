#include "assist/sessions/erase.h"

#include "assist/sessions/context.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/sql.h"

/* The search index only marks a passage as deleted, and keeps its words until it is merged. */
static void purge(session_store *self)
{
    sql_do(self, "INSERT INTO passages (passages) VALUES ('optimize')", "");
    self->needs_vacuum = true;
}

void erase_source(session_store *self, const char *id)
{
    if (!sql_do(self, "DELETE FROM texts WHERE kind = 'sources' AND name = ? RETURNING 1", "t", id))
        session_refuse(self, CG_ENOTFOUND, "nothing was ingested as %s", id);
    purge(self);
}

/* ?1 is the id of a memory, or that of a session for all of its memories. */
#define CHOSEN "(SELECT id FROM memories WHERE ?1 IN (id, session))"

static void drop_memories(session_store *self, const char *id)
{
    sql_do(self, "DELETE FROM texts WHERE kind = 'memories' AND name IN " CHOSEN, "t", id);
    sql_do(self, "DELETE FROM anchors WHERE memory IN " CHOSEN, "t", id);
    sql_do(self, "DELETE FROM used WHERE memory IN " CHOSEN, "t", id);
    sql_do(self, "DELETE FROM memories WHERE id IN " CHOSEN, "t", id);
}

void erase_memory(session_store *self, const char *id)
{
    memory_begin_change(self, id, "memory_deleted");
    drop_memories(self, id);
    purge(self);
}

int64_t erase_session(session_store *self, const char *id)
{
    context_require(self, id, NEED_OWNER);
    int64_t memories = sql_do(self, "SELECT count(*) FROM memories WHERE session = ?", "t", id);
    drop_memories(self, id);
    sql_do(self, "DELETE FROM used WHERE session = ?", "t", id);
    sql_do(self, "DELETE FROM shares WHERE session = ?", "t", id);
    sql_do(self, "DELETE FROM events WHERE session = ?", "t", id);
    sql_do(self, "DELETE FROM sessions WHERE id = ?", "t", id);
    purge(self);
    return memories;
}
