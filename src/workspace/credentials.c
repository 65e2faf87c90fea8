#include "workspace/credentials.h"

#include <ctype.h>

#include "base/path.h"
#include "base/strbuf.h"

#define FOLDERS ".aws .azure .git .gnupg .kube .ssh"
#define NAMES                                                                                    \
    ".dev.vars .dockercfg .env .envrc .git-credentials .htpasswd .my.cnf .netrc .npmrc .pgpass " \
    ".pypirc .s3cfg .secrets .vault-token _netrc id_dsa id_ecdsa id_ed25519 id_rsa kubeconfig"
#define EXTENSIONS ".env .jks .kdbx .key .keystore .p12 .p8 .pem .pfx .ppk .tfstate .tfvars"
#define TEMPLATE_EXTENSIONS ".dist .example .sample .template"

/* These count only as settings: `secrets.py` and `credentials.md` are code and prose. */
#define STEMS "credentials secrets service-account serviceaccount"
#define SETTINGS_EXTENSIONS ".conf .ini .json .properties .toml .yaml .yml"

static bool is_credentials_name(slice name)
{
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
