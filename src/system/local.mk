libcodegraph_a_SOURCES += \
	src/system/clock.c src/system/clock.h \
	src/system/event_loop.c src/system/event_loop.h \
	src/system/file.c src/system/file.h \
	src/system/file_linux.c \
	src/system/folder.c src/system/folder.h \
	src/system/internal.h \
	src/system/ipc.c src/system/ipc.h \
	src/system/lock.c src/system/lock.h \
	src/system/paths.c src/system/paths.h \
	src/system/process.c src/system/process.h \
	src/system/process_linux.c \
	src/system/stamp.c src/system/stamp.h \
	src/system/thread.c src/system/thread.h \
	src/system/user.c src/system/user.h \
	src/system/watcher.h \
	src/system/watcher_linux.c
