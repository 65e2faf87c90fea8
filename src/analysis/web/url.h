/* url.h: the paths of routes and the URLs of requests, as text. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/map.h"
#include "base/vec.h"

/* Joins with one slash, and drops a regular expression's anchors. A whole URL stands alone. */
const char *url_join(arena *pool, const char *prefix, const char *path);

/* A route's path without its first segment, if that and the next are literal; else NULL. */
const char *url_without_base(const char *path);

/* Whether a path is the exception, or lies under one that ends in a wildcard. */
bool url_is_excepted(const char *path, const char *exception);

/* Whether a route's path lets only digits or the like into the parameter of that name. */
bool url_constrains(const char *path, const char *parameter);

typedef struct {
    u32_vec closed; /* The routes that end here. */
    u32_vec open;   /* Those whose last segment is here, and takes all that follow. */
} url_node;

/* Routes in a tree of their paths' segments. A zeroed index is empty. */
typedef struct {
    VEC(url_node) nodes;
    map places;    /* By the hash of the segments that lead to a node: its index, plus one. */
    u32_vec roots; /* The routes of "/". */
} url_index;

typedef struct {
    const u32_vec *routes; /* Borrowed from the index, and maybe empty. */
    uint32_t rank;         /* Higher for more specific routes. */
} url_fit;

typedef VEC(url_fit) url_fit_vec;

void url_index_add(url_index *self, const char *route_path, uint32_t route);

/* Appends the routes that a request to `url` reaches. The host is ignored, and a part of the URL
 * that is not constant fits only a parameter. */
void url_index_find(const url_index *self, const char *url, url_fit_vec *out);
void url_index_free(url_index *self);
