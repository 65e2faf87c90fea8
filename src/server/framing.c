#include "server/framing.h"

#include <ctype.h>
#include <stdint.h>

#define LENGTH_HEADER "Content-Length:"

/* How much of an endless line is kept: enough to hold a header at its end. */
enum {
    KEPT_TAIL = 64
};

void frame_decoder_feed(frame_decoder *self, slice bytes)
{
    if (self->taken)
        strbuf_splice(&self->input, 0, self->taken, SLICE(""));
    self->taken = 0;
    strbuf_add(&self->input, bytes);
}

void frame_decoder_end(frame_decoder *self)
{
    if (self->style == FRAMING_LINES)
        frame_decoder_feed(self, SLICE("\n"));
}

void frame_decoder_free(frame_decoder *self)
{
    strbuf_free(&self->input);
}

static slice unread(const frame_decoder *self)
{
    return slice_cut(strbuf_slice(&self->input), self->taken, self->input.len);
}

static bool take_line(frame_decoder *self, slice *line)
{
    slice rest = unread(self);
    const char *end = memchr(rest.ptr + self->searched, '\n', rest.len - self->searched);
    self->searched = end ? 0 : rest.len;
    if (!end)
        return false;
    *line = slice_trim(slice_cut(rest, 0, end - rest.ptr));
    self->taken += end + 1 - rest.ptr;
    return true;
}

/* Reports damage, once. The caller has set the error message. */
static frame_state damaged(frame_decoder *self)
{
    bool reported = self->expecting == EXPECT_ANYTHING;
    self->expecting = EXPECT_ANYTHING;
    return reported ? FRAME_PENDING : FRAME_BROKEN;
}

static size_t max_bytes(const frame_decoder *self)
{
    return self->trusted ? INT32_MAX : FRAME_MAX_BYTES;
}

static frame_state refuse_size(frame_decoder *self, cg_error *err)
{
    cg_error_set(err, "the message is over the limit of %zu bytes", max_bytes(self));
    return damaged(self);
}

static void drop_unended_line(frame_decoder *self)
{
    self->searched = MIN(self->searched, KEPT_TAIL);
    self->taken = self->input.len - self->searched;
}

static frame_state next_line(frame_decoder *self, slice *body, cg_error *err)
{
    while (take_line(self, body)) {
        bool skipped = self->expecting == EXPECT_ANYTHING;
        self->expecting = EXPECT_FRAME;
        if (skipped || !body->len)
            continue;
        if (body->len <= max_bytes(self))
            return FRAME_READY;
        refuse_size(self, err);
        self->expecting = EXPECT_FRAME;
        return FRAME_BROKEN;
    }
    if (self->searched <= max_bytes(self) && self->expecting != EXPECT_ANYTHING)
        return FRAME_PENDING;
    drop_unended_line(self);
    return refuse_size(self, err);
}

/* Whether `line` ends in a Content-Length header. A huge *length saturates. */
static bool ends_in_length(slice line, size_t *length)
{
    size_t digits = line.len;
    while (digits && isdigit((unsigned char)line.ptr[digits - 1]))
        digits--;
    slice name = slice_trim(slice_cut(line, 0, digits));
    size_t name_len = sizeof LENGTH_HEADER - 1;
    if (digits == line.len ||
        !slice_is_any_case(slice_cut(name, name.len - name_len, name.len), LENGTH_HEADER))
        return false;

    for (*length = 0; digits < line.len && *length <= INT32_MAX; digits++)
        *length = *length * 10 + (line.ptr[digits] - '0');
    return true;
}

static bool is_header(slice line)
{
    size_t len = 0;
    while (len < line.len && (isalnum((unsigned char)line.ptr[len]) || line.ptr[len] == '-'))
        len++;
    return len && len < line.len && line.ptr[len] == ':';
}

static frame_state read_header(frame_decoder *self, slice line, cg_error *err)
{
    if (ends_in_length(line, &self->body_len)) {
        self->expecting = EXPECT_BLANK_LINE;
        return self->body_len > max_bytes(self) ? refuse_size(self, err) : FRAME_PENDING;
    }
    if (is_header(line)) {
        if (self->expecting == EXPECT_FRAME)
            self->expecting = EXPECT_LENGTH;
    } else if (line.len) {
        cg_error_set(err, "a message must start with a Content-Length header and a blank line");
        return damaged(self);
    } else if (self->expecting == EXPECT_LENGTH) {
        cg_error_set(err, "the Content-Length header is missing, or is not a number");
        return damaged(self);
    } else if (self->expecting == EXPECT_BLANK_LINE) {
        self->expecting = EXPECT_BODY;
    }
    return FRAME_PENDING;
}

static frame_state next_counted(frame_decoder *self, slice *body, cg_error *err)
{
    for (slice line; self->expecting != EXPECT_BODY && take_line(self, &line);)
        if (read_header(self, line, err) == FRAME_BROKEN)
            return FRAME_BROKEN;

    if (self->searched > FRAME_MAX_HEADER) {
        drop_unended_line(self);
        cg_error_set(err, "a header is over the limit of %d bytes", FRAME_MAX_HEADER);
        return damaged(self);
    }
    if (self->expecting != EXPECT_BODY || unread(self).len < self->body_len)
        return FRAME_PENDING;
    *body = slice_cut(unread(self), 0, self->body_len);
    self->taken += body->len;
    self->expecting = EXPECT_FRAME;
    return FRAME_READY;
}

frame_state frame_decoder_next(frame_decoder *self, slice *body, cg_error *err)
{
    return self->style == FRAMING_LINES ? next_line(self, body, err)
                                        : next_counted(self, body, err);
}

void frame_encode(strbuf *out, framing style, slice body)
{
    if (style == FRAMING_HEADERS)
        strbuf_printf(out, LENGTH_HEADER " %zu\r\n\r\n", body.len);
    strbuf_add(out, body);
    if (style == FRAMING_LINES)
        strbuf_putc(out, '\n');
}
