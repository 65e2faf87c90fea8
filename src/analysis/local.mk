include src/analysis/audit/local.mk
include src/analysis/deadcode/local.mk
libcodegraph_a_SOURCES += src/analysis/calls.c src/analysis/calls.h
libcodegraph_a_SOURCES += src/analysis/closures.c src/analysis/closures.h
libcodegraph_a_SOURCES += src/analysis/fuzzy.c src/analysis/fuzzy.h
libcodegraph_a_SOURCES += src/analysis/lineage.c src/analysis/lineage.h
libcodegraph_a_SOURCES += src/analysis/locate.c src/analysis/locate.h
libcodegraph_a_SOURCES += src/analysis/occurrences.c src/analysis/occurrences.h
libcodegraph_a_SOURCES += src/analysis/present.c src/analysis/present.h
libcodegraph_a_SOURCES += src/analysis/taint/findings.h
libcodegraph_a_SOURCES += src/analysis/impact.c src/analysis/impact.h
libcodegraph_a_SOURCES += src/analysis/naming.c src/analysis/naming.h
libcodegraph_a_SOURCES += src/analysis/explore.c src/analysis/explore.h
libcodegraph_a_SOURCES += src/analysis/ranking.c src/analysis/ranking.h
libcodegraph_a_SOURCES += src/analysis/search.c src/analysis/search.h
libcodegraph_a_SOURCES += src/analysis/search_index.c src/analysis/search_index.h
libcodegraph_a_SOURCES += src/analysis/words.c src/analysis/words.h
libcodegraph_a_SOURCES += \
	src/analysis/breakage/access.c \
	src/analysis/breakage/arity.c \
	src/analysis/breakage/arity.h \
	src/analysis/breakage/breakage.c \
	src/analysis/breakage/breakage.h \
	src/analysis/breakage/calls.c \
	src/analysis/breakage/check.h \
	src/analysis/breakage/contracts.c \
	src/analysis/breakage/doubts.c \
	src/analysis/breakage/doubts.h \
	src/analysis/breakage/fates.c \
	src/analysis/breakage/fates.h \
	src/analysis/breakage/imports.c \
	src/analysis/breakage/messages.c \
	src/analysis/breakage/names.c \
	src/analysis/breakage/sites.c \
	src/analysis/breakage/sites.h \
	src/analysis/breakage/supply.c \
	src/analysis/breakage/supply.h
libcodegraph_a_SOURCES += src/analysis/review/files.c src/analysis/review/files.h
libcodegraph_a_SOURCES += src/analysis/review/sides.c src/analysis/review/sides.h
libcodegraph_a_SOURCES += src/analysis/roles.c src/analysis/roles.h
libcodegraph_a_SOURCES += src/analysis/routes.c src/analysis/routes.h
libcodegraph_a_SOURCES += src/analysis/web/reader.c src/analysis/web/reader.h
libcodegraph_a_SOURCES += src/analysis/web/routers.c src/analysis/web/routers.h
libcodegraph_a_SOURCES += src/analysis/web/url.c src/analysis/web/url.h
libcodegraph_a_SOURCES += src/analysis/taint/rules.c src/analysis/taint/rules.h
libcodegraph_a_SOURCES += src/analysis/taint/names.c src/analysis/taint/names.h
libcodegraph_a_SOURCES += src/analysis/taint/summary.c src/analysis/taint/summary.h
libcodegraph_a_SOURCES += src/analysis/taint/search.c src/analysis/taint/search.h
libcodegraph_a_SOURCES += src/analysis/taint/effects.c
libcodegraph_a_SOURCES += src/analysis/taint/upstream.c src/analysis/taint/upstream.h
libcodegraph_a_SOURCES += src/analysis/taint/findings.c
libcodegraph_a_SOURCES += src/analysis/taint/interpreter.h
libcodegraph_a_SOURCES += src/analysis/taint/places.c
libcodegraph_a_SOURCES += src/analysis/taint/text.c
libcodegraph_a_SOURCES += src/analysis/taint/destinations.c src/analysis/taint/destinations.h
libcodegraph_a_SOURCES += src/analysis/profile.c src/analysis/profile.h
libcodegraph_a_SOURCES += src/analysis/trace.c src/analysis/trace.h
libcodegraph_a_SOURCES += src/analysis/review/changes.c src/analysis/review/changes.h
libcodegraph_a_SOURCES += src/analysis/review/digests.c src/analysis/review/digests.h
libcodegraph_a_SOURCES += src/analysis/review/review.c src/analysis/review/review.h
libcodegraph_a_SOURCES += src/analysis/review/risk.c
libcodegraph_a_SOURCES += src/analysis/review/paths.c src/analysis/review/paths.h
libcodegraph_a_SOURCES += src/analysis/review/settings.c src/analysis/review/settings.h
libcodegraph_a_SOURCES += src/analysis/hotspots.c src/analysis/hotspots.h
libcodegraph_a_SOURCES += src/analysis/structure.c src/analysis/structure.h
libcodegraph_a_SOURCES += src/analysis/neighbourhood.c src/analysis/neighbourhood.h
libcodegraph_a_SOURCES += src/analysis/blind_spots.c src/analysis/blind_spots.h
