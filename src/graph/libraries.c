/* libraries.c: keeps a revision's library tables and frameworks in step with its files. */
#include "graph/update.h"
#include "lang/extract.h"

const frameworks *graph_frameworks(const graph *self, file_id file)
{
    return frameworks_of(graph_ecosystem(self, file), self->own_frameworks);
}

const own_frameworks *graph_own_frameworks(const graph *self)
{
    return self->own_frameworks;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const named_text *)a)->path.ptr, ((const named_text *)b)->path.ptr);
}

void graph_find_frameworks(graph *self)
{
    named_text_vec files = {0};
    for (file_id file = 1; file < self->file_limit; file++) {
        const unit *each = graph_unit(self, file);
        const char *text = each && each->content->lang == &language_framework
                               ? facts_metadata(unit_facts(each), FRAMEWORK_META_TEXT, 0)
                               : NULL;
        if (text)
            vec_push(&files, (named_text){slice_of(each->path), slice_of(text)});
    }
    vec_sort(&files, compare_paths);
    self->own_frameworks = own_frameworks_of(&files);
    vec_free(&files);
}

static const char *path_of(update *u, const frameworks *owner, const named_text *table)
{
    return library_path(&u->workers[0].pool, owner->rules, table->path);
}

/* `placed` holds the hashes of paths. Of two tables with one path, the first counts. */
static void place_tables(update *u, const frameworks *known, map *placed)
{
    extractor *parser = extractor_new();
    vec_each(table, &known->library) {
        const char *path = path_of(u, known, table);
        const language *lang = language_for_path(table->path);
        facts *parsed;
        if (!lang || lang->ecosystem != known->rules ||
            !map_add(placed, hash_text(slice_of(path))) ||
            extract_facts(&parsed, parser, lang, table->text, NULL, NULL) != CG_OK)
            continue;
        source *content = source_new(facts_key(lang, table->text), parsed, (slice){0});
        update_place(u, path, content);
        source_release(content);
    }
    extractor_free(parser);
}

static bool has_tables(update *u, const frameworks *known)
{
    return known->library.len &&
           graph_file(u->base, slice_of(path_of(u, known, known->library.items)));
}

/* Every edge may rest on a row or a table, so all files are linked again. */
static void renew(update *u, map *seen, map *placed)
{
    for (const language *const *each = languages; *each; each++) {
        const frameworks *old = frameworks_of((*each)->ecosystem, u->base->own_frameworks);
        if (!has_tables(u, old) || !map_add(seen, (uintptr_t)old->rules))
            continue;
        place_tables(u, frameworks_of(old->rules, u->next->own_frameworks), placed);
        vec_each(table, &old->library)
            if (map_add(placed, hash_text(slice_of(path_of(u, old, table)))))
                update_place(u, path_of(u, old, table), NULL);
    }
    for (file_id file = 1; file < u->base->file_limit; file++) {
        const unit *kept = graph_unit(u->next, file);
        if (kept && kept->summary.ptr)
            update_reopen(u, file);
    }
}

void update_place_libraries(update *u, const graph_change *changes, uint32_t count)
{
    bool touches_frameworks = false;
    for (uint32_t i = 0; i < count; i++)
        touches_frameworks |= language_framework.claims(slice_of(changes[i].path));
    if (touches_frameworks)
        graph_find_frameworks(u->next);

    map seen = {0}, placed = {0};
    if (u->next->own_frameworks != u->base->own_frameworks)
        renew(u, &seen, &placed);
    for (uint32_t i = 0; i < count; i++) {
        const language *lang = changes[i].content ? changes[i].content->lang : NULL;
        if (!lang || lang->is_manifest || !map_add(&seen, (uintptr_t)lang->ecosystem))
            continue;
        const frameworks *known = frameworks_of(lang->ecosystem, u->next->own_frameworks);
        if (!has_tables(u, known))
            place_tables(u, known, &placed);
    }
    map_free(&seen);
    map_free(&placed);
}
