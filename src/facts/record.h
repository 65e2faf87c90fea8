/* record.h: the layout of a facts record, for its writer and its reader alone.
 *
 * A header, then the sections in the order below, in this machine's byte order. The order keeps
 * each section aligned without padding. */
#pragma once

#include "base/hash.h"
#include "facts/facts.h"

typedef enum {
    SECTION_STRING_HASHES,
    SECTION_DECLS,
    SECTION_STRING_STARTS,
    SECTION_DETAILS,
    SECTION_OPS,
    SECTION_LISTS,
    SECTION_IMPORTS,
    SECTION_METADATA,
    SECTION_BY_NAME,
    SECTION_BY_KEY,
    SECTION_LINE_STARTS,
    SECTION_WIDES,
    SECTION_STRING_BYTES,
    SECTION_COUNT,
} record_section;

typedef struct {
    uint32_t language, first_error, text_len;
    uint32_t counts[SECTION_COUNT];
} record_header;

_Static_assert(sizeof(record_header) % sizeof(uint64_t) == 0, "the hashes follow the header");

extern const size_t record_item_sizes[SECTION_COUNT];

/* A view of `record`, which it takes and trusts. */
facts *record_view(void *record, size_t size);

/* Where the search for a member starts in `by_name`, before it is masked. */
static inline uint32_t record_name_slot(decl_id host, uint64_t name)
{
    return (uint32_t)name + host * 0x9E3779B1u;
}
