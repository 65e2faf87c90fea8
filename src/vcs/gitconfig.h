/* gitconfig.h: git's settings, from all the places that git reads; see git-config(1).
 *
 * libgit2 is slow to start, and knows neither the settings in the environment nor every kind of
 * conditional include. */
#pragma once

#include "base/vec.h"
#include "vcs/worktree.h"

typedef struct {
    const char *name;  /* "remote.Fork.url": only a subsection keeps its capitals. */
    const char *value; /* NULL for a name that stands alone, which means true. */
    bool is_local;     /* It comes from the repository, which its owner controls. */
} gitconfig_entry;

/* A zeroed one is empty. Names are asked for as an entry spells them. */
typedef struct {
    VEC(gitconfig_entry) entries; /* The weakest first. */
    arena pool;
} gitconfig;

/* Is told of each file before it is read, whether or not it exists. */
typedef struct {
    void (*will_read)(void *context, const char *path);
    void *context;
} gitconfig_observer;

/* A file is read up to its first syntax error. `observer` is optional. */
void gitconfig_load(gitconfig *out, const worktree *tree, const gitconfig_observer *observer);
void gitconfig_free(gitconfig *self);

/* Equal for equal settings. */
uint64_t gitconfig_digest(const gitconfig *self);

/* The strongest value, or NULL. */
const char *gitconfig_get(const gitconfig *self, const char *name);
bool gitconfig_is_true(const gitconfig *self, const char *name, bool otherwise);

/* The subsection, if the entry is `section`.SUBSECTION.`key`; else its pointer is NULL. */
slice gitconfig_subsection(const gitconfig_entry *entry, const char *section, const char *key);

/* With a leading `~` replaced by the home folder. */
const char *gitconfig_expand_path(arena *pool, const char *path);

/* The user's file of rules for all repositories, which may be missing: the one that the setting
 * `name` gives, or else `usual` in git's folder of the user's settings. */
const char *gitconfig_user_file(const gitconfig *self, const worktree *tree, arena *pool,
                                const char *name, const char *usual);
