libcodegraph_a_SOURCES += \
	src/lang/javascript/aliases.c src/lang/javascript/aliases.h \
	src/lang/javascript/ambient.c \
	src/lang/javascript/angular.c \
	src/lang/javascript/assignments.c \
	src/lang/javascript/bundler_configs.c \
	src/lang/javascript/classes.c \
	src/lang/javascript/constants.c src/lang/javascript/constants.h \
	src/lang/javascript/constructs.c \
	src/lang/javascript/declarations.c \
	src/lang/javascript/expressions.c \
	src/lang/javascript/functions.c \
	src/lang/javascript/imports.c \
	src/lang/javascript/installed.c \
	src/lang/javascript/javascript.h \
	src/lang/javascript/jsdoc.c src/lang/javascript/jsdoc.h \
	src/lang/javascript/jsdoc_types.c \
	src/lang/javascript/language.c \
	src/lang/javascript/literals.c \
	src/lang/javascript/manifests.c \
	src/lang/javascript/modules.c src/lang/javascript/modules.h \
	src/lang/javascript/moves.c \
	src/lang/javascript/nodes.h \
	src/lang/javascript/packages.c \
	src/lang/javascript/prepare.c \
	src/lang/javascript/search.h \
	src/lang/javascript/statements.c \
	src/lang/javascript/tsconfig.c \
	src/lang/javascript/runners.c \
	src/lang/javascript/types.c

LANGUAGES += javascript typescript_declarations typescript tsx angular package_json tsconfig
