libcodegraph_a_SOURCES += \
	src/api/api.c \
	src/api/api.h \
	src/api/json.h \
	src/api/method.h \
	src/api/page.c \
	src/api/page.h \
	src/api/schema.c \
	src/api/schema.h \
	src/api/symbols.c \
	src/api/symbols.h \
	src/api/workflow/advice.c \
	src/api/workflow/advice.h \
	src/api/workflow/changes.c \
	src/api/workflow/changes.h \
	src/api/workflow/standing.c \
	src/api/workflow/standing.h \
	src/api/workflow/trace.c \
	src/api/workflow/trace.h \
	src/api/workflow/tracer.c \
	src/api/workflow/tracer.h \
	src/api/workflow/verdict.c \
	src/api/workflow/verdict.h

# Each name N here is a protocol/N.json and a METHOD(N, ...).
METHODS =
include src/api/agent/local.mk
include src/api/methods/local.mk

PROTOCOL = common $(METHODS)
EXTRA_DIST += protocol
nodist_libcodegraph_a_SOURCES += src/api/protocol.c
BUILT_SOURCES += src/api/registry.inc
CLEANFILES += src/api/registry.inc src/api/protocol.c

src/api/registry.inc: Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && printf 'REGISTER(%s)\n' $(METHODS) | LC_ALL=C sort >$@

src/api/protocol.c: Makefile $(PROTOCOL:%=protocol/%.json.inc)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && for n in $(PROTOCOL); do \
		echo "const char protocol_$$n[] = {" && cat protocol/$$n.json.inc && echo "};"; done >$@
CLEANFILES += $(PROTOCOL:%=protocol/%.json.inc)
libcodegraph_a_SOURCES += src/api/workflow/unpushed.c src/api/workflow/unpushed.h
