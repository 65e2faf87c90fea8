libcodegraph_a_SOURCES += \
	src/vcs/ancestry.c src/vcs/ancestry.h \
	src/vcs/attributes.c src/vcs/attributes.h \
	src/vcs/blobs.c src/vcs/blobs.h \
	src/vcs/branch.c src/vcs/branch.h \
	src/vcs/checkout.c src/vcs/checkout.h \
	src/vcs/conversion.c src/vcs/conversion.h \
	src/vcs/gitconfig.c src/vcs/gitconfig.h \
	src/vcs/history.c src/vcs/history.h src/vcs/history_internal.h \
	src/vcs/ignore.c src/vcs/ignore.h \
	src/vcs/index.c src/vcs/index.h \
	src/vcs/mounts.c \
	src/vcs/object_id.h \
	src/vcs/patch.c src/vcs/patch.h \
	src/vcs/remote.c src/vcs/remote.h \
	src/vcs/repository.c src/vcs/repository.h \
	src/vcs/revision.c src/vcs/revision.h \
	src/vcs/status.c src/vcs/status.h \
	src/vcs/tracked.c src/vcs/tracked.h \
	src/vcs/tree_diff.c src/vcs/tree_diff.h \
	src/vcs/worktree.c src/vcs/worktree.h
