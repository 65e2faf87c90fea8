libcodegraph_a_SOURCES += \
	src/assist/sessions/backlog.c src/assist/sessions/backlog.h \
	src/assist/sessions/claims.c src/assist/sessions/claims.h \
	src/assist/sessions/context.c src/assist/sessions/context.h \
	src/assist/sessions/erase.c src/assist/sessions/erase.h \
	src/assist/sessions/identity.c src/assist/sessions/identity.h \
	src/assist/sessions/impact.c src/assist/sessions/impact.h \
	src/assist/sessions/memory.c src/assist/sessions/memory.h \
	src/assist/sessions/resource.c src/assist/sessions/resource.h \
	src/assist/sessions/skills.c src/assist/sessions/skills.h \
	src/assist/sessions/sql.c src/assist/sessions/sql.h \
	src/assist/sessions/store.c src/assist/sessions/store.h \
	src/assist/sessions/texts.c src/assist/sessions/texts.h \
	src/assist/sessions/transfer.c src/assist/sessions/transfer.h

# These are not in EMBEDDED, because they shape nothing in the index.
SESSION_TEXTS = src/assist/sessions/skills.txt src/assist/sessions/version1.sql
BUILT_SOURCES += $(SESSION_TEXTS:=.inc)
CLEANFILES += $(SESSION_TEXTS:=.inc)
EXTRA_DIST += $(SESSION_TEXTS)
