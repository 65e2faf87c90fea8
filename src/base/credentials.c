#include "base/credentials.h"

#include <ctype.h>

#include "base/path.h"
#include "base/strbuf.h"

#define FOLDERS ".aws .azure .git .gnupg .kube .ssh"
#define NAMES                                                                                    \
    ".dev.vars .dockercfg .env .envrc .git-credentials .htpasswd .my.cnf .netrc .npmrc .pgpass " \
    ".pypirc .s3cfg .secrets .vault-token _netrc id_dsa id_ecdsa id_ed25519 id_rsa kubeconfig"
#define EXTENSIONS ".env .jks .kdbx .key .keystore .p12 .p8 .pem .pfx .ppk .tfstate .tfvars"
#define TEMPLATE_EXTENSIONS ".dist .example .sample .template"

/* These stems count only with the extension of a settings file: `secrets.py` and `credentials.md`
 * are code and prose. */
#define STEMS "credentials secret secrets service-account serviceaccount"
#define SETTINGS_EXTENSIONS ".conf .ini .json .properties .toml .yaml .yml"

static bool is_credentials_name(slice name)
{
    if (slice_ends_with(name, ".j2")) /* Ansible's templates hold real values. */
        name.len -= strlen(".j2");
    slice extension = path_extension(name), stem = slice_cut(name, 0, name.len - extension.len);
    if (slice_among(extension, TEMPLATE_EXTENSIONS))
        return false;
    if (slice_among(name, NAMES) || slice_among(extension, EXTENSIONS) ||
        slice_starts_with(name, ".env.") || slice_ends_with(stem, ".tfstate"))
        return true;
    return slice_among(stem, STEMS) &&
           (!extension.len || slice_among(extension, SETTINGS_EXTENSIONS));
}

bool path_holds_credentials(slice path)
{
    strbuf small = {0};
    for (size_t i = 0; i < path.len; i++)
        strbuf_putc(&small, (char)tolower((unsigned char)path.ptr[i]));
    bool holds = is_credentials_name(path_name(strbuf_slice(&small)));
    for (slice rest = path_folder(strbuf_slice(&small)), part; slice_next(&rest, '/', &part);)
        holds |= slice_among(part, FOLDERS);
    strbuf_free(&small);
    return holds;
}

static void add_patterns(string_vec *out, const char *before, const char *words, const char *after)
{
    for (slice rest = slice_of(words), word; slice_next(&rest, ' ', &word);)
        vec_push(out, cg_format("%s%.*s%s", before, SLICE_ARGS(word), after));
}

void credentials_list_patterns(string_vec *out)
{
    add_patterns(out, "*", NAMES " " EXTENSIONS " .env.* .tfstate.*", "");
    add_patterns(out, "*", FOLDERS, "/*");
    for (slice rest = SLICE(SETTINGS_EXTENSIONS), extension; slice_next(&rest, ' ', &extension);) {
        char *ending = cg_strndup(extension.ptr, extension.len);
        add_patterns(out, "*", STEMS, ending);
        free(ending);
    }
}
