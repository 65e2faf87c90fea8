/* inheritance.h: see graph/hierarchy.h. */
#include "graph/hierarchy.h"
