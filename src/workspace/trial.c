#include "workspace/trial.h"

#include "lang/extract.h"
#include "system/process.h"

content_safety trial_run(quarantine *records, content_key key, const language *lang, slice text)
{
    const char *argv[] = {process_own_program(), TRIAL_COMMAND, lang->name, NULL};
    return quarantine_try(records, key, (char *const *)argv, text);
}

cg_status trial_serve(const char *language_name, cg_error *err)
{
    const language *const *lang = languages;
    while (*lang && strcmp((*lang)->name, language_name) != 0)
        lang++;
    if (!*lang)
        return cg_fail(err, CG_EINVAL, "there is no language %s", language_name);

    strbuf text = {0};
    process_forbid_core_dump();
    cg_status status = descriptor_read_all(&text, STANDARD_INPUT, SIZE_MAX, NULL);
    facts *found;
    extractor *parser = extractor_new();
    if (extract_facts(&found, parser, *lang, strbuf_slice(&text), NULL, NULL) == CG_OK)
        facts_free(found);
    extractor_free(parser);
    strbuf_free(&text);
    return status == CG_OK ? CG_OK : cg_fail(err, CG_EIO, "cannot read standard input");
}
