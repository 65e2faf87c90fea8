AC_INIT([codegraph-ls], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/facts/facts.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([DEPS], [sqlite3 >= 3.38 json-c libgit2 liblz4 libuv libxxhash])
AC_SEARCH_LIBS([sb_stemmer_new], [stemmer], [], [AC_MSG_ERROR([libstemmer was not found])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_WITH([system-tree-sitter],
    [AS_HELP_STRING([--with-system-tree-sitter], [link the installed runtime, 0.25 or later])])
AS_IF([test "$with_system_tree_sitter" = yes],
    [PKG_CHECK_MODULES([TREE_SITTER], [tree-sitter >= 0.25])])
AM_CONDITIONAL([SYSTEM_TREE_SITTER], [test "$with_system_tree_sitter" = yes])

AC_ARG_WITH([parsers],
    [AS_HELP_STRING([--with-parsers=FILE], [link the libparsers.a of another build])])
AC_SUBST([PREBUILT_PARSERS], ["$with_parsers"])
AM_CONDITIONAL([HAVE_PARSERS], [test -n "$with_parsers"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([sanitize],
    [AS_HELP_STRING([--enable-sanitize=LIST], [build with -fsanitize=LIST])])
AS_IF([test -n "$enable_sanitize" && test "$enable_sanitize" != no], [
    AC_SUBST([SANITIZE],
        ["-fsanitize=$enable_sanitize -fno-sanitize-recover=all -fno-omit-frame-pointer"])
    dnl Memory errors in a parser are ours to know of; its arithmetic is not ours to mend.
    AC_SUBST([SANITIZE_VENDOR], ["-fsanitize=$enable_sanitize -fno-sanitize=undefined"])
])
AM_CONDITIONAL([SANITIZE_THREADS], [test "$enable_sanitize" = thread])

AC_ARG_ENABLE([fuzzing], [AS_HELP_STRING([--enable-fuzzing], [instrument for libFuzzer])])
dnl Clang's check of pointer sums rejects NULL + 0, the end of any empty vector, which C2y defines.
dnl The sanitized build with gcc keeps that check.
AS_IF([test "$enable_fuzzing" = yes],
    [AC_SUBST([FUZZING], ["-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow"])])

dnl The sanitizers do the same checks, and cannot see into fortified calls.
AS_IF([test -z "$SANITIZE"], [
    AC_SUBST([HARDENING],
        ["-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection"])
])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
