/* messages.c: framing, and the dispatch of both servers on the project in the current folder. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "server/lsp/lsp.h"
#include "server/mcp/mcp.h"

static void decode_in_pieces(strbuf *bodies, framing style, slice bytes, size_t piece)
{
    frame_decoder decoder = {.style = style};
    for (bool ended = false; !ended; bytes = slice_cut(bytes, piece, bytes.len)) {
        ended = !bytes.len;
        if (ended)
            frame_decoder_end(&decoder);
        else
            frame_decoder_feed(&decoder, slice_cut(bytes, 0, piece));
        slice body;
        cg_error err;
        for (frame_state state; (state = frame_decoder_next(&decoder, &body, &err));)
            if (state == FRAME_READY)
                frame_encode(bodies, FRAMING_HEADERS, body);
    }
    frame_decoder_free(&decoder);
}

/* How the bytes arrive makes no difference to the messages. */
void fuzz_framing(slice bytes)
{
    for (framing style = FRAMING_HEADERS; style <= FRAMING_LINES; style++) {
        strbuf at_once = {0}, trickled = {0};
        decode_in_pieces(&at_once, style, bytes, bytes.len);
        decode_in_pieces(&trickled, style, bytes, 1 + bytes.len % 7);
        if (!slice_equals(strbuf_slice(&at_once), strbuf_slice(&trickled)))
            abort();
        strbuf_free(&at_once);
        strbuf_free(&trickled);
    }
}

static const char *root(void)
{
    static char *folder;
    return folder ? folder : (folder = getcwd(NULL, 0));
}

/* The project stays loaded from input to input. */
static registry *workspaces(void)
{
    static registry *shared;
    if (!shared)
        registry_keep_unused(shared = registry_new(), 1);
    return shared;
}

/* Flags override whatever a message sets, which keeps the servers within the fuzzer's folder. */
static json_object *confinement(void)
{
    static json_object *flags;
    if (!flags) {
        flags = json_tokener_parse("{\"allowedProjectRoots\":[],\"maxWorkers\":1}");
        json_object_object_add(flags, "indexStore",
                               json_object_new_string(getenv("CODEGRAPH_LS_STORE")));
    }
    return flags;
}

/* Frames each line as a message, with "@" standing for the root. */
static void add_messages(strbuf *bytes, framing style, slice lines)
{
    for (slice line, part; slice_next(&lines, '\n', &line);) {
        strbuf body = {0};
        for (bool first = true; slice_next(&line, '@', &part); first = false) {
            strbuf_puts(&body, first ? "" : root());
            strbuf_add(&body, part);
        }
        frame_encode(bytes, style, strbuf_slice(&body));
        strbuf_free(&body);
    }
}

static rpc_channel channel_of(framing style, slice opening, slice messages)
{
    strbuf bytes = {0};
    add_messages(&bytes, style, opening);
    add_messages(&bytes, style, messages);
    rpc_channel channel = {memfd_create("input", 0), open("/dev/null", O_WRONLY), .stop = -1};
    if (pwrite(channel.input, bytes.data, bytes.len, 0) != (ssize_t)bytes.len)
        abort();
    strbuf_free(&bytes);
    return channel;
}

static void close_channel(rpc_channel channel)
{
    close(channel.input);
    close(channel.output);
}

void fuzz_lsp(slice messages)
{
    /* An editor may open any folder of the machine. */
    if (slice_contains(messages, "\"added"))
        return;
    slice opening = SLICE("{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"initialize\",\"params\":"
                          "{\"rootUri\":\"file://@\",\"capabilities\":{}}}\n"
                          "{\"jsonrpc\":\"2.0\",\"method\":\"initialized\",\"params\":{}}");
    cg_error err;
    rpc_channel channel = channel_of(FRAMING_HEADERS, opening, messages);
    lsp_serve(channel, workspaces(), (caller){.flags = confinement()}, &err);
    close_channel(channel);
}

void fuzz_mcp(slice messages)
{
    cg_error err;
    rpc_channel channel = channel_of(FRAMING_LINES, SLICE(""), messages);
    mcp_serve(channel, workspaces(), &(mcp_options){root(), MCP_TOOLS_ALL, .flags = confinement()},
              &err);
    close_channel(channel);
}
