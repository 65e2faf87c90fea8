/* frameworks.c: Go's web frameworks and HTTP clients. */
#include "lang/frameworks.h"

static const char muxes[] =
    "net/http net/http.ServeMux net/http.NewServeMux net/http.DefaultServeMux";
static const char clients[] = "net/http net/http.Client net/http.DefaultClient";
static const web_rule http[] = {
    {WEB_ROUTE, muxes, "Handle HandleFunc", .path = "0", .target = "1"},
    {WEB_CLIENT, clients, "Get Head Post PostForm", .path = "0"},
    {WEB_CLIENT, "net/http", "NewRequest", .path = "1", .method = "0"},
    {WEB_CLIENT, "net/http", "NewRequestWithContext", .path = "2", .method = "1"},
    {WEB_FORMAT, "fmt", "Sprintf", .path = "0"},
    {0},
};

#define GIN "github.com/gin-gonic/gin"

static const char gin_routers[] =
    GIN ".Default* " GIN ".New* " GIN ".Engine* " GIN ".RouterGroup* " GIN ".IRoute*";
static const web_rule gin[] = {
    {WEB_ROUTE, gin_routers, "GET POST PUT PATCH DELETE HEAD OPTIONS Any", .path = "0",
     .target = "last"},
    {WEB_ROUTE, gin_routers, "Handle", .path = "1", .target = "last", .method = "0"},
    {WEB_GROUP, gin_routers, "Group", .path = "0", .joins_receiver = true},
    {WEB_SAME, gin_routers, "Use", .path = NULL},
    {0},
};

const framework go_frameworks[] = {
    {"net/http", "net/http", http},
    {"gin", GIN, gin},
    {"chi", "github.com/go-chi/chi", unknown_framework},
    {"Echo", "github.com/labstack/echo", unknown_framework},
    {"Fiber", "github.com/gofiber/fiber", unknown_framework},
    {"gorilla/mux", "github.com/gorilla/mux", unknown_framework},
    {"httprouter", "github.com/julienschmidt/httprouter", unknown_framework},
    {"fasthttp", "github.com/valyala/fasthttp", unknown_framework},
    {"Beego", "github.com/beego/beego", unknown_framework},
    {"gRPC", "google.golang.org/grpc", unknown_framework},
    {"Connect", "connectrpc.com/connect", unknown_framework},
    {0},
};
