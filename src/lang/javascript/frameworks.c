/* frameworks.c: JavaScript's web frameworks and HTTP clients. */
#include "lang/frameworks.h"

#define VERBS "get post put patch delete head options"

static const char express_routers[] =
    "express express.Router express.Express express.Application express.IRouter express.route* "
    "express.use* express.Router.* express.Express.route* express.Application.route*";
static const web_rule express[] = {
    {WEB_ROUTE, express_routers, VERBS " all", .path = "0", .target = "last"},
    {WEB_GROUP, express_routers, "route", .path = "0", .joins_receiver = true},
    {WEB_MOUNT, express_routers, "use", .path = "0", .target = "last"},
    {0},
};

static const web_rule nest[] = {
    {WEB_ROUTE, "@nestjs/common", "Get Post Put Patch Delete Head Options All", .path = "0"},
    {WEB_GROUP, "@nestjs/common", "Controller", .path = "0.path 0"},
    {0},
};

static const web_rule fetch[] = {
    {WEB_CLIENT, NULL, "fetch node-fetch", .path = "0", .method = "1.method",
     .default_method = "GET"},
    {WEB_CLIENT, "window globalThis undici", "fetch", .path = "0", .method = "1.method",
     .default_method = "GET"},
    {0},
};

static const char axios_clients[] = "axios axios.create axios.AxiosInstance";
static const web_rule axios[] = {
    {WEB_CLIENT, axios_clients, VERBS, .path = "0"},
    {WEB_CLIENT, axios_clients, "request", .path = "0.url", .method = "0.method",
     .default_method = "GET"},
    {WEB_CLIENT, NULL, "axios", .path = "0.url 0", .method = "0.method 1.method",
     .default_method = "GET"},
    {WEB_GROUP, "axios", "create", .path = "0.baseURL"},
    {0},
};

const framework javascript_frameworks[] = {
    {"Express", "express", express},
    {"NestJS", "@nestjs/common", nest},
    {"fetch", "fetch node-fetch", fetch},
    {"axios", "axios", axios},
    {"Next.js", "next", unknown_framework},
    {"Nuxt", "nuxt h3", unknown_framework},
    {"SvelteKit", "@sveltejs/kit", unknown_framework},
    {"Remix", "@remix-run", unknown_framework},
    {"Fastify", "fastify", unknown_framework},
    {"Koa", "koa koa-router @koa/router", unknown_framework},
    {"Hono", "hono", unknown_framework},
    {"hapi", "@hapi/hapi", unknown_framework},
    {"restify", "restify", unknown_framework},
    {"Elysia", "elysia", unknown_framework},
    {"AdonisJS", "@adonisjs/core", unknown_framework},
    {"tRPC", "@trpc/server", unknown_framework},
    {"Apollo Server", "@apollo/server apollo-server apollo-server-express", unknown_framework},
    {"Socket.IO", "socket.io", unknown_framework},
    {"gRPC", "@grpc/grpc-js", unknown_framework},
    {0},
};
