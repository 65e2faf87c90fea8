libcodegraph_a_SOURCES += \
	src/store/build.c src/store/build.h \
	src/store/database.c src/store/database.h \
	src/store/gc.c src/store/gc.h \
	src/store/quarantine.c src/store/quarantine.h \
	src/store/snapshot.c src/store/snapshot.h \
	src/store/store.c src/store/store.h

# Whatever can change a stored byte goes into the hash that names this build's index files.
STORED_SHAPE = grammars/packages.txt $(EMBEDDED:.inc=) \
	$(filter src/base/% src/facts/% src/lang/% src/graph/% src/store/%,$(libcodegraph_a_SOURCES))
BUILT_SOURCES += src/store/build.inc
CLEANFILES += src/store/build.inc
src/store/build.inc: $(STORED_SHAPE) src/lang/registry.inc
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $^ | sha256sum | sed 's/^\(.\{16\}\).*/"\1"/' >$@
