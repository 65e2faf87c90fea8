/* services.h: an open project: its workspace, and the owner of its background jobs and caches. */
#pragma once

#include <uv.h>

#include "analysis/search/search_index.h"
#include "analysis/taint/findings.h"
#include "assist/jobs.h"

typedef struct services {
    workspace *base;
    uv_mutex_t lock; /* Guards `settings`. */
    config settings; /* For the background jobs. */
    job_queue *jobs;
    atomic_bool is_closing; /* Cancels the jobs whose work may be dropped. */
    search_cache search;
    struct review_queue *reviews; /* NULL unless the workspace is live. */
    background_job backlog;       /* See sessions/backlog.h. */

    config *prewarm_settings; /* NULL, and the next two unused, until services_prewarm() starts. */
    workspace_listener on_revision;
    background_job prewarm;
} services;

/* Fails as workspace_open() does. */
cg_status services_open(services **out, const char *root, const config *settings,
                        workspace_mode mode, cg_error *err);

/* Drops the reviews and prewarming that are under way, finishes the session store's backlog, and
 * releases the workspace. No call may be using the project. Accepts NULL. */
void services_close(services *self);

/* Gives the workspace and the background jobs new settings. Any thread may call these two. */
void services_configure(services *self, const config *settings);
void services_copy_settings(services *self, config *out);

/* If these settings have `indexMode: full`, fills the caches of search and taint for each revision
 * of the disk's graph from now on. Calls must not overlap. */
void services_prewarm(services *self, const config *settings);

freshness freshness_of(workspace *base);

/* Whom a piece of work is for. All is borrowed. */
typedef struct {
    services *project;
    workspace *base; /* The project's. */
    arena *pool;     /* Holds the results of the functions that take a requester. */
    const config *settings;
    const atomic_bool *cancelled; /* Optional. */
    overlay *buffers;             /* Optional. */
} requester;

/* The options for the taint findings of all of a view. */
finding_options finding_options_for(const requester *who, const view *v);

/* Repeats a step while its view turns out to be outdated. Set `who` and `err`, and zero the rest:
 *
 *     while (view_loop_next(&loop))
 *         loop.status = step(loop.current);
 *
 * Afterwards `status` is the last step's, or says why there was no usable view. */
typedef struct {
    const requester *who;
    cg_error *err;
    cg_status status;
    view *current;
    int attempts;
    bool gave_up; /* Every view was outdated. */
} view_loop;

bool view_loop_next(view_loop *self);
