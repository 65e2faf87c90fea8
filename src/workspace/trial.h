/* trial.h: a trial run of the parser on suspect content, in a process of its own. See
 * store/quarantine.h. */
#pragma once

#include "lang/language.h"
#include "store/quarantine.h"

#define TRIAL_COMMAND "try-parser"

/* Runs this program with TRIAL_COMMAND and the language's name. Its main() must then call
 * trial_serve(), and exit with 0 if that succeeds. */
content_safety trial_run(quarantine *records, content_key key, const language *lang, slice text);

/* Parses standard input. Text that is refused has done the parser no harm, so that is no failure.
 */
cg_status trial_serve(const char *language_name, cg_error *err);
