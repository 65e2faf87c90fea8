/* audit.h: the health of a set of files, in dimensions that each have a figure and worst places. */
#pragma once

#include "analysis/structure/blind_spots.h"

/* What is audited. */
typedef struct {
    const view *view;
    const graph *graph;
    const atomic_bool *cancelled; /* Optional. Once it is true, measures are left incomplete. */
    blind_spots *unseen;          /* Takes the limits that a dimension reaches. */
    finding_options security;
    uint32_t cognitive_threshold;

    /* Set by audit_choose_files(). */
    u32_vec files;    /* Sorted by path. */
    u32_vec project;  /* The project's own files, with the audited ones last. */
    bool *is_audited; /* Per file id. */
    uint32_t lines;
} audit;

typedef struct {
    file_id file;
    uint32_t at;
    uint64_t weight;
    const char *message;
} audit_place;

/* A zeroed one is empty. */
typedef struct {
    double figure;
    const char *detail;      /* Optional. The counts behind the figure. */
    const char *unmeasured;  /* Why there is nothing to measure, or NULL. */
    VEC(audit_place) places; /* The heaviest first, then by path and place. */
    arena pool;
} measure;

typedef struct {
    const char *name, *title;
    const char *unit, *unit_of_one; /* The second is optional. */
    const char *rule;
    void (*compute)(const audit *subject, measure *out);
} dimension;

/* Ends with NULL. */
extern const dimension *const audit_dimensions[];

/* Sets the files to the project's own under `scope`: see own_files(). */
void audit_choose_files(audit *self, const char *scope);
void audit_free(audit *self);

/* Appends the audited files' measured functions, named or not, except tests among other code. */
void audit_functions(const audit *self, symbol_vec *out);

/* Appends those of one file that lie in no other, whose figures include their inner functions'. */
void audit_outer_functions(const audit *self, file_id file, symbol_vec *out);

/* Fills an empty `out`. Needs WORKER_STACK_BYTES. */
void audit_measure(const audit *self, const dimension *which, measure *out);
void measure_free(measure *self);
