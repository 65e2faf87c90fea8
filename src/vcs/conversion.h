/* conversion.h: how a file on disk differs from its blob, and whether `git diff` shows its text.
 *
 * Line ends and `$Id$` are converted here as git does it. A filter is a program, which may be the
 * project's own, so it is never run: what git would make of such a file is unknown. */
#pragma once

#include "base/strbuf.h"
#include "vcs/attributes.h"

/* A zeroed one changes nothing. */
typedef struct {
    bool is_text;     /* Its blob has LF for CRLF... */
    bool is_detected; /* ...unless it looks binary, or its staged blob has CRLF. */
    bool writes_crlf; /* On disk. */
    bool has_ident;
    bool is_filtered;   /* By a clean filter, or by `working-tree-encoding`. */
    bool may_hide_text; /* It has a clean filter, not LFS, that may encrypt or redact it. */
    bool hides_in_diff; /* `git diff` takes it for binary, or shows what a program makes of it. */
} conversion;

conversion conversion_of(attributes *rules, const gitconfig *settings, const char *path);

/* Each rewrites `text` in place. */
void convert_to_blob(conversion how, strbuf *text);
void convert_to_disk(conversion how, const git_oid *blob, strbuf *text);
