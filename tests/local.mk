EXTRA_DIST += $(addprefix tests/, \
	bench cases clients conftest.py fixtures fuzz packages program pytest.ini)

noinst_PROGRAMS += tests/inspect
tests_inspect_CPPFLAGS = $(AM_CPPFLAGS) $(TEST_CPPFLAGS)
tests_inspect_SOURCES = \
	tests/support/dump.c \
	tests/support/dump.h \
	tests/support/project.c \
	tests/tools/inspect.c

if SANITIZE_THREADS
codegraph_ls_SOURCES += tests/support/visible_close.c
endif

TEST_CPPFLAGS = -I$(srcdir)/tests -DTESTS_DIR='"$(abs_srcdir)/tests"' $(CHECK_CFLAGS)

if HAVE_CHECK
check_PROGRAMS += tests/unit
TESTS = tests/unit
endif
tests_unit_CPPFLAGS = $(AM_CPPFLAGS) $(TEST_CPPFLAGS)
tests_unit_LDADD = $(LDADD) $(CHECK_LIBS)
tests_unit_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=extract_facts
tests_unit_SOURCES = tests/support/library_cache.c tests/support/main.c tests/support/suite.h
tests_unit_SOURCES += tests/base/lines_test.c tests/system/system_test.c

include tests/store/local.mk
include tests/vcs/local.mk
include tests/workspace/local.mk
include tests/analysis/local.mk
include tests/server/local.mk
include tests/lang/local.mk
include tests/graph/local.mk
include tests/bench/local.mk
include tests/session/local.mk
include tests/fuzz/local.mk
