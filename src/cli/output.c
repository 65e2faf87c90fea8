#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "cli/cli.h"
#include "server/framing.h"
#include "system/file.h"
#include "workspace/redact.h"

enum {
    MAX_COMPLAINT_BYTES = 2000
};

exit_status complain(exit_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *raw = cg_vformat(format, args);
    va_end(args);
    strbuf safe = {0};
    redact_append(&safe, slice_of(raw), MAX_COMPLAINT_BYTES);
    fprintf(stderr, PACKAGE_NAME ": %s\n", strbuf_text(&safe));
    strbuf_free(&safe);
    free(raw);
    return status;
}

exit_status complain_of(cg_status failure, const cg_error *err)
{
    return complain(failure == CG_EINVAL ? EXIT_USAGE : EXIT_FAILED, "%s", err->message);
}

exit_status print(slice text)
{
    if (fwrite(text.ptr, 1, text.len, stdout) == text.len && fflush(stdout) == 0)
        return EXIT_DONE;
    return complain(EXIT_FAILED, "cannot write the output: %s", strerror(errno));
}

exit_status print_line(strbuf *line)
{
    strbuf_putc(line, '\n');
    exit_status status = print(strbuf_slice(line));
    strbuf_free(line);
    return status;
}

exit_status print_page(page *text)
{
    strbuf out = {0};
    page_finish(text, &out, 0);
    exit_status status = print(strbuf_slice(&out));
    strbuf_free(&out);
    return status;
}

bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return descriptor_is_terminal(STANDARD_OUTPUT) && !(refusal && *refusal) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

cg_status read_input(strbuf *out, cg_error *err)
{
    cg_status status = descriptor_read_all(out, STANDARD_INPUT, FRAME_MAX_BYTES, err);
    return status == CG_ETOOBIG
               ? cg_fail(err, CG_EINVAL, "the input passes the limit of %d bytes", FRAME_MAX_BYTES)
               : status;
}
