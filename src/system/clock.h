/* clock.h: elapsed time, and the time of day. */
#pragma once

#include <stdint.h>

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_SECOND UINT64_C(1000000000)

/* A monotonic clock, which starts anywhere. */
uint64_t clock_ms(void);

/* Nanoseconds since 1970. */
uint64_t clock_unix_ns(void);

typedef struct {
    char text[sizeof "2000-01-01T00:00:00Z"];
} timestamp;

timestamp clock_timestamp(void);
