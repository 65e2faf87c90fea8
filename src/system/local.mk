libcodegraph_a_SOURCES += \
	src/system/file.c src/system/file.h \
	src/system/folder.c src/system/folder.h \
	src/system/parallel.c src/system/parallel.h \
	src/system/stamp.c src/system/stamp.h \
	src/system/system.h \
	src/system/system_linux.c \
	src/system/watcher.h \
	src/system/watcher_linux.c
