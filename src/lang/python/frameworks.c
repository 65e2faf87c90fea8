/* frameworks.c: Python's web frameworks and HTTP clients. */
#include "lang/frameworks.h"

#define VERBS "get post put patch delete head options"

static const char flask_routers[] = "flask.Flask flask.Blueprint";
static const web_rule flask[] = {
    {WEB_ROUTE, flask_routers, "route", .path = "0 rule", .name = "endpoint", .method = "methods",
     .default_method = "GET"},
    {WEB_ROUTE, flask_routers, VERBS, .path = "0 rule"},
    {WEB_ROUTE, flask_routers, "add_url_rule", .path = "0 rule", .target = "2 view_func",
     .name = "1 endpoint", .method = "methods", .default_method = "GET"},
    {WEB_GROUP, "flask", "Blueprint", .path = "url_prefix"},
    {WEB_MOUNT, flask_routers, "register_blueprint", .path = "url_prefix", .target = "0",
     .replaces_prefix = true},
    {0},
};

static const char fastapi_routers[] = "fastapi.FastAPI fastapi.APIRouter fastapi.routing.APIRouter";
static const web_rule fastapi[] = {
    {WEB_ROUTE, fastapi_routers, VERBS " websocket", .path = "0 path"},
    {WEB_ROUTE, fastapi_routers, "api_route add_api_route", .path = "0 path",
     .target = "1 endpoint", .method = "methods", .default_method = "GET"},
    {WEB_GROUP, "fastapi fastapi.routing", "APIRouter", .path = "prefix"},
    {WEB_MOUNT, fastapi_routers, "include_router", .path = "prefix", .target = "0 router"},
    {WEB_MOUNT, fastapi_routers, "mount", .path = "0 path", .target = "1 app"},
    {0},
};

static const char django_urls[] = "django.urls django.urls.conf django.conf.urls";
static const web_rule django[] = {
    {WEB_ROUTE, django_urls, "path re_path url", .path = "0 route", .target = "1 view",
     .name = "3 name", .is_listed = true},
    {WEB_NESTED, django_urls, "include", .target = "0"},
    {0},
};

static const char requests_clients[] = "requests requests.Session requests.session";
static const web_rule requests[] = {
    {WEB_CLIENT, requests_clients, VERBS, .path = "0 url"},
    {WEB_CLIENT, requests_clients, "request", .path = "1 url", .method = "0 method"},
    {WEB_FORMAT, "str", "format", .path = NULL},
    {0},
};

static const char httpx_clients[] = "httpx httpx.Client httpx.AsyncClient";
static const web_rule httpx[] = {
    {WEB_CLIENT, httpx_clients, VERBS, .path = "0 url"},
    {WEB_CLIENT, httpx_clients, "request stream", .path = "1 url", .method = "0 method"},
    {WEB_GROUP, "httpx", "Client AsyncClient", .path = "base_url"},
    {0},
};

const framework python_frameworks[] = {
    {"Flask", "flask", flask},
    {"FastAPI", "fastapi fastapi.routing", fastapi},
    {"Django", django_urls, django},
    {"requests", "requests", requests},
    {"httpx", "httpx", httpx},
    {"Django REST framework", "rest_framework", unknown_framework},
    {"Django Ninja", "ninja", unknown_framework},
    {"aiohttp", "aiohttp", unknown_framework},
    {"Tornado", "tornado.web", unknown_framework},
    {"Sanic", "sanic", unknown_framework},
    {"Quart", "quart", unknown_framework},
    {"Litestar", "litestar", unknown_framework},
    {"Falcon", "falcon", unknown_framework},
    {"Bottle", "bottle", unknown_framework},
    {"Pyramid", "pyramid", unknown_framework},
    {"CherryPy", "cherrypy", unknown_framework},
    {"Flask-RESTful", "flask_restful flask_restx", unknown_framework},
    {"gRPC", "grpc", unknown_framework},
    {0},
};
