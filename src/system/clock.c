#include "system/clock.h"

#include <time.h>
#include <uv.h>

uint64_t clock_ms(void)
{
    return uv_hrtime() / NS_PER_MS;
}

uint64_t clock_unix_ns(void)
{
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return now.tv_sec * NS_PER_SECOND + now.tv_usec * UINT64_C(1000);
}

timestamp clock_timestamp(void)
{
    timestamp stamp;
    time_t now = time(NULL);
    strftime(stamp.text, sizeof stamp.text, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    return stamp;
}
