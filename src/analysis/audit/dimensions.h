/* dimensions.h: the dimensions, and what they share. */
#pragma once

#include "analysis/audit/audit.h"

extern const dimension dimension_security, dimension_complexity, dimension_size,
    dimension_duplication, dimension_dead_code, dimension_coupling, dimension_cycles,
    dimension_test_reach, dimension_documentation, dimension_churn, dimension_swallowed_errors,
    dimension_debt_markers;

void measure_add(measure *self, file_id file, uint32_t at, uint64_t weight, const char *format, ...)
    CG_PRINTF(5, 6);

/* Adds a place at a symbol, whose name starts the message. */
void measure_add_symbol(measure *self, const graph *g, symbol s, uint64_t weight,
                        const char *format, ...) CG_PRINTF(5, 6);

/* Makes the figure a percentage. `things` is what was counted, in the plural. */
void measure_share(measure *self, uint64_t part, uint64_t whole, const char *things);

/* False for a test that lies among other code. */
bool audit_covers(const audit *self, symbol s);

/* Whether the edge does something with a known target, beyond naming it. */
static inline bool ref_is_use(const ref *edge)
{
    return edge->kind != REF_UNRESOLVED && edge->kind != REF_IMPORT && edge->kind != REF_DECLARES;
}
