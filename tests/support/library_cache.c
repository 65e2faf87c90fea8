/* library_cache.c: each new graph parses its library tables, which would be most of the work of a
 * test that links thousands of small graphs. The linker sends extract_facts() here, where a table
 * is parsed once in each test. All other text is parsed as usual. */
#include <pthread.h>

#include "base/map.h"
#include "lang/extract.h"
#include "lang/frameworks.h"

__typeof__(extract_facts) real_extract_facts __asm__("__real_extract_facts");
__typeof__(extract_facts) cached_extract_facts __asm__("__wrap_extract_facts");

static bool is_library_table(const language *lang, slice text)
{
    vec_each(table, &frameworks_of(lang->ecosystem, NULL)->library)
        if (table->text.ptr == text.ptr)
            return true;
    return false;
}

cg_status cached_extract_facts(facts **out, extractor *self, const language *lang, slice text,
                               parse_cache *cache, cg_error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static map tables;
    if (!is_library_table(lang, text))
        return real_extract_facts(out, self, lang, text, cache, err);

    pthread_mutex_lock(&lock);
    facts *table = map_get_pointer(&tables, (uintptr_t)text.ptr);
    cg_status status = table ? CG_OK : real_extract_facts(&table, self, lang, text, cache, err);
    if (status == CG_OK)
        map_put_pointer(&tables, (uintptr_t)text.ptr, table);
    pthread_mutex_unlock(&lock);
    if (status != CG_OK)
        return status;
    return facts_decode(out, cg_memdup(table->record.ptr, table->record.len), table->record.len,
                        err);
}
