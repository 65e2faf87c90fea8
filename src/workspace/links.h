/* links.h: the table of a project's linked folders; see LINKS_PATH. Private to workspace/. */
#pragma once

#include "workspace/selection.h"
#include "workspace/unread.h"

/* The source of the table for the links among `unread`, or NULL if it would be empty. */
struct source *links_source(const selection *rules, const unread_list *unread);
