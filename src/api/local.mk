libcodegraph_a_SOURCES += \
	src/api/api.c src/api/api.h \
	src/api/blind_spots.c src/api/blind_spots.h \
	src/api/diagram.c src/api/diagram.h \
	src/api/findings.c src/api/findings.h \
	src/api/json.h \
	src/api/line_hash.c src/api/line_hash.h \
	src/api/mentions.c src/api/mentions.h \
	src/api/method.h \
	src/api/page.c src/api/page.h \
	src/api/params.c src/api/params.h \
	src/api/reach.c src/api/reach.h \
	src/api/sarif.c src/api/sarif.h \
	src/api/schema.c src/api/schema.h \
	src/api/show.c src/api/show.h \
	src/api/sites.c src/api/sites.h \
	src/api/stored.c src/api/stored.h \
	src/api/subject.c src/api/subject.h \
	src/api/symbols.c src/api/symbols.h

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
