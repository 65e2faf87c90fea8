tests_unit_SOURCES += tests/session/faults_test.c tests/session/jobs_test.c tests/session/store_test.c
EXTRA_DIST += tests/session/version1.sql
