bin_PROGRAMS += codegraph-ls
codegraph_ls_SOURCES = \
	src/cli/catalog.c src/cli/catalog.h \
	src/cli/cli.h \
	src/cli/complete.c \
	src/cli/delegate.c \
	src/cli/help.c \
	src/cli/hook.c \
	src/cli/index.c \
	src/cli/jobs.c src/cli/jobs.h \
	src/cli/main.c \
	src/cli/manual.c \
	src/cli/options.c \
	src/cli/output.c \
	src/cli/project.c \
	src/cli/report.c \
	src/cli/serve.c \
	src/cli/setup.c \
	src/cli/verbs.c

EMBEDDED += \
	src/cli/commands.json.inc \
	src/cli/hosts.txt.inc \
	src/cli/manual.txt.inc \
	src/cli/options.json.inc \
	src/cli/report/page.css.inc \
	src/cli/report/page.html.inc

man1_MANS = codegraph-ls.1
CLEANFILES += codegraph-ls.1
codegraph-ls.1: codegraph-ls$(EXEEXT)
	$(AM_V_GEN)./codegraph-ls$(EXEEXT) manual >$@.new && mv $@.new $@

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
dist_bashcompletion_DATA = completions/codegraph-ls.bash
dist_zshcompletion_DATA = completions/_codegraph-ls

EXTRA_DIST += editors/claude-code editors/codex

# The page of `audit --html`. Its scripts run as one, in this order.
REPORT_CODE = src/cli/report/elements.js src/cli/report/treemap.js \
	src/cli/report/packages.js src/cli/report/page.js
BUILT_SOURCES += src/cli/report/script.js.inc
CLEANFILES += src/cli/report/script.js.inc src/cli/report/script.js
EXTRA_DIST += $(REPORT_CODE)

src/cli/report/script.js: $(REPORT_CODE)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $^ >$@
