/* diagnostics.h: the producers of diagnostics, and what they share. */
#pragma once

#include "server/lsp/markup.h"
#include "server/lsp/request.h"

typedef enum {
    SEVERITY_ERROR = 1,
    SEVERITY_WARNING,
    SEVERITY_INFORMATION,
} severity;

/* Reports on the request's file. While the first index runs, its view may be partial. */
typedef void producer(lsp_request *self);

/* Writes a diagnostic and leaves its list of related places open. Takes `text`. */
void diagnostic_open(lsp_request *self, span where, severity level, const char *code, char *text);
void diagnostic_relate(lsp_request *self, file_id file, span where, const char *text);
void diagnostic_close(lsp_request *self);

producer report_broken_uses, report_findings;

/* For a hover: a paragraph for each finding whose sink is in the function. */
void describe_findings(markup *out, const lsp_request *self, symbol function);
