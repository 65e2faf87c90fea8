libcodegraph_a_SOURCES += \
	src/lang/complexity.c \
	src/lang/complexity.h \
	src/lang/errors.h \
	src/lang/extract.c \
	src/lang/extract.h \
	src/lang/file_types.c \
	src/lang/file_types.h \
	src/lang/frameworks.c \
	src/lang/frameworks.h \
	src/lang/language.h \
	src/lang/languages.c \
	src/lang/layout.c \
	src/lang/layout.h \
	src/lang/lower.c \
	src/lang/lower.h \
	src/lang/pairing.c \
	src/lang/project.c \
	src/lang/project.h \
	src/lang/recover.c \
	src/lang/recover.h \
	src/lang/repairs.c \
	src/lang/syntax.c \
	src/lang/syntax.h \
	src/lang/tokenizer.c \
	src/lang/tokenizer.h \
	src/lang/toml.c \
	src/lang/toml.h \
	src/lang/usage.h

# Each name N here is a `const language language_N`.
LANGUAGES =
BUILT_SOURCES += src/lang/registry.inc
CLEANFILES += src/lang/registry.inc
src/lang/registry.inc: Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && for n in $(LANGUAGES); do echo "LANGUAGE($$n)"; done >$@

include src/lang/c/local.mk
include src/lang/go/local.mk
include src/lang/java/local.mk
include src/lang/javascript/local.mk
include src/lang/python/local.mk
include src/lang/rust/local.mk
