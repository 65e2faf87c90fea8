libcodegraph_a_SOURCES += \
	src/config/config.c src/config/config.h \
	src/config/load.c \
	src/config/root.c src/config/root.h
