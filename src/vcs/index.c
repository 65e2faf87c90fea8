/* index.c: a split index holds only the differences from a shared one. Its "link" extension names
 * that, with a bitmap of the shared entries that are deleted and one of those that are replaced.
 * The replacements come first, in order and without names. */
#include "vcs/index.h"

#include "base/map.h"
#include "base/path.h"
#include "system/clock.h"
#include "system/file.h"
#include "vcs/repository.h"

enum {
    MAX_INDEX_BYTES = 1 << 30,
    FLAG_ASSUME_UNCHANGED = 0x8000,
    FLAG_EXTENDED = 0x4000,
    FLAG_STAGE = 0x3000,
    EXTENDED_SKIP_WORKTREE = 0x4000,
    EXTENDED_INTENT_TO_ADD = 0x2000,
};

/* Reading past the end sets `failed` and gives nothing. */
typedef struct {
    slice rest;
    bool failed;
} cursor;

typedef struct {
    const worktree *tree;
    index_visitor visitor;
    size_t hash_bytes;
    strbuf name; /* Of the last entry, which version 4 builds on. */

    slice shared_hash;     /* Empty unless the index is split. */
    map deleted, replaced; /* Positions in the shared index. */
    VEC(index_entry) replacements;
    uint32_t replacements_used;

    git_repository *repository; /* For the folders of a sparse index. NULL if it did not open. */
    bool has_tried_opening;
} reading;

/* Bytes. */

static slice take(cursor *in, size_t len)
{
    in->failed |= len > in->rest.len;
    slice taken = slice_cut(in->rest, 0, in->failed ? 0 : len);
    in->rest = slice_cut(in->rest, len, in->rest.len);
    return taken;
}

static uint64_t take_number(cursor *in, size_t len)
{
    slice bytes = take(in, len);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.len; i++)
        number = number << 8 | (unsigned char)bytes.ptr[i];
    return number;
}

static uint64_t take_varint(cursor *in)
{
    uint64_t byte = take_number(in, 1), number = byte & 0x7F;
    while (byte & 0x80) {
        byte = take_number(in, 1);
        number = (number + 1) << 7 | (byte & 0x7F);
    }
    return number;
}

static uint64_t take_time(cursor *in)
{
    uint64_t seconds = take_number(in, 4);
    return seconds * NS_PER_SECOND + take_number(in, 4);
}

static index_entry take_entry(cursor *in, uint64_t version, size_t hash_bytes, strbuf *name)
{
    const char *start = in->rest.ptr;
    index_entry entry = {0};
    entry.status.changed_ns = take_time(in);
    entry.status.modified_ns = take_time(in);
    take(in, 4); /* The device. */
    entry.status.inode = take_number(in, 4);
    entry.mode = take_number(in, 4);
    take(in, 8); /* The user and group. */
    entry.status.size = take_number(in, 4);
    slice hash = take(in, hash_bytes);
    memcpy(entry.id.id, hash.ptr, MIN(hash.len, sizeof entry.id.id));

    uint64_t flags = take_number(in, 2), more = flags & FLAG_EXTENDED ? take_number(in, 2) : 0;
    entry.is_conflict = flags & FLAG_STAGE;
    entry.assume_unchanged = flags & FLAG_ASSUME_UNCHANGED;
    entry.skips_worktree = more & EXTENDED_SKIP_WORKTREE;
    entry.intent_to_add = more & EXTENDED_INTENT_TO_ADD;

    uint64_t dropped = version == 4 ? take_varint(in) : name->len;
    in->failed |= dropped > name->len;
    strbuf_truncate(name, name->len - MIN(dropped, name->len));
    slice ahead = in->rest, written = SLICE("");
    slice_next(&ahead, '\0', &written);
    strbuf_add(name, take(in, written.len));
    take(in, version == 4 ? 1 : 8 - (in->rest.ptr - start) % 8);
    entry.path = strbuf_slice(name);
    return entry;
}

/* An EWAH bitmap: each marker word gives a run of equal words, and how many plain words follow. */
static bool take_bitmap(cursor *in, map *positions)
{
    uint64_t bits = take_number(in, 4), words = take_number(in, 4), at = 0;
    cursor body = {take(in, words * 8), in->failed || bits > MAX_INDEX_BYTES / 64};
    while (body.rest.len && !body.failed) {
        uint64_t marker = take_number(&body, 8), run_end = at + (uint32_t)(marker >> 1) * 64ull;
        for (; marker & 1 && at < MIN(run_end, bits); at++)
            map_add(positions, at);
        at = run_end;
        for (uint64_t plain = marker >> 33; plain && !body.failed; plain--, at += 64)
            for (uint64_t word = take_number(&body, 8); word; word &= word - 1)
                map_add(positions, at + __builtin_ctzll(word));
    }
    take(in, 4); /* Where the last marker is. */
    return !body.failed;
}

static void take_extensions(cursor *in, reading *self)
{
    while (!in->failed && in->rest.len > self->hash_bytes) {
        bool is_link = slice_is(take(in, 4), "link");
        cursor body = {.rest = take(in, take_number(in, 4))};
        if (!is_link)
            continue;
        self->shared_hash = take(&body, self->hash_bytes);
        in->failed |= body.failed || (body.rest.len && !(take_bitmap(&body, &self->deleted) &&
                                                         take_bitmap(&body, &self->replaced)));
    }
}

/* Entries. */

/* `path` names the folder, without a closing slash, and is left so. */
static void visit_folder(reading *self, strbuf *path, const git_oid *id)
{
    git_tree *folder = NULL;
    size_t len = path->len;
    if (!self->repository || len >= PATH_MAX_BYTES ||
        git_tree_lookup(&folder, self->repository, id) != 0)
        self->visitor.visit(self->visitor.context, &(index_entry){.path = strbuf_slice(path),
                                                                  .id = *id,
                                                                  .mode = GIT_FILEMODE_TREE,
                                                                  .skips_worktree = true});
    for (size_t i = 0; folder && i < git_tree_entrycount(folder); i++) {
        const git_tree_entry *each = git_tree_entry_byindex(folder, i);
        strbuf_printf(path, "/%s", git_tree_entry_name(each));
        index_entry entry = {.path = strbuf_slice(path),
                             .id = *git_tree_entry_id(each),
                             .mode = git_tree_entry_filemode(each),
                             .skips_worktree = true};
        if (entry.mode == GIT_FILEMODE_TREE)
            visit_folder(self, path, &entry.id);
        else
            self->visitor.visit(self->visitor.context, &entry);
        strbuf_truncate(path, len);
    }
    git_tree_free(folder);
}

static void visit(reading *self, const index_entry *entry)
{
    if (entry->mode != GIT_FILEMODE_TREE) {
        self->visitor.visit(self->visitor.context, entry);
        return;
    }
    if (!self->has_tried_opening)
        repository_open(&self->repository, self->tree->top, NULL);
    self->has_tried_opening = true;
    strbuf path = {0};
    strbuf_add(&path, slice_cut(entry->path, 0, entry->path.len - 1));
    visit_folder(self, &path, &entry->id);
    strbuf_free(&path);
}

static void take_own(reading *self, index_entry entry, uint64_t position)
{
    (void)position;
    if (entry.path.len)
        visit(self, &entry);
    else
        vec_push(&self->replacements, entry);
}

static void take_shared(reading *self, index_entry entry, uint64_t position)
{
    slice path = entry.path;
    if (map_get(&self->replaced, position) && self->replacements_used < self->replacements.len)
        entry = self->replacements.items[self->replacements_used++];
    entry.path = path;
    if (path.len && !map_get(&self->deleted, position))
        visit(self, &entry);
}

/* Files. */

static cg_status read_file(reading *self, const char *path, strbuf *bytes,
                           void (*use)(reading *, index_entry, uint64_t), cg_error *err)
{
    cg_status status = file_read(bytes, path, MAX_INDEX_BYTES, err);
    if (status != CG_OK)
        return status;

    cursor in = {.rest = strbuf_slice(bytes)};
    bool has_signature = slice_is(take(&in, 4), "DIRC");
    uint64_t version = take_number(&in, 4), count = take_number(&in, 4);
    in.failed |= !has_signature || version < 2 || version > 4;

    strbuf_truncate(&self->name, 0);
    for (uint64_t i = 0; i < count && !in.failed; i++) {
        index_entry entry = take_entry(&in, version, self->hash_bytes, &self->name);
        if (!in.failed)
            use(self, entry, i);
    }
    take_extensions(&in, self);
    return in.failed ? cg_fail(err, CG_ECORRUPT, "it is damaged, or of an unknown version") : CG_OK;
}

static cg_status read_shared_file(reading *self, cg_error *err)
{
    strbuf path = {0}, bytes = {0};
    bool is_named = false;
    strbuf_printf(&path, "%s/sharedindex.", self->tree->git_dir);
    for (size_t i = 0; i < self->shared_hash.len; i++) {
        strbuf_printf(&path, "%02x", (unsigned char)self->shared_hash.ptr[i]);
        is_named |= self->shared_hash.ptr[i] != 0;
    }
    cg_status status = is_named ? read_file(self, path.data, &bytes, take_shared, err) : CG_OK;
    strbuf_free(&path);
    strbuf_free(&bytes);
    return status;
}

cg_status index_read(const char *path, const worktree *tree, const gitconfig *settings,
                     index_visitor visitor, cg_error *err)
{
    const char *format = gitconfig_get(settings, "extensions.objectformat");
    reading self = {.tree = tree,
                    .visitor = visitor,
                    .hash_bytes =
                        format && slice_is_any_case(slice_of(format), "sha256") ? 32 : 20};
    strbuf bytes = {0};
    cg_error cause;
    cg_status status = read_file(&self, path, &bytes, take_own, &cause);
    if (status == CG_ENOTFOUND)
        status = CG_OK;
    else if (status == CG_OK)
        status = read_shared_file(&self, &cause);
    if (status != CG_OK)
        cg_error_set(err, "cannot read %s: %s", path, cause.message);

    git_repository_free(self.repository);
    vec_free(&self.replacements);
    map_free(&self.deleted);
    map_free(&self.replaced);
    strbuf_free(&self.name);
    strbuf_free(&bytes);
    return status;
}
