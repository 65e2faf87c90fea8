libcodegraph_a_SOURCES += \
	src/workspace/absent.c src/workspace/absent.h \
	src/workspace/background.c \
	src/workspace/baseline.c src/workspace/baseline.h \
	src/workspace/changes.c src/workspace/changes.h \
	src/workspace/docs.c src/workspace/docs.h \
	src/workspace/file_table.c src/workspace/file_table.h \
	src/workspace/filter.c src/workspace/filter.h \
	src/workspace/ingest.c src/workspace/ingest.h \
	src/workspace/installation.c src/workspace/installation.h \
	src/workspace/internal.h \
	src/workspace/links.c src/workspace/links.h \
	src/workspace/listeners.c \
	src/workspace/listing.c src/workspace/listing.h \
	src/workspace/mentions.c src/workspace/mentions.h \
	src/workspace/overlay.c src/workspace/overlay.h \
	src/workspace/parse.c src/workspace/parse.h \
	src/workspace/persist.c \
	src/workspace/probes.c src/workspace/probes.h \
	src/workspace/project_state.c src/workspace/project_state.h \
	src/workspace/redact.c src/workspace/redact.h \
	src/workspace/rewrite.c src/workspace/rewrite.h \
	src/workspace/scan.c src/workspace/scan.h \
	src/workspace/selection.c src/workspace/selection.h \
	src/workspace/status.c \
	src/workspace/supply.c \
	src/workspace/trial.c src/workspace/trial.h \
	src/workspace/unread.c src/workspace/unread.h \
	src/workspace/update.c \
	src/workspace/view.c src/workspace/view.h \
	src/workspace/word_index.c src/workspace/word_index.h \
	src/workspace/workspace.c src/workspace/workspace.h
