#include "assist/agent/shell_line.h"

#include <ctype.h>

#include "base/path.h"
#include "base/strbuf.h"
#include "base/vec.h"

/* Words that may come before the real command. */
#define WRAPPERS                                                                                   \
    "! { if then else do while time env sudo nice timeout command exec xvfb-run sh bash npx bunx " \
    "uv uvx poetry pipenv hatch pdm run"

#define TEST_RUNNERS "pytest py.test unittest tox nox jest vitest mocha ava ctest gotestsum"

/* Programs that, like a project's own scripts, run tests if an argument names a test task. */
#define TASK_RUNNERS \
    "npm pnpm yarn bun deno node playwright make just ninja meson bazel cargo go mvn gradle"
#define TEST_TASKS "test tests check nextest verify --test"

/* Git's own options that take the next word. */
#define GIT_OPTIONS "-C -c --git-dir --work-tree"

const char *const shell_kind_names[] = {"other", "inspection", "test", "commit"};

/* The words of one simple command. */
typedef struct {
    char **next, **end;
} words;

static slice peek(words rest)
{
    return rest.next < rest.end ? slice_of(*rest.next) : SLICE("");
}

static bool has_word(words rest, const char *wanted)
{
    for (; rest.next < rest.end; rest.next++)
        if (slice_among(peek(rest), wanted))
            return true;
    return false;
}

static shell_kind kind_of_git(words rest)
{
    while (slice_starts_with(peek(rest), "-"))
        rest.next += slice_among(peek(rest), GIT_OPTIONS) && rest.next + 1 < rest.end ? 2 : 1;
    if (slice_is(peek(rest), "commit"))
        return has_word(rest, "--dry-run --help -h") ? SHELL_OTHER : SHELL_COMMIT;
    return slice_among(peek(rest), "status diff") ? SHELL_INSPECTION : SHELL_OTHER;
}

static bool names_test_task(words rest)
{
    for (; rest.next < rest.end; rest.next++)
        if (slice_among(peek(rest), "install add i"))
            return false;
        else if (slice_among(peek(rest), TEST_TASKS " " TEST_RUNNERS) ||
                 slice_starts_with(peek(rest), "test:") || slice_ends_with(peek(rest), ":test"))
            return true;
    return false;
}

static bool names_tests(slice name)
{
    return slice_starts_with(name, "test") || slice_starts_with(name, "runtest") ||
           slice_contains(name, "_test") || slice_contains(name, "-test");
}

static bool precedes_command(slice word)
{
    slice name = path_name(word);
    return slice_among(name, WRAPPERS) || slice_starts_with(name, "python") ||
           slice_starts_with(word, "-") || slice_contains(word, "=") ||
           isdigit((unsigned char)*word.ptr);
}

static shell_kind kind_of_command(words rest)
{
    while (rest.next < rest.end && precedes_command(peek(rest)))
        rest.next++;
    if (rest.next == rest.end)
        return SHELL_OTHER;
    slice program = slice_of(*rest.next++), name = path_name(program);
    if (slice_is(name, "git"))
        return kind_of_git(rest);
    bool is_script = *program.ptr != '/' && (name.len < program.len || path_extension(name).len);
    if (slice_among(name, TEST_RUNNERS) || (is_script && names_tests(name)))
        return SHELL_TEST;
    if (slice_is(name, "cargo") && has_word(rest, "check")) /* It only compiles. */
        return SHELL_OTHER;
    return (is_script || slice_among(name, TASK_RUNNERS)) && names_test_task(rest) ? SHELL_TEST
                                                                                   : SHELL_OTHER;
}

typedef struct {
    slice rest;
    string_vec command;
    char *heredoc_end; /* The delimiter of a here-document that starts on the next line. */
} scanner;

static char take(scanner *self)
{
    char c = *self->rest.ptr;
    self->rest = slice_cut(self->rest, 1, self->rest.len);
    return c;
}

static bool is_at(const scanner *self, const char *any)
{
    return self->rest.len && strchr(any, *self->rest.ptr);
}

/* Takes a word, and drops its quotes. The caller frees it. */
static char *take_word(scanner *self)
{
    strbuf word = {0};
    for (char quote = 0; self->rest.len && (quote || !is_at(self, " \t\r\n;&|()<"));) {
        char c = take(self);
        if (c == '\\' && quote != '\'' && self->rest.len)
            strbuf_putc(&word, take(self));
        else if (quote ? c == quote : c == '"' || c == '\'')
            quote = quote ? 0 : c;
        else
            strbuf_putc(&word, c);
    }
    return strbuf_take(&word);
}

static void start_heredoc(scanner *self)
{
    while (is_at(self, "<- "))
        take(self);
    free(self->heredoc_end);
    self->heredoc_end = take_word(self);
}

static void skip_heredoc(scanner *self)
{
    for (slice line; self->heredoc_end && slice_next(&self->rest, '\n', &line);)
        if (slice_is(slice_trim(line), self->heredoc_end))
            break;
    free(self->heredoc_end);
    self->heredoc_end = NULL;
}

/* Reads words up to the end of a simple command, and past it. */
static void take_command(scanner *self)
{
    while (self->rest.len && !is_at(self, "\n;&|()")) {
        if (slice_starts_with(self->rest, "<<<") || slice_starts_with(self->rest, "\\\n"))
            self->rest = slice_cut(self->rest, 2, self->rest.len);
        else if (slice_starts_with(self->rest, "<<"))
            start_heredoc(self);
        else if (is_at(self, " \t\r<"))
            take(self);
        else if (is_at(self, "#"))
            while (self->rest.len && !is_at(self, "\n"))
                take(self);
        else
            vec_push(&self->command, take_word(self));
    }
    if (self->rest.len && take(self) == '\n')
        skip_heredoc(self);
}

unsigned shell_line_kinds(slice line)
{
    unsigned kinds = 1 << SHELL_OTHER;
    scanner self = {.rest = line};
    while (self.rest.len) {
        take_command(&self);
        char **first = self.command.items;
        if (first)
            kinds |= 1 << kind_of_command((words){first, first + self.command.len});
        string_vec_free(&self.command);
    }
    free(self.heredoc_end);
    return kinds;
}

static bool is_positive(slice word)
{
    return word.len && *word.ptr >= '1' && *word.ptr <= '9';
}

static bool line_reports_failure(slice line)
{
    if (slice_starts_with(line, "FAIL") || slice_starts_with(line, "--- FAIL") ||
        slice_starts_with(line, "not ok "))
        return true;
    slice before = SLICE("");
    for (slice word; slice_next(&line, ' ', &word);) {
        while (word.len && strchr(",;.", word.ptr[word.len - 1]))
            word.len--;
        if ((is_positive(before) && slice_among(word, "failed failing")) ||
            (slice_among(before, "fail FAIL: Failures:") && is_positive(word)))
            return true;
        before = word.len ? word : before;
    }
    return false;
}

bool output_reports_failure(slice output)
{
    for (slice line; slice_next(&output, '\n', &line);)
        if (line_reports_failure(slice_trim(line)))
            return true;
    return false;
}
