/* sandbox.c: see sandbox.h. Each test runs in a process of its own, so the state is global. */
#include "support/sandbox.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/archive.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "system/folder.h"

enum {
    NOBODY = 65534
};

static const char *top;
static arena pool;

static void isolate_environment(void)
{
    static const char *const prefixes[] = {
        "GIT_", "XDG_", "CODEGRAPH_LS_", "VIRTUAL_ENV=", "GOPATH=", "GOMODCACHE=", "CARGO_HOME="};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        for (size_t at = 0; environ[at];) {
            slice entry = slice_of(environ[at]), name;
            if (slice_starts_with(entry, prefixes[i]) && slice_next(&entry, '=', &name))
                unsetenv(arena_strdup(&pool, name));
            else
                at++;
        }
    }
    setenv("HOME", sandbox_path("home"), true);
    setenv("CODEGRAPH_LS_STORE", sandbox_path("store"), true);
    setenv("GIT_CONFIG_SYSTEM", "/dev/null", true);
}

void sandbox_enter(void)
{
    const char *temporary = getenv("TMPDIR");
    char *made =
        mkdtemp(arena_format(&pool, "%s/codegraph-XXXXXX", temporary ? temporary : "/tmp"));
    ck_assert_ptr_nonnull(made);
    char *resolved = realpath(made, NULL);
    top = arena_strdup(&pool, slice_of(resolved));
    free(resolved);

    isolate_environment();
    sandbox_write(sandbox_path("home/.gitconfig"),
                  "[user]\nname = Test\nemail = test@example.invalid\n"
                  "[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n");
    ck_assert(folder_make(sandbox_path("project"), NULL) == CG_OK);
    ck_assert(chdir(sandbox_path("project")) == 0);
}

void sandbox_leave(void)
{
    ck_assert(chdir("/") == 0);
    sandbox_run("chmod -R u+rwX '%s' && rm -rf '%s'", top, top);
    arena_free(&pool);
}

const char *sandbox_path(const char *name)
{
    return arena_format(&pool, "%s/%s", top, name);
}

static void write_file(slice path, slice content)
{
    char *name = cg_strndup(path.ptr, path.len);
    char *folder = cg_strndup(path.ptr, path_folder(path).len);
    ck_assert_msg(!*folder || folder_make(folder, NULL) == CG_OK, "cannot make %s", folder);
    FILE *file = fopen(name, "wb");
    ck_assert_msg(file && fwrite(content.ptr, 1, content.len, file) == content.len &&
                      fclose(file) == 0,
                  "cannot write %s", name);
    free(folder);
    free(name);
}

void sandbox_write(const char *path, const char *text)
{
    write_file(slice_of(path), slice_of(text));
}

void sandbox_unpack(slice archive)
{
    for (slice path, content; archive_next(&archive, &path, &content);)
        write_file(path, content);
}

const char *sandbox_run(const char *format, ...)
{
    char *command;
    va_list args;
    va_start(args, format);
    int len = vasprintf(&command, format, args);
    va_end(args);
    ck_assert_int_ge(len, 0);

    FILE *shell = popen(command, "r");
    ck_assert_ptr_nonnull(shell);
    strbuf output = {0};
    char chunk[4096];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, shell));)
        strbuf_add(&output, (slice){chunk, got});
    ck_assert_msg(pclose(shell) == 0, "failed: %s", command);

    const char *kept = arena_strdup(&pool, strbuf_slice(&output));
    strbuf_free(&output);
    free(command);
    return kept;
}

void sandbox_commit(const char *message)
{
    setenv("SANDBOX_MESSAGE", message, true);
    sandbox_run("{ test -e .git || git init -q; } && git add -A && "
                "git commit -q --allow-empty -m \"$SANDBOX_MESSAGE\"");
}

void sandbox_drop_privileges(void)
{
    if (geteuid() != 0)
        return;
    sandbox_run("chown -R %d:%d '%s'", NOBODY, NOBODY, top);
    ck_assert(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
}
