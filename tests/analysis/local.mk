tests_unit_SOURCES += tests/analysis/digests_test.c
tests_unit_SOURCES += tests/analysis/fuzzy_test.c
tests_unit_SOURCES += tests/analysis/present_test.c
tests_unit_SOURCES += tests/analysis/ranking_test.c
