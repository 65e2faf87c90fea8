/* family.h: a declaration, and all the others that must have its name.
 *
 * Two are tied if one overrides, implements or declares the other, or if one written name means
 * both. A family is all that ties lead to. Ties are not followed through a library's symbol. */
#pragma once

#include "analysis/navigate/name_uses.h"

/* A zeroed one is empty. */
typedef struct {
    symbol_vec members;
    map has;
    uint32_t followed; /* How many members' own ties have been added. */
} family;

static inline bool family_has(const family *self, symbol s)
{
    return s.file && map_get(&self->has, symbol_number(s));
}

void family_add(family *self, symbol s);

/* Adds all that the members are tied to, and their files to the table. With `with_users`, it also
 * adds the files that may use one. */
void family_complete(family *self, name_table *uses, bool with_users);

/* Whether that part of a place means a member. */
bool family_is_at(const family *self, name_use_list place, name_part part);
void family_free(family *self);
