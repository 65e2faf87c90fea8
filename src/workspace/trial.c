#include "workspace/trial.h"

#include <stdio.h>

#include "base/strbuf.h"
#include "lang/extract.h"
#include "system/system.h"

verdict trial_run(quarantine *judge, content_key key, const language *lang, slice text)
{
    const char *argv[] = {system_own_program(), TRIAL_COMMAND, lang->name, NULL};
    return quarantine_try(judge, key, (char *const *)argv, text);
}

cg_status trial_serve(const char *language_name, cg_error *err)
{
    const language *const *lang = languages;
    while (*lang && strcmp((*lang)->name, language_name) != 0)
        lang++;
    if (!*lang)
        return cg_fail(err, CG_EINVAL, "there is no language %s", language_name);

    strbuf text = {0};
    char chunk[BUFSIZ];
    while (!feof(stdin) && !ferror(stdin))
        strbuf_add(&text, (slice){chunk, fread(chunk, 1, sizeof chunk, stdin)});
    facts *found;
    extractor *parser = extractor_new();
    if (extract_facts(&found, parser, *lang, strbuf_slice(&text), NULL, NULL) == CG_OK)
        facts_free(found);
    extractor_free(parser);
    strbuf_free(&text);
    return ferror(stdin) ? cg_fail(err, CG_EIO, "cannot read standard input") : CG_OK;
}
