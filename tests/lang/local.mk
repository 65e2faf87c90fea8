tests_unit_SOURCES += tests/lang/c_test.c
tests_unit_SOURCES += tests/lang/python_test.c
noinst_PROGRAMS += tests/typing
tests_typing_SOURCES = tests/lang/typing.c tests/lang/survival.c tests/lang/survival.h
tests_typing_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
tests_unit_SOURCES += tests/lang/recover_test.c tests/lang/survival.c
tests_unit_SOURCES += tests/lang/go_test.c
tests_unit_SOURCES += tests/lang/conformance_test.c
