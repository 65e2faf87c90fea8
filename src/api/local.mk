libcodegraph_a_SOURCES += \
	src/api/api.c src/api/api.h \
	src/api/blind_spots.c \
	src/api/findings.c \
	src/api/json.h \
	src/api/line_hash.c src/api/line_hash.h \
	src/api/mentions.c \
	src/api/method.h \
	src/api/page.c src/api/page.h \
	src/api/params.c src/api/params.h \
	src/api/reach.c \
	src/api/results.h \
	src/api/sarif.c src/api/sarif.h \
	src/api/schema.c src/api/schema.h \
	src/api/show.c src/api/show.h \
	src/api/sites.c \
	src/api/stored.c \
	src/api/subject.c \
	src/api/symbols.c

# Each name N here is a protocol/N.json and a METHOD(N, ...).
METHODS =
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
