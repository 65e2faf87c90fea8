/* Connections in line framing, several in one process, each on a socket of its own. */
#include "server/rpc.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

#include "support/suite.h"

typedef struct {
    rpc *connection;
    uv_thread_t thread;
    int ends[2];
    FILE *replies;
} remote;

static void answer_once_cancelled(void *context, rpc_call *call)
{
    (void)context;
    while (!call->cancelled)
        uv_sleep(1);
    rpc_refuse(call, 1, "cancelled");
}

static void handle(void *context, rpc_call *call)
{
    slice method = slice_of(call->message.method);
    if (slice_is(method, "slow"))
        rpc_defer(call, (work_queue){1, 1}, answer_once_cancelled, context);
    else if (slice_is(method, "blocking"))
        answer_once_cancelled(context, call);
    else
        rpc_reply(call, SLICE("true"));
}

static void run(void *connection)
{
    rpc_run(connection, NULL);
}

static remote connect_client(void)
{
    remote self;
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, self.ends), 0);
    rpc_service service = {FRAMING_LINES, "cancel", "which", .handle = handle};
    rpc_channel channel = {self.ends[1], self.ends[1], .stop = -1};
    ck_assert_int_eq(rpc_new(&self.connection, channel, &service, NULL), CG_OK);
    ck_assert_int_eq(uv_thread_create(&self.thread, run, self.connection), 0);
    self.replies = fdopen(self.ends[0], "r");
    return self;
}

static void hang_up(remote *self)
{
    signal(SIGPIPE, SIG_IGN);
    fclose(self->replies);
    uv_thread_join(&self->thread);
    rpc_free(self->connection);
    close(self->ends[1]);
}

static void ask(remote *self, int id, const char *method)
{
    dprintf(self->ends[0], "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"%s\"}\n", id, method);
}

static void cancel(remote *self, int id)
{
    dprintf(self->ends[0],
            "{\"jsonrpc\":\"2.0\",\"method\":\"cancel\",\"params\":{\"which\":%d}}\n", id);
}

static void expect(remote *self, const char *part)
{
    char line[200];
    ck_assert_ptr_nonnull(fgets(line, sizeof line, self->replies));
    ck_assert_msg(strstr(line, part), "got %s", line);
}

START_TEST(slow_requests_hold_up_no_others)
{
    remote client = connect_client();
    for (int id = 1; id <= 9; id++)
        ask(&client, id, "slow");
    ask(&client, 10, "quick");
    expect(&client, "\"id\":10,\"result\":true");
    cancel(&client, 2);
    expect(&client, "\"id\":2,\"error\"");

    /* This returns only if the other eight are cancelled with the connection. */
    hang_up(&client);
}
END_TEST

START_TEST(cancels_a_running_request_of_its_own_connection)
{
    remote first = connect_client(), second = connect_client();
    ask(&first, 1, "blocking");
    ask(&first, 2, "quick");
    ask(&second, 1, "slow");
    cancel(&first, 1);
    expect(&first, "\"id\":1,\"error\"");
    expect(&first, "\"id\":2,\"result\"");
    hang_up(&first);
    ask(&second, 2, "quick");
    expect(&second, "\"id\":2,\"result\"");
    hang_up(&second);
}
END_TEST

SUITE(rpc)
{
    tcase_add_test(tests, slow_requests_hold_up_no_others);
    tcase_add_test(tests, cancels_a_running_request_of_its_own_connection);
}
