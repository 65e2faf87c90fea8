/* diff.h: a plan as a unified diff, which `git apply` takes. */
#pragma once

#include "analysis/refactor/plan.h"

void plan_append_diff(strbuf *out, const planned_file *file);
