#include "lang/rust/lock.h"

#include "lang/common/spelling.h"

/* What stands between the first and the last quote. */
static slice quoted_in(slice line)
{
    const char *open = memchr(line.ptr, '"', line.len), *close = slice_find_last(line, '"');
    return open < close ? (slice){open + 1, close - open - 1} : SLICE("");
}

/* Reads the next package of that name, and moves *rest past it. */
static locked_package next_named(arena *pool, const char **rest, slice name)
{
    const char *start = strstr(*rest, arena_format(pool, "\nname = \"%.*s\"", SLICE_ARGS(name)));
    if (!start)
        return (locked_package){0};
    const char *end = strstr(start, "\n[");
    *rest = end ? end : start + strlen(start);
    locked_package found = {name};
    for (slice lines = {start, *rest - start}, line; slice_next(&lines, '\n', &line);) {
        if (slice_starts_with(line, "version = "))
            found.version = quoted_in(line);
        else if (slice_starts_with(line, "source = "))
            found.source = quoted_in(line);
        else if (slice_starts_with(line, "dependencies = "))
            found.dependencies = lines;
    }
    return found;
}

locked_package lock_named(arena *pool, const char *lock, slice name)
{
    return next_named(pool, &lock, name);
}

locked_package lock_find(arena *pool, const char *lock, slice name, slice version)
{
    locked_package found;
    do
        found = next_named(pool, &lock, name);
    while (found.name.len &&
           (version.len ? !slice_equals(found.version, version) : found.source.len));
    return found;
}

/* Versions are compatible up to their first number that is not 0, and a lock has one of each. */
static bool allows(slice requirement, slice version)
{
    while (requirement.len && !char_is_digit(*requirement.ptr))
        requirement = slice_cut(requirement, 1, requirement.len);
    for (slice wanted, own;
         slice_next(&requirement, '.', &wanted) && slice_next(&version, '.', &own);)
        if (!slice_is(wanted, "0") || !slice_is(own, "0"))
            return slice_equals(wanted, own);
    return false;
}

/* An entry is "NAME", or "NAME VERSION" if the lock has several of that name. */
locked_package lock_dependency(arena *pool, const char *lock, const locked_package *owner,
                               slice wanted, slice requirement)
{
    slice name = {0}, version = {0};
    size_t count = 0;
    bool is_allowed = false;
    for (slice lines = owner->dependencies, line; !is_allowed && slice_next(&lines, '\n', &line);) {
        slice entry = quoted_in(line), own = {0};
        slice_next(&entry, ' ', &own);
        if (own.len != wanted.len || !slice_equals(replace_char(pool, own, '-', '_'), wanted))
            continue;
        name = own;
        slice_next(&entry, ' ', &version);
        is_allowed = allows(requirement, version);
        count++;
    }
    if (!is_allowed && count != 1)
        return (locked_package){0};
    return version.len ? lock_find(pool, lock, name, version) : lock_named(pool, lock, name);
}
