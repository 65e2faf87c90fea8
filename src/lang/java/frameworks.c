/* frameworks.c: Java's web frameworks. */
#include "lang/frameworks.h"

#define SPRING "org.springframework.web.bind.annotation"

static const web_rule spring[] = {
    {WEB_ROUTE, SPRING, "GetMapping PostMapping PutMapping PatchMapping DeleteMapping",
     .path = "0 value path"},
    {WEB_GROUP, SPRING, "RequestMapping", .path = "0 value path"},
    {WEB_ROUTE, SPRING, "RequestMapping", .path = "0 value path", .method = "method"},
    {0},
};

const framework java_frameworks[] = {
    {"Spring", SPRING, spring},
    {"JAX-RS", "jakarta.ws.rs javax.ws.rs", unknown_framework},
    {"Servlets", "jakarta.servlet javax.servlet", unknown_framework},
    {"Micronaut", "io.micronaut.http", unknown_framework},
    {"Vert.x", "io.vertx.ext.web", unknown_framework},
    {"Javalin", "io.javalin", unknown_framework},
    {"Play", "play.mvc", unknown_framework},
    {"Struts", "org.apache.struts org.apache.struts2", unknown_framework},
    {"Spring's functional routes",
     "org.springframework.web.reactive.function.server org.springframework.web.servlet.function",
     unknown_framework},
    {"gRPC", "io.grpc", unknown_framework},
    {0},
};
