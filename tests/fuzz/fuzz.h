/* fuzz.h: the targets of the one fuzzer. fuzz.py gives each its seeds and an empty current folder.
 */
#pragma once

#include "support/project.h"

/* Each aborts if the program breaks a promise. */
void fuzz_project(slice archive);
void fuzz_facts(slice patches);
void fuzz_snapshot(slice patches);
void fuzz_framing(slice bytes);
void fuzz_lsp(slice messages);
void fuzz_mcp(slice messages);
void fuzz_settings(slice text);
