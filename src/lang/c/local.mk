libcodegraph_a_SOURCES += \
	src/lang/c/benefit.c \
	src/lang/c/classes.c \
	src/lang/c/commands.c src/lang/c/commands.h \
	src/lang/c/conditions.c src/lang/c/conditions.h \
	src/lang/c/declarations.c \
	src/lang/c/definitions.c \
	src/lang/c/expand.c src/lang/c/expand.h \
	src/lang/c/expressions.c \
	src/lang/c/functions.c \
	src/lang/c/language.c \
	src/lang/c/lexer.c src/lang/c/lexer.h \
	src/lang/c/lowering.h \
	src/lang/c/manifests.c \
	src/lang/c/modules.c src/lang/c/modules.h \
	src/lang/c/moves.c \
	src/lang/c/nodes.h \
	src/lang/c/preprocessor.h \
	src/lang/c/replacement.c \
	src/lang/c/rewrite.c src/lang/c/rewrite.h \
	src/lang/c/rewrite_expressions.c \
	src/lang/c/rewrite_heads.c \
	src/lang/c/rewrite_tokens.c \
	src/lang/c/statements.c \
	src/lang/c/tables.c src/lang/c/tables.h \
	src/lang/c/types.c \
	src/lang/c/unparsed.c

LANGUAGES += c c_commands c_header cpp
