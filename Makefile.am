AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(builddir)/src $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wno-missing-field-initializers -fPIE \
	$(WERROR) $(HARDENING) $(SANITIZE) $(FUZZING)
AM_LDFLAGS = -pie -Wl,--as-needed,-z,relro,-z,now
ARFLAGS = cr
LDADD = libcodegraph.a $(PARSER_LIBS) $(DEPS_LIBS) -lm

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_PROGRAMS =
noinst_LIBRARIES = libcodegraph.a
libcodegraph_a_SOURCES =
nodist_libcodegraph_a_SOURCES =
BUILT_SOURCES = $(EMBEDDED)
CLEANFILES = $(EMBEDDED)
EXTRA_DIST = CHANGELOG.md LICENSE NOTICES.md dev docs scripts

# Data that the program carries: for each src/X.inc listed here, `#include "X.inc"` gives the
# bytes of src/X and a closing NUL, as the inside of an array initialiser.
EMBEDDED =
EXTRA_DIST += $(EMBEDDED:.inc=)
%.inc: %
	$(AM_V_GEN)$(MKDIR_P) $(@D) && { od -An -v -td1 $< | sed 's/[0-9]\+/&,/g'; echo 0; } >$@

include grammars/local.mk
include src/base/local.mk
include src/system/local.mk
include src/facts/local.mk
include src/lang/local.mk
include src/graph/local.mk
include src/store/local.mk
include src/vcs/local.mk
include src/config/local.mk
include src/workspace/local.mk
include src/analysis/local.mk
include src/assist/local.mk
include src/api/local.mk
include src/server/local.mk
include src/cli/local.mk
include editors/opencode/local.mk
include editors/neovim/local.mk
include editors/pi/local.mk
include editors/vscode/local.mk
include tests/local.mk

# A folder in EXTRA_DIST brings along what was built in its namesake under the build folder.
dist-hook:
	find $(distdir) \( -name __pycache__ -o -name '.*_cache' -o -name .deps -o -name .dirstamp \
		-o -name '*.o' -o -name '*.json.inc' \) -prune -exec rm -rf {} +
