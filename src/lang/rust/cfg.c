/* cfg.c: whether a `cfg` predicate holds in a plain `cargo build` on 64-bit x86 Linux. */
#include "lang/rust/modules.h"
#include "lang/rust/tokens.h"

enum {
    MAX_NESTING = 16
};

/* Three-valued logic, ordered so that `all` is the minimum and `any` the maximum. */
typedef enum {
    FAILS,
    MAY_HOLD,
    HOLDS
} truth;

typedef struct {
    project *p;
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

static truth evaluate_feature(reader *in, slice name)
{
    file_id manifest = rust_manifest_of(in->p, in->file);

    /* A package with no default features expects its users to choose some. */
    if (!rust_entry(in->p, manifest, CARGO_FEATURE, SLICE("default")))
        return MAY_HOLD;
    return rust_entry(in->p, manifest, CARGO_FEATURE, name) ? HOLDS : FAILS;
}

static truth evaluate_pair(reader *in, slice key, slice value)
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
        return slice_is(value, actual) ? HOLDS : FAILS;
    return slice_is(key, "feature") ? evaluate_feature(in, value) : MAY_HOLD;
}

/* `test` may hold, as tests are indexed too. Any other name holds only if a build script sets
 * it. */
static truth evaluate_name(reader *in, slice name)
{
    if (slice_among(name, "unix debug_assertions true"))
        return HOLDS;
    if (slice_among(name, "windows false"))
        return FAILS;
    return slice_is(name, "test") || rust_has_build_script(in->p, in->file) ? MAY_HOLD : FAILS;
}

static truth evaluate_list(reader *in, bool needs_all, int depth);

static truth evaluate(reader *in, int depth)
{
    slice name = take(in);
    if (in->token.mark == '=') {
        take(in);
        slice quoted = take(in);
        return quoted.len < 2 ? MAY_HOLD
                              : evaluate_pair(in, name, slice_cut(quoted, 1, quoted.len - 1));
    }
    if (in->token.mark != '(')
        return evaluate_name(in, name);
    if (depth == MAX_NESTING)
        return MAY_HOLD;
    take(in);
    truth inner = evaluate_list(in, !slice_is(name, "any"), depth + 1);
    take(in);
    return slice_is(name, "not") ? HOLDS - inner : inner;
}

static truth evaluate_list(reader *in, bool needs_all, int depth)
{
    truth whole = needs_all ? HOLDS : FAILS;
    while (in->token.kind != TOKEN_END && in->token.kind != TOKEN_CLOSE) {
        truth one = evaluate(in, depth);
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
    return evaluate_list(&in, true, 0) != FAILS;
}
