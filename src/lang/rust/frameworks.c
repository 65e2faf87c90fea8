/* frameworks.c: Rust's web frameworks. */
#include "lang/frameworks.h"

static const char routers[] = "axum.Router* axum.routing.Router*";
static const web_rule axum[] = {
    {WEB_ROUTE, routers, "route", .path = "0", .target = "1"},
    {WEB_MOUNT, routers, "nest", .path = "0", .target = "1"},
    {WEB_MOUNT, routers, "merge", .target = "0"},
    {WEB_SAME, "axum.Router* axum.routing.*",
     "layer route_layer with_state fallback fallback_service nest_service route_service",
     .path = NULL},
    {WEB_METHOD, "axum.routing axum.routing.*", "get post put patch delete head options any",
     .target = "0"},
    {0},
};

const framework rust_frameworks[] = {
    {"axum", "axum", axum},
    {"Actix Web", "actix_web", unknown_framework},
    {"Rocket", "rocket", unknown_framework},
    {"warp", "warp", unknown_framework},
    {"Poem", "poem", unknown_framework},
    {"Salvo", "salvo", unknown_framework},
    {"Tide", "tide", unknown_framework},
    {"gRPC", "tonic", unknown_framework},
    {0},
};
