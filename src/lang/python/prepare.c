/* prepare.c: protects the grammar's scanner from deep indentation and from long runs of
 * comments. */
#include "lang/python/python.h"

enum {
    /* The scanner saves two bytes for each open indentation, and overruns its buffer from 384 on.
     * Python itself stops at 100. */
    MAX_INDENT_LEVELS = 300,

    /* At each comment line it reads ahead through all that follow, so a long run is blanked. */
    MAX_COMMENT_LINES = 100,
};

/* Bounds the depth of open blocks, which is not known before parsing. Their headers form a sequence
 * of lines of rising indentation, so this tracks the longest such subsequence of all lines. */
typedef struct {
    uint16_t narrowest[MAX_INDENT_LEVELS]; /* Per length, the least width that ends one. */
    uint32_t levels;
} indent_sequence;

/* Adds a line. False if that makes the longest subsequence too long. */
static bool add_indent(indent_sequence *indents, uint16_t width)
{
    uint32_t level = 0;
    while (level < indents->levels && indents->narrowest[level] < width)
        level++;
    if (level == MAX_INDENT_LEVELS)
        return false;
    indents->narrowest[level] = width;
    indents->levels = MAX(indents->levels, level + 1);
    return true;
}

/* Measures the indentation at *at as the scanner does, and moves past it. */
static uint16_t take_indentation(char **at)
{
    uint16_t width = 0;
    for (;; ++*at) {
        char *c = *at;

        /* A lone backslash would add this line's width to the next one's. */
        if (c[0] == '\\' && (c[1] == '\n' || c[1] == '\r'))
            *c = ' ';
        if (*c == ' ' || *c == '\t')
            width += *c == ' ' ? 1 : 8;
        else if (*c == '\r' || *c == '\f')
            width = 0;
        else
            return width;
    }
}

/* Blanks a comment line, unless it has triple quotes: it may really be the end of a long string. */
static void blank_comment(char *start)
{
    slice line = {start, strcspn(start, "\r\n")};
    if (!slice_contains(line, "\"\"\"") && !slice_contains(line, "'''"))
        memset(start, ' ', line.len);
}

cg_status python_prepare(char *text, size_t len, cg_error *err)
{
    indent_sequence indents = {0};
    uint32_t comment_lines = 0;
    for (char *at = text; (at = memchr(at, '\n', text + len - at));) {
        at++;
        uint16_t width = take_indentation(&at);
        if (*at == '#') {
            if (++comment_lines > MAX_COMMENT_LINES)
                blank_comment(at);
        } else if (*at != '\n') {
            comment_lines = 0;
            if (width && !add_indent(&indents, width))
                return cg_fail(err, CG_ETOOBIG, "indented deeper than the limit of %d levels",
                               MAX_INDENT_LEVELS);
        }
    }
    return CG_OK;
}
