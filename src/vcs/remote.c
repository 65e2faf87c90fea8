/* remote.c: libgit2 1.5 knows nothing of where a push goes, and leaks 20 KB for each setting
 * whenever it looks up a remote. */
#include "vcs/remote.h"

#include "vcs/gitconfig.h"

/* Where "SOURCE:DESTINATION" takes the reference, or NULL. Each side may have one star. */
static const char *apply_refspec(arena *pool, const char *refspec, const char *reference)
{
    refspec += *refspec == '+';
    const char *colon = refspec + strcspn(refspec, ":"), *to = *colon ? colon + 1 : refspec;
    const char *star = memchr(refspec, '*', colon - refspec), *to_star = strchr(to, '*');
    slice name = slice_of(reference), from = {refspec, colon - refspec};
    if (!star || !to_star)
        return slice_equals(from, name) ? arena_strdup(pool, slice_of(to)) : NULL;

    slice head = {refspec, star - refspec}, tail = {star + 1, colon - star - 1};
    if (name.len < head.len + tail.len || !slice_equals(slice_cut(name, 0, head.len), head) ||
        !slice_equals(slice_cut(name, name.len - tail.len, name.len), tail))
        return NULL;
    return arena_format(pool, "%.*s%.*s%s", (int)(to_star - to), to,
                        SLICE_ARGS(slice_cut(name, head.len, name.len - tail.len)), to_star + 1);
}

/* Maps a reference by the first of the remote's refspecs under `key` that matches it. */
static const char *map_reference(const gitconfig *settings, arena *pool, const char *remote,
                                 const char *key, const char *reference)
{
    const char *mapped = NULL;
    vec_each(entry, &settings->entries)
        if (!mapped && remote && reference && entry->value &&
            slice_is(gitconfig_subsection(entry, "remote", key), remote))
            mapped = apply_refspec(pool, entry->value, reference);
    return mapped;
}

/* The remote named `origin`, or else the first one. */
static const char *usual_remote(const gitconfig *settings, arena *pool)
{
    const char *chosen = NULL;
    vec_each(entry, &settings->entries) {
        slice name = gitconfig_subsection(entry, "remote", "url");
        name = name.len ? name : gitconfig_subsection(entry, "remote", "pushurl");
        if (name.len && (!chosen || slice_is(name, "origin")))
            chosen = arena_strdup(pool, name);
    }
    return chosen;
}

/* A branch may track a local one, of the remote ".", which is nowhere to push to. */
static const char *value_of(const gitconfig *settings, arena *pool, const char *name)
{
    const char *value = gitconfig_get(settings, name);
    return value && *value && strcmp(value, ".") != 0 ? arena_strdup(pool, slice_of(value)) : NULL;
}

static bool is(const char *text, const char *wanted)
{
    return text && wanted && strcmp(text, wanted) == 0;
}

static remote_route find_route(const gitconfig *settings, const char *branch, arena *pool)
{
    const char *remote = value_of(settings, pool, arena_format(pool, "branch.%s.remote", branch));
    const char *merged = value_of(settings, pool, arena_format(pool, "branch.%s.merge", branch));
    const char *choices[] = {
        value_of(settings, pool, arena_format(pool, "branch.%s.pushremote", branch)),
        value_of(settings, pool, "remote.pushdefault"), remote, usual_remote(settings, pool)};
    remote_route route = {map_reference(settings, pool, remote, "fetch", merged)};
    for (size_t i = 0; i < COUNT_OF(choices) && !route.push_remote; i++)
        route.push_remote = choices[i];

    const char *own = arena_format(pool, BRANCHES "%s", branch);
    const char *mode = gitconfig_get(settings, "push.default");
    bool is_triangular = remote && !is(remote, route.push_remote);
    const char *destination = map_reference(settings, pool, route.push_remote, "push", own);
    bool follows_upstream = is(mode, "upstream") || is(mode, "tracking");
    if (!destination && follows_upstream && !is_triangular)
        destination = merged;
    route.needs_no_refspec =
        destination || is(mode, "current") ||
        (!follows_upstream && !is(mode, "nothing") && (is_triangular || is(merged, own)));
    route.pushed =
        map_reference(settings, pool, route.push_remote, "fetch", destination ? destination : own);
    return route;
}

remote_route remote_route_of(const worktree *tree, const char *branch, arena *pool)
{
    gitconfig settings;
    gitconfig_load(&settings, tree, NULL);
    remote_route route = find_route(&settings, branch, pool);
    gitconfig_free(&settings);
    return route;
}
