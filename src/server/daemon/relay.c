/* relay.c: one thread passes whole messages each way, and keeps a journal of them.
 *
 * A link that is cut is made again only when there is something to ask, so a daemon that was
 * stopped stays away while its editors are quiet. */
#include "server/daemon/relay.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/client_process.h"
#include "server/clock.h"
#include "server/daemon/client.h"
#include "server/daemon/journal.h"
#include "server/daemon/wire.h"
#include "system/parallel.h"

/* Silence is counted in ticks, so time spent suspended makes no daemon look stuck. */
enum {
    TICK_MS = CLIENT_PROCESS_POLL_MS
};

typedef struct {
    int fd; /* -1 while there is no link. */
    frame_decoder frames;
    outbox output;
    bool is_asked;         /* It has been sent something since it was last heard. */
    unsigned silent_ticks; /* Since then, while it was wanted. */
} peer;

typedef struct {
    const daemon_address *address;
    const service *wanted;
    void (*warn)(const char *text);
    peer client, server;
    journal *said;
    bool input_ended;
    uint64_t tick_at; /* By clock_ms(). */

    bool ended; /* The service is over, with this outcome. */
    cg_status outcome;
    cg_error *err;

    int stand_in_fd; /* The socket of the thread that serves in place of a daemon, or -1. */
    uv_thread_t stand_in;
} relay;

/* The link. */

static void run_stand_in(void *argument)
{
    const relay *self = argument;
    cg_error err;
    registry *workspaces = registry_new();
    service_run_on_socket(self->wanted, self->stand_in_fd, workspaces, &err);
    registry_free(workspaces);
    shutdown(self->stand_in_fd, SHUT_RDWR);
}

/* Returns the socket that leads to it, or -1. */
static int start_stand_in(relay *self)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) != 0)
        return -1;
    self->stand_in_fd = ends[1];
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    if (uv_thread_create_ex(&self->stand_in, &options, run_stand_in, self) == 0)
        return ends[0];
    close(ends[0]);
    close(ends[1]);
    return self->stand_in_fd = -1;
}

static void link_to(relay *self, int fd)
{
    if (fd < 0) {
        self->ended = true;
        self->outcome = cg_fail(self->err, CG_EIO, "cannot start a thread");
        return;
    }
    framing style = service_framing(self->wanted);
    self->server = (peer){.fd = fd, .frames = {.style = style, .trusted = true}};
    outbox_init(&self->server.output, fd, style);
    journal_replay(self->said, &self->server.output);
}

static void do_without_daemon(relay *self, const cg_error *cause)
{
    self->warn(cause->message);
    link_to(self, start_stand_in(self));
}

static void open_link(relay *self)
{
    int fd;
    cg_error err;
    if (daemon_connect(&fd, self->address, self->wanted, &err) == CG_OK)
        link_to(self, fd);
    else
        do_without_daemon(self, &err);
}

static void close_link(relay *self)
{
    if (self->server.fd < 0)
        return;
    outbox_free(&self->server.output);
    frame_decoder_free(&self->server.frames);
    close(self->server.fd);
    self->server.fd = -1;
    if (self->stand_in_fd >= 0) {
        uv_thread_join(&self->stand_in);
        close(self->stand_in_fd);
        self->stand_in_fd = -1;
    }
}

static void cut_link(relay *self)
{
    cg_error deaths;
    close_link(self);
    daemon_fail_for_deaths(self->address, &deaths);
    journal_cut(self->said, &self->client.output, DAEMON_MAX_ATTEMPTS, deaths.message);
}

static void mend_link(relay *self)
{
    cut_link(self);
    if (journal_awaits(self->said))
        open_link(self);
}

/* A quiet client has no need of the daemon, and keeps its link however silent that is. */
static void count_silence(relay *self)
{
    bool is_daemon = self->server.fd >= 0 && self->stand_in_fd < 0;
    bool is_wanted = self->server.is_asked || self->input_ended || journal_awaits(self->said);
    if (!is_daemon || !is_wanted || ++self->server.silent_ticks <= WIRE_TIMEOUT_MS / TICK_MS)
        return;
    cg_error silence;
    daemon_give_up(&silence);
    cut_link(self);
    do_without_daemon(self, &silence);
}

/* Messages. */

/* False at the end of the input. */
static bool read_some(peer *from)
{
    char chunk[1 << 16];
    ssize_t count = read(from->fd, chunk, sizeof chunk);
    if (count > 0)
        frame_decoder_feed(&from->frames, (slice){chunk, count});
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

static void pass_to_server(relay *self, slice body)
{
    if (self->server.fd < 0)
        open_link(self);
    journal_sent(self->said, body);
    self->server.is_asked = true;
    if (self->server.fd >= 0)
        outbox_send(&self->server.output, body);
}

static void refuse_frame(relay *self, const cg_error *damage)
{
    strbuf refusal = {0};
    rpc_write_error(&refusal, NULL, RPC_PARSE_ERROR, damage->message);
    outbox_send(&self->client.output, strbuf_slice(&refusal));
    strbuf_free(&refusal);
}

static void read_client(relay *self)
{
    frame_decoder *frames = &self->client.frames;
    self->input_ended = !read_some(&self->client);
    if (self->input_ended)
        frame_decoder_end(frames);

    slice body;
    cg_error err;
    for (frame_state state; (state = frame_decoder_next(frames, &body, &err)) != FRAME_PENDING;) {
        if (state == FRAME_READY)
            pass_to_server(self, body);
        else
            refuse_frame(self, &err);
    }
}

static void read_server(relay *self)
{
    bool is_open = read_some(&self->server);
    self->server.is_asked = false;
    self->server.silent_ticks = 0;
    slice body, problem;
    while (frame_decoder_next(&self->server.frames, &body, NULL) == FRAME_READY) {
        self->ended = farewell_read(&problem, body);
        if (self->ended && problem.len)
            self->outcome = cg_fail(self->err, CG_EIO, "%.*s", SLICE_ARGS(problem));
        else if (!self->ended && body.len && journal_received(self->said, body))
            outbox_send(&self->client.output, body);
    }
    if (self->ended)
        close_link(self);
    else if (!is_open)
        mend_link(self);
}

/* Returns whether some of what is for the server is still unwritten. */
static bool flush_server(relay *self)
{
    if (self->server.fd < 0) {
        self->ended |= self->input_ended;
        return false;
    }
    outbox_state state = outbox_flush(&self->server.output);
    if (state == OUTBOX_OVERFLOWED)
        shutdown(self->server.fd, SHUT_RDWR);
    else if (state == OUTBOX_EMPTY && self->input_ended)
        shutdown(self->server.fd, SHUT_WR);
    return state == OUTBOX_WAITING;
}

static cg_status pump(relay *self, rpc_channel channel)
{
    for (;;) {
        if (clock_ms() >= self->tick_at) {
            if (client_process_is_gone(journal_client_process(self->said)))
                return self->outcome;
            count_silence(self);
            self->tick_at = clock_ms() + TICK_MS;
        }
        bool backed_up = flush_server(self);
        outbox_state output = outbox_flush(&self->client.output);
        if (output == OUTBOX_OVERFLOWED)
            return rpc_fail_unread(self->err);
        if (output == OUTBOX_CLOSED || (self->ended && output == OUTBOX_EMPTY))
            return self->outcome;

        bool reading = !self->input_ended && !self->ended && !backed_up;
        struct pollfd fds[] = {
            {.fd = channel.stop, .events = POLLIN},
            {.fd = channel.output, .events = output == OUTBOX_WAITING ? POLLOUT : 0},
            {.fd = self->server.fd, .events = POLLIN | (backed_up ? POLLOUT : 0)},
            {.fd = reading ? channel.input : -1, .events = POLLIN},
        };
        if (poll(fds, COUNT_OF(fds), self->ended ? RPC_FAREWELL_MS : TICK_MS) == 0 && self->ended)
            return rpc_fail_farewell(self->err);
        if (fds[0].revents || fds[1].revents & ~POLLOUT)
            return self->outcome;
        if (fds[2].revents & ~POLLOUT)
            read_server(self);
        if (fds[3].revents && !self->ended)
            read_client(self);
    }
}

cg_status relay_run(rpc_channel channel, const daemon_address *address, const service *wanted,
                    void (*warn)(const char *text), cg_error *err)
{
    framing style = service_framing(wanted);
    relay self = {
        .address = address,
        .wanted = wanted,
        .warn = warn,
        .client = {.fd = channel.input, .frames.style = style},
        .server.fd = -1,
        .said = journal_new(),
        .err = err,
        .stand_in_fd = -1,
    };
    open_link(&self);
    outbox_init(&self.client.output, channel.output, style);
    cg_status status = pump(&self, channel);
    close_link(&self);
    outbox_free(&self.client.output);
    frame_decoder_free(&self.client.frames);
    journal_free(self.said);
    return status;
}
