libcodegraph_a_SOURCES += \
	src/analysis/audit/audit.c src/analysis/audit/audit.h \
	src/analysis/audit/churn.c \
	src/analysis/audit/counts.c \
	src/analysis/audit/coupling.c \
	src/analysis/audit/cycles.c \
	src/analysis/audit/debt.c \
	src/analysis/audit/dimensions.h \
	src/analysis/audit/documentation.c \
	src/analysis/audit/duplication.c \
	src/analysis/audit/swallowed.c \
	src/analysis/audit/test_reach.c \
	src/analysis/deadcode/escapes.c \
	src/analysis/deadcode/exposure.c \
	src/analysis/deadcode/hidden_uses.c \
	src/analysis/deadcode/liveness.c src/analysis/deadcode/liveness.h \
	src/analysis/deadcode/names.c \
	src/analysis/deadcode/usage.c src/analysis/deadcode/usage.h \
	src/analysis/navigate/calls.c src/analysis/navigate/calls.h \
	src/analysis/navigate/doc_links.c src/analysis/navigate/doc_links.h \
	src/analysis/navigate/family.c src/analysis/navigate/family.h \
	src/analysis/navigate/impact.c src/analysis/navigate/impact.h \
	src/analysis/navigate/locate.c src/analysis/navigate/locate.h \
	src/analysis/navigate/name_uses.c src/analysis/navigate/name_uses.h \
	src/analysis/navigate/naming.c src/analysis/navigate/naming.h \
	src/analysis/navigate/neighbourhood.c src/analysis/navigate/neighbourhood.h \
	src/analysis/navigate/occurrences.c src/analysis/navigate/occurrences.h \
	src/analysis/navigate/present.c src/analysis/navigate/present.h \
	src/analysis/navigate/profile.c src/analysis/navigate/profile.h \
	src/analysis/navigate/trace.c src/analysis/navigate/trace.h \
	src/analysis/review/breakage/access.c \
	src/analysis/review/breakage/arity.c \
	src/analysis/review/breakage/breakage.c src/analysis/review/breakage/breakage.h \
	src/analysis/review/breakage/calls.c \
	src/analysis/review/breakage/certainty.c \
	src/analysis/review/breakage/check.h \
	src/analysis/review/breakage/contracts.c \
	src/analysis/review/breakage/decl_diffs.c src/analysis/review/breakage/decl_diffs.h \
	src/analysis/review/breakage/imports.c \
	src/analysis/review/breakage/messages.c \
	src/analysis/review/breakage/names.c \
	src/analysis/review/breakage/sites.c \
	src/analysis/review/changes.c src/analysis/review/changes.h \
	src/analysis/refactor/collisions.c \
	src/analysis/refactor/diff.c src/analysis/refactor/diff.h \
	src/analysis/refactor/doubts.c src/analysis/refactor/doubts.h \
	src/analysis/refactor/move.c src/analysis/refactor/move.h \
	src/analysis/refactor/plan.c src/analysis/refactor/plan.h \
	src/analysis/refactor/rename.c src/analysis/refactor/rename.h \
	src/analysis/refactor/renaming.h \
	src/analysis/refactor/verify.c src/analysis/refactor/verify.h \
	src/analysis/refactor/words.c \
	src/analysis/review/files.c src/analysis/review/files.h \
	src/analysis/review/paths.c src/analysis/review/paths.h \
	src/analysis/review/retest.c \
	src/analysis/review/review.c src/analysis/review/review.h \
	src/analysis/review/risk.c \
	src/analysis/review/settings.c src/analysis/review/settings.h \
	src/analysis/review/sides.c src/analysis/review/sides.h \
	src/analysis/search/explore.c src/analysis/search/explore.h \
	src/analysis/search/fuzzy.c src/analysis/search/fuzzy.h \
	src/analysis/search/lookup.c src/analysis/search/lookup.h \
	src/analysis/search/ranking.c src/analysis/search/ranking.h \
	src/analysis/search/search.c src/analysis/search/search.h \
	src/analysis/search/search_index.c src/analysis/search/search_index.h \
	src/analysis/search/words.c src/analysis/search/words.h \
	src/analysis/structure/blind_spots.c src/analysis/structure/blind_spots.h \
	src/analysis/structure/hotspots.c src/analysis/structure/hotspots.h \
	src/analysis/structure/roles.c src/analysis/structure/roles.h \
	src/analysis/structure/structure.c src/analysis/structure/structure.h \
	src/analysis/taint/callees.c \
	src/analysis/taint/calls.c \
	src/analysis/taint/checks.c \
	src/analysis/taint/destinations.c src/analysis/taint/destinations.h \
	src/analysis/taint/effects.c \
	src/analysis/taint/fields.c src/analysis/taint/fields.h \
	src/analysis/taint/findings.c src/analysis/taint/findings.h \
	src/analysis/taint/interpreter.h \
	src/analysis/taint/limits.c \
	src/analysis/taint/names.c src/analysis/taint/names.h \
	src/analysis/taint/pages.c \
	src/analysis/taint/places.c \
	src/analysis/taint/rules.c src/analysis/taint/rules.h \
	src/analysis/taint/search.c src/analysis/taint/search.h \
	src/analysis/taint/summary.c src/analysis/taint/summary.h \
	src/analysis/taint/text.c src/analysis/taint/text.h \
	src/analysis/taint/upstream.c \
	src/analysis/taint/validators.c \
	src/analysis/taint/writes.c \
	src/analysis/tests/code.c \
	src/analysis/tests/commands.c src/analysis/tests/commands.h \
	src/analysis/tests/declarations.c \
	src/analysis/tests/modules.c \
	src/analysis/tests/network.c src/analysis/tests/network.h \
	src/analysis/tests/selection.c src/analysis/tests/selection.h \
	src/analysis/tests/spread.c \
	src/analysis/tests/steps.c src/analysis/tests/steps.h \
	src/analysis/tests/subjects.c src/analysis/tests/subjects.h \
	src/analysis/tests/texts.c \
	src/analysis/web/classes.c \
	src/analysis/web/collector.h \
	src/analysis/web/files.c \
	src/analysis/web/handlers.c \
	src/analysis/web/match.c \
	src/analysis/web/reader.c src/analysis/web/reader.h \
	src/analysis/web/requests.c src/analysis/web/requests.h \
	src/analysis/web/routers.c src/analysis/web/routers.h \
	src/analysis/web/routes.c src/analysis/web/routes.h \
	src/analysis/web/rules.c src/analysis/web/rules.h \
	src/analysis/web/sites.c \
	src/analysis/web/text.c \
	src/analysis/web/url.c src/analysis/web/url.h \
	src/analysis/web/values.c
