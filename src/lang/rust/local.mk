libcodegraph_a_SOURCES += \
	src/lang/rust/attributes.c \
	src/lang/rust/cargo.c \
	src/lang/rust/cfg.c \
	src/lang/rust/control.c \
	src/lang/rust/definitions.c \
	src/lang/rust/expand.c src/lang/rust/expand.h \
	src/lang/rust/expressions.c \
	src/lang/rust/fragments.c \
	src/lang/rust/functions.c \
	src/lang/rust/generated.c \
	src/lang/rust/installed.c \
	src/lang/rust/items.c \
	src/lang/rust/language.c \
	src/lang/rust/lock.c src/lang/rust/lock.h \
	src/lang/rust/macro_names.c \
	src/lang/rust/macros.c \
	src/lang/rust/modules.c src/lang/rust/modules.h \
	src/lang/rust/moves.c \
	src/lang/rust/nodes.h \
	src/lang/rust/outline.c \
	src/lang/rust/paths.c \
	src/lang/rust/patterns.c \
	src/lang/rust/prepare.c \
	src/lang/rust/rules.c src/lang/rust/rules.h \
	src/lang/rust/runners.c \
	src/lang/rust/rust.h \
	src/lang/rust/splice.c \
	src/lang/rust/tests.c \
	src/lang/rust/tokens.c src/lang/rust/tokens.h \
	src/lang/rust/trees.c src/lang/rust/trees.h \
	src/lang/rust/types.c

LANGUAGES += rust cargo
