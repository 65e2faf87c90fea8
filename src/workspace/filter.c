/* filter.c: applies the settings `include` and `exclude` to a path. */
#include "workspace/filter.h"

#include "base/hash.h"
#include "lang/language.h"

const ignore_rules *filter_patterns(arena *pool, const string_vec *patterns)
{
    const ignore_rules *rules = NULL;
    vec_each(pattern, patterns) {
        /* People write "./src" for what git spells "/src". */
        const char *text = *pattern + slice_starts_with(slice_of(*pattern), "./");
        rules = ignore_parse(pool, slice_of(text), 0, rules);
    }
    return rules;
}

static uint64_t digest_of(const string_vec *patterns)
{
    uint64_t digest = 0;
    vec_each(pattern, patterns)
        digest = hash_mix(digest, hash_text(slice_of(*pattern)));
    return digest;
}

uint64_t filter_digest(const index_config *settings)
{
    return hash_mix(hash_mix(settings->max_file_bytes, digest_of(&settings->include)),
                    digest_of(&settings->exclude));
}

void filter_init(file_filter *out, const index_config *settings)
{
    *out = (file_filter){.max_bytes = settings->max_file_bytes, .digest = filter_digest(settings)};
    out->include = filter_patterns(&out->pool, &settings->include);
    out->exclude = filter_patterns(&out->pool, &settings->exclude);
}

/* Whether the rules match the file or a folder above it. */
static bool matches_path_or_ancestor(const ignore_rules *rules, const char *path)
{
    if (!rules)
        return false;
    char *folder = cg_strdup(path);
    bool matches = ignore_matches(rules, slice_of(path), false);
    for (char *end; !matches && (end = strrchr(folder, '/'));) {
        *end = '\0';
        matches = ignore_matches(rules, slice_of(folder), true);
    }
    free(folder);
    return matches;
}

bool filter_admits(const file_filter *self, const char *path)
{
    if (matches_path_or_ancestor(self->exclude, path))
        return false;
    /* A manifest or a neighbour's file is admitted even if `include` leaves it out. */
    return !self->include || path_leaves_root(slice_of(path)) ||
           matches_path_or_ancestor(self->include, path) ||
           language_may_be_manifest(slice_of(path));
}

void filter_free(file_filter *self)
{
    arena_free(&self->pool);
}
