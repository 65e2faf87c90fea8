libcodegraph_a_SOURCES += \
	src/lang/go/constraints.c \
	src/lang/go/declarations.c \
	src/lang/go/expressions.c \
	src/lang/go/installed.c \
	src/lang/go/language.c \
	src/lang/go/lowering.h \
	src/lang/go/manifest.c \
	src/lang/go/modules.c src/lang/go/modules.h \
	src/lang/go/moves.c \
	src/lang/go/nodes.h \
	src/lang/go/outline.c \
	src/lang/go/statements.c \
	src/lang/go/runners.c \
	src/lang/go/types.c \
	src/lang/go/variables.c

LANGUAGES += go go_manifest
