/* setup.c: the configuration that connects a coding agent to this program. */
#include "base/archive.h"
#include "base/json_writer.h"
#include "cli/cli.h"
#include "lang/language.h"
#include "system/paths.h"
#include "system/process.h"

static const char hosts[] = {
#include "cli/hosts.txt.inc"
};

/* Writes the bare name if the PATH leads it to this very program, since it then holds on other
 * machines too. */
static void write_program(strbuf *out)
{
    path_buffer own, found;
    char *listed = process_find(PACKAGE_NAME);
    bool is_bare = !path_resolve(own, process_own_program()) ||
                   (listed && path_resolve(found, listed) && strcmp(found, own) == 0);
    jw_string(out, NULL, is_bare ? PACKAGE_NAME : own);
    free(listed);
}

static void write_extensions(strbuf *out)
{
    in_array(out, NULL)
        for (const language *const *each = languages; *each; each++) {
            if ((*each)->is_manifest || !(*each)->extensions)
                continue;
            for (slice rest = slice_of((*each)->extensions), word; slice_next(&rest, ' ', &word);)
                jw_slice(out, NULL, word);
        }
}

static void fill_in(strbuf *out, slice template)
{
    bool is_blank = false;
    for (slice part; slice_next(&template, '@', &part); is_blank = !is_blank) {
        strbuf value = {0};
        if (is_blank)
            (slice_is(part, "PROGRAM") ? write_program : write_extensions)(&value);
        strbuf_add(out, is_blank ? strbuf_slice(&value) : part);
        strbuf_free(&value);
    }
}

exit_status run_setup(const invocation *call)
{
    const char *host = member_text(call->params, "host");
    char *advice_name = cg_format("%s advice", host);
    slice advice = slice_trim(archive_find(slice_of(hosts), advice_name));
    strbuf configuration = {0}, json = {0};
    fill_in(&configuration, archive_find(slice_of(hosts), host));
    if (call->json) {
        jw_object(&json, NULL);
        jw_string(&json, "host", host);
        jw_slice(&json, "advice", advice);
        jw_slice(&json, "configuration", strbuf_slice(&configuration));
        jw_end_object(&json);
        strbuf_putc(&json, '\n');
    } else {
        complain(EXIT_DONE, "%.*s", SLICE_ARGS(advice));
    }
    exit_status status = print(strbuf_slice(call->json ? &json : &configuration));
    strbuf_free(&json);
    strbuf_free(&configuration);
    free(advice_name);
    return status;
}
