#include "assist/sessions/identity.h"

#include "base/hash.h"
#include "base/path.h"
#include "system/clock.h"
#include "system/folder.h"
#include "system/stamp.h"
#include "vcs/repository.h"

enum {
    MAX_ENTRIES = 64
};

/* Inodes are reused, so the id includes the time of birth; where the file system has none, the path
 * and the time of a file that only `git init` writes. Device numbers change at a boot. */
uint64_t identity_of_folder(const char *path)
{
    file_info info = file_stat(path);
    if (info.problem)
        return 0;
    uint64_t birth = file_birth_ns(path);
    if (!birth) {
        char *name = cg_format("%s/description", path);
        birth = hash_mix(hash_text(slice_of(path)), file_stat(name).modified_ns / NS_PER_SECOND);
        free(name);
    }
    return hash_mix(info.inode, birth) | 1;
}

identity identity_of(arena *pool, const char *root)
{
    identity self = {0};
    if (!worktree_around(&self.git, pool, root))
        self.git = (worktree){0};
    const char *folder = self.git.common_dir ? self.git.common_dir : root;
    slice whole = slice_of(folder);
    self.path = arena_strdup(pool, slice_ends_with(whole, "/.git") ? path_folder(whole) : whole);
    self.id = identity_of_folder(folder);
    self.born_at = file_birth_ns(folder);
    return self;
}

/* Times with no fraction are skipped, since an archive may give one to all its files. */
static void add_entries(u64_vec *out, const char *folder)
{
    string_vec paths = {0};
    folder_list(folder, "", &paths);
    string_vec_sort(&paths);
    for (uint32_t i = 0; i < MIN(paths.len, MAX_ENTRIES); i++) {
        uint64_t time = file_lstat(paths.items[i]).modified_ns;
        if (time % NS_PER_SECOND)
            vec_push(out, hash_mix(hash_text(path_name(slice_of(paths.items[i]))),
                                   hash_mix(time / NS_PER_SECOND, time % NS_PER_SECOND)));
    }
    string_vec_free(&paths);
}

uint64_t identity_stamp(const identity *self)
{
    arena pool = {0};
    u64_vec parts = {0};
    const char *git = self->git.common_dir;
    const char *log = git ? arena_format(&pool, "%s/logs/HEAD", git) : NULL;
    if (git)
        vec_push(&parts, stamp_of_path(arena_format(&pool, "%s/config", git)));
    if (log && file_exists(log))
        vec_push(&parts, stamp_of_path(log));
    else
        add_entries(&parts, self->path);
    uint64_t stamp = hash_text(slice_of(self->path));
    vec_each(part, &parts)
        stamp = hash_mix(stamp, *part);
    vec_free(&parts);
    arena_free(&pool);
    return stamp;
}

/* NULL outside git, and where libgit2 cannot read the repository. */
static git_repository *open_repository(const identity *self)
{
    git_repository *repository = NULL;
    if (self->git.top)
        repository_open(&repository, self->git.top, NULL);
    return repository;
}

void evidence_gather(evidence *out, const identity *of)
{
    *out = (evidence){0};
    add_entries(&out->entries, of->path);

    arena pool = {0};
    const char *url = of->git.top ? repository_setting(&of->git, &pool, "remote.origin.url") : NULL;
    out->remote = url ? hash_text(slice_of(url)) : 0;
    arena_free(&pool);

    /* HEAD is used and not the root commit, which all repositories from one template share. */
    git_oid head;
    git_repository *repository = open_repository(of);
    if (repository && git_reference_name_to_id(&head, repository, "HEAD") == 0)
        vec_push(&out->commits, cg_strdup(git_oid_tostr_s(&head)));
    git_repository_free(repository);
}

void evidence_free(evidence *self)
{
    string_vec_free(&self->commits);
    vec_free(&self->entries);
}

static bool has_any_commit(const identity *self, const string_vec *commits)
{
    git_repository *repository = commits->len ? open_repository(self) : NULL;
    git_odb *objects = NULL;
    bool found = false;
    git_oid id;
    if (repository && git_repository_odb(&objects, repository) == 0)
        for (uint32_t i = 0; i < commits->len && !found; i++)
            found = git_oid_fromstrp(&id, commits->items[i]) == 0 && git_odb_exists(objects, &id);
    git_odb_free(objects);
    git_repository_free(repository);
    return found;
}

bool evidence_matches(const evidence *recorded, const identity *candidate, const evidence *own)
{
    uint32_t shared = 0;
    vec_each(then, &recorded->entries)
        vec_each(now, &own->entries)
            shared += *then == *now;
    return (shared && 2 * shared >= recorded->entries.len) ||
           (recorded->remote && recorded->remote == own->remote) ||
           has_any_commit(candidate, &recorded->commits);
}
