/* requests.h: HTTP requests as hops, from their senders to the handlers of the routes they fit. */
#pragma once

#include "analysis/web/routes.h"
#include "graph/neighbours.h"

/* Its context is a route_table, and the `detail` of each hop is a route. */
hop_source request_hops;

/* The inline handler that holds an op of the symbol `named`, else `named` itself. */
symbol inline_handler_at(const graph *g, const route_table *web, symbol named, op_id id);
