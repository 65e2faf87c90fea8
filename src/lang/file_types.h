/* file_types.h: what a file in none of our languages holds, as far as its path tells. */
#pragma once

#include "base/slice.h"

typedef enum {
    FILE_TYPE_CODE,   /* Source in a programming language, or a notebook. */
    FILE_TYPE_MARKUP, /* A page or a template. */
    FILE_TYPE_OTHER,  /* Configuration, and whatever is not known. It may hold a password. */

    /* Nothing that uses code: media, prose, translations, tables, lock files and built output. */
    FILE_TYPE_INERT,
    FILE_TYPE_CREDENTIALS,
} file_type;

file_type file_type_of(slice path);
