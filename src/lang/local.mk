libcodegraph_a_SOURCES += \
	src/lang/common/complexity.c src/lang/common/complexity.h \
	src/lang/common/control_flow.c src/lang/common/control_flow.h \
	src/lang/common/layout.c src/lang/common/layout.h \
	src/lang/common/lower.c src/lang/common/lower.h \
	src/lang/common/pairing.c \
	src/lang/common/recover.c src/lang/common/recover.h \
	src/lang/common/repairs.c \
	src/lang/common/spelling.h \
	src/lang/common/syntax.c src/lang/common/syntax.h \
	src/lang/common/tokenizer.c src/lang/common/tokenizer.h \
	src/lang/common/toml.c src/lang/common/toml.h \
	src/lang/comments.c src/lang/comments.h \
	src/lang/digests.c src/lang/digests.h \
	src/lang/ecosystem.h \
	src/lang/errors.h \
	src/lang/extract.c src/lang/extract.h \
	src/lang/file_types.c src/lang/file_types.h \
	src/lang/frameworks.c src/lang/frameworks.h \
	src/lang/installed.c src/lang/installed.h \
	src/lang/language.h \
	src/lang/languages.c \
	src/lang/links.c \
	src/lang/macros.h \
	src/lang/moves.c src/lang/moves.h \
	src/lang/names.c src/lang/names.h \
	src/lang/project.c src/lang/project.h \
	src/lang/semantics.h \
	src/lang/relations.c \
	src/lang/rows.c src/lang/rows.h \
	src/lang/runners.c src/lang/runners.h \
	src/lang/runtime.h \
	src/lang/settings.c \
	src/lang/templates.c src/lang/templates.h \
	src/lang/testing.h \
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
LANGUAGES += links framework settings template mapper

# Every file in a language's frameworks/ is built in.
FRAMEWORKS = $(sort $(wildcard $(srcdir)/src/lang/*/frameworks/*.txt))
EXTRA_DIST += $(FRAMEWORKS)
BUILT_SOURCES += src/lang/frameworks.inc
CLEANFILES += src/lang/frameworks.inc
src/lang/frameworks.inc: $(FRAMEWORKS) $(sort $(dir $(FRAMEWORKS)))
	$(AM_V_GEN)$(MKDIR_P) $(@D) && { for f in $(FRAMEWORKS); do cat $$f; printf '\0'; done | \
		od -An -v -td1 | sed 's/[0-9]\+/&,/g'; echo 0; } >$@
