libcodegraph_a_SOURCES += \
	src/graph/apply.c \
	src/graph/conformance.c src/graph/conformance.h \
	src/graph/derived.c src/graph/derived.h \
	src/graph/diff.c \
	src/graph/expand.c \
	src/graph/export.c src/graph/export.h \
	src/graph/flow/callers.c \
	src/graph/flow/calls.c \
	src/graph/flow/flow.c src/graph/flow/flow.h \
	src/graph/flow/holders.c \
	src/graph/flow/index.c \
	src/graph/flow/members.c \
	src/graph/flow/outside.c \
	src/graph/flow/solver.h \
	src/graph/flow/values.c \
	src/graph/graph.c src/graph/graph.h \
	src/graph/hierarchy.c src/graph/hierarchy.h \
	src/graph/implied.c src/graph/implied.h \
	src/graph/indexes.c \
	src/graph/install.c \
	src/graph/keys.c src/graph/keys.h \
	src/graph/libraries.c \
	src/graph/link.c src/graph/link_implied.c src/graph/linker.h \
	src/graph/meaning.c src/graph/meaning.h \
	src/graph/shapes.c src/graph/shapes.h \
	src/graph/ties.c src/graph/ties.h \
	src/graph/neighbours.c src/graph/neighbours.h \
	src/graph/origin.c src/graph/origin.h \
	src/graph/postings.c src/graph/postings.h \
	src/graph/query.c src/graph/query.h \
	src/graph/resolve/calls.c \
	src/graph/resolve/context.c \
	src/graph/resolve/conversions.c \
	src/graph/resolve/declared.c \
	src/graph/resolve/expected.c \
	src/graph/resolve/extensions.c \
	src/graph/resolve/fixtures.c \
	src/graph/resolve/frameworks.c \
	src/graph/resolve/generics.c \
	src/graph/resolve/infer.c \
	src/graph/resolve/members.c \
	src/graph/resolve/mro.c \
	src/graph/resolve/overloads.c \
	src/graph/resolve/published.c \
	src/graph/resolve/resolver.h \
	src/graph/resolve/scopes.c \
	src/graph/resolve/spaces.c \
	src/graph/resolve/type.c src/graph/resolve/type.h \
	src/graph/revision.h \
	src/graph/source.c \
	src/graph/stored.c src/graph/stored.h \
	src/graph/supplier.h \
	src/graph/unit.c src/graph/unit.h \
	src/graph/update.h \
	src/graph/walk.c src/graph/walk.h
