/* sites.h: calls in a result: the "site" of protocol/common.json, written and shown. */
#pragma once

#include "api/params.h"
#include "assist/retrieval/explanation.h"

/* Which end of a call a site names. */
typedef enum {
    END_CALLER,
    END_CALLEE,
} call_end;

/* Writes a part of `sites` into the open array. */
void write_sites(request *rq, const call_site_vec *sites, window part, call_end end);

/* Writes a page of them with write_list(). */
void write_site_list(request *rq, const char *key, const call_site_vec *sites, call_end end);

void show_sites(page *out, json_object *sites, call_end end);

/* Shows nothing if the list is empty. */
void show_site_list(page *out, json_object *list, const char *title, call_end end);
