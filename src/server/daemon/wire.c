#include "server/daemon/wire.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* No JSON starts like this. */
#define FAREWELL "farewell:"

static void add_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

/* Unlike the JSON writer, json-c keeps the bytes of a path that is not UTF-8. */
void greeting_write(strbuf *out, const service *wanted)
{
    json_object *root = json_object_new_object(), *variables = json_object_new_array();
    for (char **entry = environ; *entry; entry++)
        if (slice_starts_with(slice_of(*entry), CONFIG_VARIABLE_PREFIX))
            json_object_array_add(variables, json_object_new_string(*entry));
    char *folder = getcwd(NULL, 0), *user_file = config_user_file();
    json_object_object_add(root, "kind", json_object_new_int(wanted->kind));
    json_object_object_add(root, "tools", json_object_new_int(wanted->tools));
    json_object_object_add(root, "rootIsGuess", json_object_new_boolean(wanted->root_is_guess));
    json_object_object_add(root, "flags", json_object_get(wanted->who.flags));
    json_object_object_add(root, "variables", variables);
    add_text(root, "root", wanted->root);
    add_text(root, "folder", folder);
    add_text(root, "userFile", user_file);
    strbuf_puts(out, json_object_to_json_string_ext(root, JSON_C_TO_STRING_PLAIN));
    json_object_put(root);
    free(user_file);
    free(folder);
}

bool greeting_read(greeting *out, const char *line)
{
    json_object *root = json_tokener_parse(line);
    *out = (greeting){.root = root};
    each_item(variable, member(root, "variables"))
        if (variable)
            vec_push(&out->variables, cg_strdup(json_object_get_string(variable)));
    vec_push(&out->variables, NULL);
    out->source = (config_source){member_text(root, "userFile"), json_string_at(root, "folder"),
                                  out->variables.items};
    out->wanted = (service){
        .kind = member_int(root, "kind"),
        .who = {&out->source, member(root, "flags")},
        .root = member_text(root, "root"),
        .tools = member_int(root, "tools"),
        .root_is_guess = member_bool(root, "rootIsGuess"),
    };
    return member(root, "kind") && (unsigned)out->wanted.kind < SERVICE_COUNT;
}

void greeting_free(greeting *self)
{
    string_vec_free(&self->variables);
    json_object_put(self->root);
}

void farewell_write(strbuf *out, const char *problem)
{
    strbuf_printf(out, FAREWELL "%.*s", (int)strcspn(problem, "\n"), problem);
}

bool farewell_read(slice *problem, slice body)
{
    *problem = slice_cut(body, strlen(FAREWELL), body.len);
    return slice_starts_with(body, FAREWELL);
}

static bool await(int fd, short event)
{
    return poll(&(struct pollfd){.fd = fd, .events = event}, 1, WIRE_TIMEOUT_MS) != 0;
}

bool wire_send(int fd, framing style, slice body)
{
    strbuf bytes = {0};
    frame_encode(&bytes, style, body);
    slice rest = strbuf_slice(&bytes);
    while (rest.len && await(fd, POLLOUT)) {
        ssize_t count = send(fd, rest.ptr, rest.len, MSG_NOSIGNAL);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            break;
        rest = slice_cut(rest, MAX(count, 0), rest.len);
    }
    strbuf_free(&bytes);
    return !rest.len;
}

cg_status wire_receive_line(strbuf *out, int fd)
{
    char chunk[1 << 16];
    while (await(fd, POLLIN)) {
        ssize_t count = read(fd, chunk, sizeof chunk);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            continue;
        if (count <= 0)
            return CG_ENOTFOUND;
        slice rest = {chunk, count};
        while (!out->len && slice_starts_with(rest, "\n"))
            rest = slice_cut(rest, 1, rest.len);
        const char *end = memchr(rest.ptr, '\n', rest.len);
        strbuf_add(out, end ? slice_cut(rest, 0, end - rest.ptr) : rest);
        if (end)
            return CG_OK;
    }
    return CG_ETOOBIG;
}
