libcodegraph_a_SOURCES += \
	src/analysis/deadcode/doubts.c \
	src/analysis/deadcode/escapes.c \
	src/analysis/deadcode/exposure.c \
	src/analysis/deadcode/liveness.c \
	src/analysis/deadcode/liveness.h \
	src/analysis/deadcode/names.c \
	src/analysis/deadcode/usage.c \
	src/analysis/deadcode/usage.h
