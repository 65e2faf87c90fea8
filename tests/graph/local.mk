tests_unit_SOURCES += \
	tests/graph/cases_test.c \
	tests/graph/fixtures_test.c \
	tests/graph/incremental_test.c \
	tests/graph/relink_test.c \
	tests/graph/semantics_test.c \
	tests/graph/walk_test.c \
	tests/support/fixture.c \
	tests/support/fixture.h \
	tests/support/project.c \
	tests/support/project.h
