# Third-party sources: grammars/fetch unpacks them, and `make dist` ships them.
EXTRA_DIST += grammars/fetch grammars/packages.txt grammars/vendor

# The 0.25 array.h, which scanners copy, breaks strict aliasing.
VENDOR_CFLAGS = -w -fno-strict-aliasing -fPIE $(HARDENING) $(SANITIZE_VENDOR)

noinst_LIBRARIES += libscanners.a
libscanners_a_CPPFLAGS = -I$(srcdir)/grammars/vendor/typescript/typescript/src
libscanners_a_CFLAGS = $(VENDOR_CFLAGS)
libscanners_a_SOURCES = \
	grammars/vendor/cpp/src/scanner.c \
	grammars/vendor/javascript/src/scanner.c \
	grammars/vendor/python/src/scanner.c \
	grammars/vendor/rust/src/scanner.c \
	grammars/vendor/toml/src/scanner.c \
	grammars/vendor/typescript/tsx/src/scanner.c \
	grammars/vendor/typescript/typescript/src/scanner.c

# The generated parsers are tables, with nothing to instrument, so all builds can share one archive.
if HAVE_PARSERS
PARSER_LIBS = $(PREBUILT_PARSERS) libscanners.a
else
PARSER_LIBS = libparsers.a libscanners.a
noinst_LIBRARIES += libparsers.a
libparsers_a_CFLAGS = $(VENDOR_CFLAGS)
libparsers_a_SOURCES = \
	grammars/vendor/c/src/parser.c \
	grammars/vendor/cpp/src/parser.c \
	grammars/vendor/go/src/parser.c \
	grammars/vendor/java/src/parser.c \
	grammars/vendor/javascript/src/parser.c \
	grammars/vendor/python/src/parser.c \
	grammars/vendor/rust/src/parser.c \
	grammars/vendor/toml/src/parser.c \
	grammars/vendor/typescript/tsx/src/parser.c \
	grammars/vendor/typescript/typescript/src/parser.c
endif

if SYSTEM_TREE_SITTER
AM_CPPFLAGS += $(TREE_SITTER_CFLAGS)
PARSER_LIBS += $(TREE_SITTER_LIBS)
else
RUNTIME = $(srcdir)/grammars/vendor/runtime/vendor/tree-sitter/lib
AM_CPPFLAGS += -isystem $(RUNTIME)/include
PARSER_LIBS += libruntime.a
noinst_LIBRARIES += libruntime.a
libruntime_a_CPPFLAGS = -D_DEFAULT_SOURCE -I$(RUNTIME)/include -I$(RUNTIME)/src
libruntime_a_CFLAGS = $(VENDOR_CFLAGS)
libruntime_a_SOURCES = grammars/vendor/runtime/vendor/tree-sitter/lib/src/lib.c
endif
