libcodegraph_a_SOURCES += \
	src/lang/python/aliases.c \
	src/lang/python/assignments.c \
	src/lang/python/calls.c \
	src/lang/python/dataclasses.c \
	src/lang/python/definitions.c \
	src/lang/python/expressions.c \
	src/lang/python/imports.c \
	src/lang/python/installed.c \
	src/lang/python/language.c \
	src/lang/python/manifest.c \
	src/lang/python/mocks.c \
	src/lang/python/modules.c src/lang/python/modules.h \
	src/lang/python/names.c \
	src/lang/python/moves.c \
	src/lang/python/nodes.h \
	src/lang/python/operators.c \
	src/lang/python/patterns.c \
	src/lang/python/prepare.c \
	src/lang/python/python.h \
	src/lang/python/statements.c \
	src/lang/python/tests.c \
	src/lang/python/runners.c \
	src/lang/python/types.c

LANGUAGES += python pyproject python_ini
