libcodegraph_a_SOURCES += \
	src/server/call.c src/server/call.h \
	src/server/caller.h \
	src/server/client_process.h \
	src/server/daemon/address.c src/server/daemon/address.h \
	src/server/daemon/client.c src/server/daemon/client.h \
	src/server/daemon/daemon.c src/server/daemon/daemon.h \
	src/server/daemon/doctor.c \
	src/server/daemon/journal.c src/server/daemon/journal.h \
	src/server/daemon/log.c src/server/daemon/log.h \
	src/server/daemon/relay.c src/server/daemon/relay.h \
	src/server/daemon/service.c src/server/daemon/service.h \
	src/server/daemon/wire.c src/server/daemon/wire.h \
	src/server/framing.c src/server/framing.h \
	src/server/lsp/annotations.c \
	src/server/lsp/broken_uses.c \
	src/server/lsp/diagnostics.c src/server/lsp/diagnostics.h \
	src/server/lsp/dispatch.c \
	src/server/lsp/documents.c \
	src/server/lsp/edits.c src/server/lsp/edits.h \
	src/server/lsp/events.c \
	src/server/lsp/findings.c \
	src/server/lsp/folders.c \
	src/server/lsp/forward.c \
	src/server/lsp/hierarchy.c \
	src/server/lsp/hover.c \
	src/server/lsp/lifecycle.c \
	src/server/lsp/lsp.h \
	src/server/lsp/markup.c src/server/lsp/markup.h \
	src/server/lsp/navigation.c \
	src/server/lsp/params.c src/server/lsp/params.h \
	src/server/lsp/progress.c \
	src/server/lsp/rename.c \
	src/server/lsp/request.c src/server/lsp/request.h \
	src/server/lsp/request_context.c src/server/lsp/request_context.h \
	src/server/lsp/server.h \
	src/server/lsp/settings.c \
	src/server/lsp/symbols.c \
	src/server/lsp/uri.c src/server/lsp/uri.h \
	src/server/mcp/calls.c \
	src/server/mcp/mcp.c src/server/mcp/mcp.h \
	src/server/mcp/project.c \
	src/server/mcp/roots.c \
	src/server/mcp/server.h \
	src/server/mcp/tools.c \
	src/server/message.c src/server/message.h \
	src/server/peer.c src/server/peer.h \
	src/server/registry.c src/server/registry.h \
	src/server/rpc.c src/server/rpc.h \
	src/server/thread_pool.c src/server/thread_pool.h

# A client and its daemon must be of one build, so a hash of every source names the socket.
nodist_libcodegraph_a_SOURCES += src/server/daemon/build.c
CLEANFILES += src/server/daemon/build.c
src/server/daemon/build.c: $(STORED_SHAPE) $(libcodegraph_a_SOURCES) $(PROTOCOL:%=protocol/%.json)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $^ | sha256sum | \
		sed 's/^\(.\{16\}\).*/const char daemon_build[] = "\1";/' >$@
