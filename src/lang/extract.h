/* extract.h: from bytes to facts: prepare, parse, flatten, lower. */
#pragma once

#include "base/hash.h"
#include "lang/language.h"

/* A parser and its scratch memory, for one thread at a time. */
typedef struct extractor extractor;

/* The syntax tree of a document's last version, which makes the next parse incremental. */
typedef struct parse_cache parse_cache;

extractor *extractor_new(void);
void extractor_free(extractor *self);

parse_cache *parse_cache_new(void);
void parse_cache_free(parse_cache *cache);

/* Code with syntax errors still gives facts. On failure the file is skipped, and `err` says why: it
 * is not text, or it passes a limit. `cache` may be NULL. The caller owns *out. */
cg_status extract_facts(facts **out, extractor *self, const language *lang, slice text,
                        parse_cache *cache, cg_error *err);

/* As extract_facts(), for an expansion of the text whose own facts are `plain`. */
cg_status extract_expanded(facts **out, extractor *self, const facts *plain, slice text,
                           const expansion *expanded, cg_error *err);

/* Counts words and marks, even in comments and strings, to tell how much memory parsing takes. */
size_t extract_count_tokens(slice text);

/* Equal keys mean equal facts, within one build of the program. */
content_key facts_key(const language *lang, slice text);
