libcodegraph_a_SOURCES += \
	src/base/alloc.c src/base/alloc.h \
	src/base/archive.c src/base/archive.h \
	src/base/arena.c src/base/arena.h \
	src/base/compat.c \
	src/base/credentials.c src/base/credentials.h \
	src/base/error.c src/base/error.h \
	src/base/hash.c src/base/hash.h \
	src/base/json.h \
	src/base/json_writer.c src/base/json_writer.h \
	src/base/jsonc.c src/base/jsonc.h \
	src/base/lines.c src/base/lines.h \
	src/base/list.h \
	src/base/map.c src/base/map.h \
	src/base/multimap.h \
	src/base/path.c src/base/path.h \
	src/base/pool_vec.h \
	src/base/refcount.h \
	src/base/slice.c src/base/slice.h \
	src/base/strbuf.c src/base/strbuf.h \
	src/base/text.c src/base/text.h \
	src/base/utf8.c src/base/utf8.h \
	src/base/vec.c src/base/vec.h
