/* scan.h: finding a project's files: those that `git ls-files -co --exclude-standard` lists in each
 * of its mounts. No source file is opened. */
#pragma once

#include <stdatomic.h>

#include "lang/language.h"
#include "system/watcher.h"
#include "workspace/changes.h"
#include "workspace/selection.h"
#include "workspace/unread.h"

#define SCAN_CAUSE_LINK "a symbolic link, which is not followed"

typedef struct {
    const char *path;     /* Relative to the root. */
    const language *lang; /* NULL if only its text can tell. */
    const char *cause;    /* Why this file or folder cannot be read; else NULL. */
    uint64_t stamp, size;
    bool has_other_links;
    bool is_mounted;  /* It is not in the root's own repository. */
    bool is_left_out; /* By the `include` setting, so it counts only if it is a manifest. */
} found_file;

/* When an update must give up. */
typedef struct {
    uint64_t deadline; /* In uv_hrtime(); 0 for none. */
    const atomic_bool *closing;
} time_limit;

bool time_is_up(const time_limit *limit);

typedef struct {
    const char *root;
    selection *rules; /* It gains the mounts that are found. */
    const change_set *scope;
    watcher *watcher; /* Optional. */
    unsigned workers;
    uint32_t max_files;
    time_limit limit;
    bool (*wants)(slice path); /* Optional: chooses by name, in place of the languages. */
} scan_request;

typedef struct {
    VEC(found_file) files;   /* Those that may be ours by name, in no order. */
    unread_entry_vec unread; /* The folders not entered and, without `wants`, the other files. */
    VEC(arena) pools;
} scan_result;

/* CG_ETOOBIG past max_files, CG_ECANCELLED past the limit. Free *out whatever the outcome. */
cg_status scan_run(scan_result *out, const scan_request *request);

/* A scan apart from any update, under rules that are read for it. It has no limit. */
void scan_once(scan_result *out, const char *root, const index_config *settings,
               const change_set *scope, bool (*wants)(slice path));

/* A `wants` for files of every kind. */
bool scan_wants_any(slice path);

void scan_result_free(scan_result *result);
