libcodegraph_a_SOURCES += \
	src/lang/java/classes.c \
	src/lang/java/expressions.c \
	src/lang/java/java.h \
	src/lang/java/language.c \
	src/lang/java/lombok.h \
	src/lang/java/lombok_annotations.c \
	src/lang/java/lombok_builders.c \
	src/lang/java/lombok_classes.c \
	src/lang/java/lombok_members.c \
	src/lang/java/members.c \
	src/lang/java/modifiers.c \
	src/lang/java/moves.c \
	src/lang/java/nodes.h \
	src/lang/java/packages.c \
	src/lang/java/statements.c \
	src/lang/java/runners.c \
	src/lang/java/types.c

LANGUAGES += java
