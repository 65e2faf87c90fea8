METHODS += agentCommand agentCompaction agentEdit agentManifest agentMessage agentShell
METHODS += agentSummary architecture audit callees callers contextAcceptHandoff
METHODS += contextArchiveSession contextBrowse contextCloseSession contextCommit
METHODS += contextConfirmMemory contextDelete contextDeprecateMemory contextExportSession
METHODS += contextFetch contextImportSession contextListSessions contextOpenSession contextRead
METHODS += contextRecordUsedContext contextRejectHandoff contextRevokeShare contextSessionMetadata
METHODS += contextShareSession contextStatus contextSyncStatus deadCode doctor explain explore
METHODS += fileContext files findings fusedSearch gc hotspots impact impactRecord impactStatus
METHODS += ingest move neighbourhood node overview projectImpact projectInitialize projectLoad
METHODS += rename review reviewTrace routes search skillList status sync tests trace workflow

libcodegraph_a_SOURCES += \
	src/api/methods/agent.c \
	src/api/methods/agent_manifest.c \
	src/api/methods/architecture.c \
	src/api/methods/architecture_diagram.c \
	src/api/methods/audit.c \
	src/api/methods/calls.c \
	src/api/methods/dead_code.c \
	src/api/methods/explain.c \
	src/api/methods/explore.c \
	src/api/methods/file_context.c \
	src/api/methods/files.c \
	src/api/methods/findings.c \
	src/api/methods/gc.c \
	src/api/methods/hotspots.c \
	src/api/methods/impact.c \
	src/api/methods/memories.c \
	src/api/methods/methods.h \
	src/api/methods/neighbourhood.c \
	src/api/methods/node.c \
	src/api/methods/overview.c \
	src/api/methods/pending_edits.c \
	src/api/methods/project.c \
	src/api/methods/refactor.c \
	src/api/methods/resources.c \
	src/api/methods/retrieval.c \
	src/api/methods/review.c \
	src/api/methods/review_text.c \
	src/api/methods/routes.c \
	src/api/methods/search.c \
	src/api/methods/sessions.c \
	src/api/methods/status.c \
	src/api/methods/tests.c \
	src/api/methods/trace.c \
	src/api/methods/workflow.c
