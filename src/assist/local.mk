libcodegraph_a_SOURCES += \
	src/assist/agent/commands.c \
	src/assist/agent/conversation.c src/assist/agent/conversation.h \
	src/assist/agent/edit.c \
	src/assist/agent/events.h \
	src/assist/agent/intent.c src/assist/agent/intent.h \
	src/assist/agent/prompt.c \
	src/assist/agent/record.c \
	src/assist/agent/shell.c \
	src/assist/agent/shell_line.c src/assist/agent/shell_line.h \
	src/assist/codec.h \
	src/assist/delegate/access.c src/assist/delegate/access.h \
	src/assist/delegate/job.c src/assist/delegate/job.h \
	src/assist/delegate/job_record.c src/assist/delegate/job_record.h \
	src/assist/delegate/opencode.c src/assist/delegate/opencode.h \
	src/assist/delegate/prompt.c src/assist/delegate/prompt.h \
	src/assist/delegate/supervisor.c src/assist/delegate/supervisor.h \
	src/assist/describe.c src/assist/describe.h \
	src/assist/jobs.c src/assist/jobs.h \
	src/assist/retrieval/explanation.c src/assist/retrieval/explanation.h \
	src/assist/retrieval/fusion.c src/assist/retrieval/fusion.h \
	src/assist/retrieval/project_map.c src/assist/retrieval/project_map.h \
	src/assist/retrieval/tree.c src/assist/retrieval/tree.h \
	src/assist/services.c src/assist/services.h \
	src/assist/sessions/backlog.c src/assist/sessions/backlog.h \
	src/assist/sessions/claims.c src/assist/sessions/claims.h \
	src/assist/sessions/context.c src/assist/sessions/context.h \
	src/assist/sessions/erase.c src/assist/sessions/erase.h \
	src/assist/sessions/export.c src/assist/sessions/export.h \
	src/assist/sessions/identity.c src/assist/sessions/identity.h \
	src/assist/sessions/memory.c src/assist/sessions/memory.h \
	src/assist/sessions/pending_edits.c src/assist/sessions/pending_edits.h \
	src/assist/sessions/resource.c src/assist/sessions/resource.h \
	src/assist/sessions/skills.c src/assist/sessions/skills.h \
	src/assist/sessions/sql.c src/assist/sessions/sql.h \
	src/assist/sessions/store.c src/assist/sessions/store.h \
	src/assist/sessions/texts.c src/assist/sessions/texts.h \
	src/assist/workflow/advice.c \
	src/assist/workflow/changes.c src/assist/workflow/changes.h \
	src/assist/workflow/commit_review.c src/assist/workflow/commit_review.h \
	src/assist/workflow/records.c src/assist/workflow/records.h \
	src/assist/workflow/review_queue.c src/assist/workflow/review_queue.h \
	src/assist/workflow/status.c src/assist/workflow/status.h \
	src/assist/workflow/unpushed.c \
	src/assist/workflow/verdict.c src/assist/workflow/verdict.h

# These are not in EMBEDDED, because they shape nothing in the index.
ASSIST_TEXTS = src/assist/delegate/prompts.txt \
	src/assist/sessions/skills.txt src/assist/sessions/version1.sql
BUILT_SOURCES += $(ASSIST_TEXTS:=.inc)
CLEANFILES += $(ASSIST_TEXTS:=.inc)
EXTRA_DIST += $(ASSIST_TEXTS)
