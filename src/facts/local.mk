libcodegraph_a_SOURCES += \
	src/facts/bind.c \
	src/facts/builder.c src/facts/builder.h \
	src/facts/decode.c \
	src/facts/draft.h \
	src/facts/expansion.c src/facts/expansion.h \
	src/facts/facts.c src/facts/facts.h \
	src/facts/flow.c \
	src/facts/index.c \
	src/facts/op.c src/facts/op.h \
	src/facts/record.h \
	src/facts/values.c
