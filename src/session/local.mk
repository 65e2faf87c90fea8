libcodegraph_a_SOURCES += \
	src/session/backlog.c \
	src/session/backlog.h \
	src/session/claims.c \
	src/session/claims.h \
	src/session/context.c \
	src/session/context.h \
	src/session/erase.c \
	src/session/erase.h \
	src/session/identity.c \
	src/session/identity.h \
	src/session/impact.c \
	src/session/impact.h \
	src/session/memory.c \
	src/session/memory.h \
	src/session/resource.c \
	src/session/resource.h \
	src/session/skills.c \
	src/session/skills.h \
	src/session/sql.c \
	src/session/sql.h \
	src/session/store.c \
	src/session/store.h \
	src/session/texts.c \
	src/session/texts.h \
	src/session/transfer.c \
	src/session/transfer.h

# These are not in EMBEDDED, because they shape nothing in the index.
SESSION_TEXTS = src/session/skills.txt src/session/version1.sql
BUILT_SOURCES += $(SESSION_TEXTS:=.inc)
CLEANFILES += $(SESSION_TEXTS:=.inc)
EXTRA_DIST += $(SESSION_TEXTS)
