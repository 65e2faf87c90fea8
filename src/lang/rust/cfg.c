/* cfg.c: whether a `cfg` predicate holds in a plain `cargo build` on 64-bit x86 Linux. */
#include "lang/rust/modules.h"
#include "lang/rust/tokens.h"

enum {
    MAX_NESTING = 16
};

typedef struct {
    project *p; /* NULL for a dependency, whose features and build script are unknown. */
    file_id file;
    rust_lexer lexer;
    rust_token token; /* The next one. */
} reader;

static slice take(reader *in)
{
    slice text = slice_cut(in->lexer.text, in->token.start, in->token.end);
    in->token = rust_next_token(&in->lexer);
    return text;
}

static rust_truth evaluate_feature(reader *in, slice name)
{
    if (!in->p)
        return RUST_MAY_HOLD;
    file_id manifest = rust_manifest_of(in->p, in->file);

    /* A package with no default features expects its users to choose some. */
    if (!rust_entry(in->p, manifest, CARGO_FEATURE, SLICE("default")))
        return RUST_MAY_HOLD;
    return rust_entry(in->p, manifest, CARGO_FEATURE, name) ? RUST_HOLDS : RUST_FAILS;
}

static rust_truth evaluate_pair(reader *in, slice key, slice value)
{
    static const word_pair target[] = {{"target_os", "linux"},
                                       {"target_family", "unix"},
                                       {"target_env", "gnu"},
                                       {"target_arch", "x86_64"},
                                       {"target_pointer_width", "64"},
                                       {"target_endian", "little"},
                                       {0}};
    const char *actual = translate_word(target, key);
    if (actual)
        return slice_is(slice_trim(value), actual) ? RUST_HOLDS : RUST_FAILS;
    return slice_is(key, "feature") ? evaluate_feature(in, value) : RUST_MAY_HOLD;
}

/* `test` may hold, as tests are indexed too. Any other name holds only if a build script sets
 * it. */
static rust_truth evaluate_name(reader *in, slice name)
{
    if (slice_among(name, "unix debug_assertions true"))
        return RUST_HOLDS;
    if (slice_among(name, "windows false"))
        return RUST_FAILS;
    if (!in->p)
        return slice_among(name, "test doc doctest docsrs loom miri fuzzing") ? RUST_FAILS
                                                                              : RUST_MAY_HOLD;
    return slice_is(name, "test") || rust_has_build_script(in->p, in->file) ? RUST_MAY_HOLD
                                                                            : RUST_FAILS;
}

static rust_truth evaluate_list(reader *in, bool needs_all, int depth);

static rust_truth evaluate(reader *in, int depth)
{
    slice name = take(in);
    if (in->token.mark == '=') {
        take(in);
        slice quoted = take(in);
        return quoted.len < 2 ? RUST_MAY_HOLD
                              : evaluate_pair(in, name, slice_cut(quoted, 1, quoted.len - 1));
    }
    if (in->token.mark != '(')
        return evaluate_name(in, name);
    if (depth == MAX_NESTING)
        return RUST_MAY_HOLD;
    take(in);
    rust_truth inner = evaluate_list(in, !slice_is(name, "any"), depth + 1);
    take(in);
    return slice_is(name, "not") ? RUST_HOLDS - inner : inner;
}

static rust_truth evaluate_list(reader *in, bool needs_all, int depth)
{
    rust_truth whole = needs_all ? RUST_HOLDS : RUST_FAILS;
    while (in->token.kind != TOKEN_END && in->token.kind != TOKEN_CLOSE) {
        rust_truth one = evaluate(in, depth);
        whole = needs_all ? MIN(whole, one) : MAX(whole, one);
        if (in->token.mark == ',')
            take(in);
    }
    return whole;
}

bool rust_may_be_built(project *p, file_id file, slice condition)
{
    reader in = {p, file};
    rust_lexer_start(&in.lexer, condition);
    take(&in);
    return evaluate_list(&in, true, 0) != RUST_FAILS;
}

rust_truth rust_holds_in_dependency(slice predicate)
{
    reader in = {0};
    rust_lexer_start(&in.lexer, predicate);
    take(&in);
    return evaluate_list(&in, true, 0);
}
