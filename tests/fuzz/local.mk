EXTRA_PROGRAMS += tests/fuzzer
tests_fuzzer_CPPFLAGS = $(AM_CPPFLAGS) $(TEST_CPPFLAGS)
tests_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
tests_fuzzer_SOURCES = \
	tests/fuzz/decoders.c \
	tests/fuzz/fuzz.h \
	tests/fuzz/main.c \
	tests/fuzz/messages.c \
	tests/fuzz/project.c \
	tests/fuzz/settings.c \
	tests/support/dump.c \
	tests/support/project.c
