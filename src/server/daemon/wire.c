#include "server/daemon/wire.h"

#include "system/ipc.h"
#include "system/paths.h"
#include "system/process.h"

/* No JSON starts like this. */
#define GOODBYE "goodbye:"

static void add_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

/* Unlike the JSON writer, json-c keeps the bytes of a path that is not UTF-8. */
void greeting_write(strbuf *out, const service *wanted)
{
    json_object *root = json_object_new_object(), *variables = json_object_new_array();
    for (char *const *entry = process_environment(); *entry; entry++)
        if (config_reads_variable(*entry))
            json_object_array_add(variables, json_object_new_string(*entry));
    path_buffer folder;
    char *user_file = config_user_file();
    json_object_object_add(root, "kind", json_object_new_int(wanted->kind));
    json_object_object_add(root, "tools", json_object_new_int(wanted->tools));
    json_object_object_add(root, "rootIsGuess", json_object_new_boolean(wanted->root_is_guess));
    json_object_object_add(root, "flags", json_object_get(wanted->who.flags));
    json_object_object_add(root, "variables", variables);
    add_text(root, "root", wanted->root);
    add_text(root, "folder", path_current(folder) ? folder : NULL);
    add_text(root, "userFile", user_file);
    strbuf_puts(out, json_object_to_json_string_ext(root, JSON_C_TO_STRING_PLAIN));
    json_object_put(root);
    free(user_file);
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

void goodbye_write(strbuf *out, const char *problem)
{
    strbuf_printf(out, GOODBYE "%.*s", (int)strcspn(problem, "\n"), problem);
}

bool goodbye_read(slice *problem, slice body)
{
    *problem = slice_cut(body, strlen(GOODBYE), body.len);
    return slice_starts_with(body, GOODBYE);
}

bool wire_send(descriptor socket, framing style, slice body)
{
    strbuf bytes = {0};
    frame_encode(&bytes, style, body);
    bool is_sent = socket_send(socket, strbuf_slice(&bytes), WIRE_TIMEOUT_MS);
    strbuf_free(&bytes);
    return is_sent;
}

cg_status wire_receive_line(strbuf *out, descriptor from)
{
    strbuf_truncate(out, 0);
    for (size_t searched = 0;; searched = out->len) {
        cg_status status = ipc_receive(out, from, WIRE_TIMEOUT_MS);
        if (status != CG_OK)
            return status;
        if (!searched)
            strbuf_splice(out, 0, strspn(out->data, "\n"), SLICE(""));
        const char *end = memchr(out->data + searched, '\n', out->len - searched);
        if (end) {
            strbuf_truncate(out, end - out->data);
            return CG_OK;
        }
    }
}
