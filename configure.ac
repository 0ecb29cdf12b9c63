# SPDX-License-Identifier: GPL-2.0-only
AC_INIT([pmtap], [0.1.0])
AC_SUBST([RELEASE_DATE], [2026-12-25])
AC_CONFIG_SRCDIR([base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_CONDITIONAL([RUNS_ITS_PROGRAMS], [test "$cross_compiling" != yes])
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing: install the package pkg-config])])
PKG_PROG_PKG_CONFIG

# Everything that is missing is named at once.
missing=
AC_DEFUN([PMTAP_MISSING], [missing="$missing
  $1 (Debian package $2)"])
AC_DEFUN([PMTAP_LIBRARY], [PKG_CHECK_MODULES([$1], [$2], [], [PMTAP_MISSING([$2], [$3])])])

AC_CHECK_PROG([FLEX], [flex], [flex])
AS_IF([test -z "$FLEX"], [PMTAP_MISSING([flex], [flex])])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$BISON"], [PMTAP_MISSING([bison], [bison])])
PMTAP_LIBRARY([LIBELF], [libelf], [libelf-dev])
PMTAP_LIBRARY([LIBDW], [libdw], [libdw-dev])
PMTAP_LIBRARY([JSONC], [json-c], [libjson-c-dev])
PMTAP_LIBRARY([CAPSTONE], [capstone >= 4], [libcapstone-dev])
PMTAP_LIBRARY([CURSES], [ncursesw], [libncurses-dev])
AC_CHECK_LIB([iberty], [cplus_demangle_v3], [AC_SUBST([IBERTY_LIBS], [-liberty])],
             [PMTAP_MISSING([libiberty], [libiberty-dev])])
AC_CHECK_HEADER([perfmon/pfmlib_perf_event.h], [AC_SUBST([PFM_LIBS], [-lpfm])], [PMTAP_MISSING([libpfm4], [libpfm4-dev])])

AS_IF([test -n "$missing"], [AC_MSG_ERROR([these are needed and were not found:$missing])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
                  [AC_MSG_WARN([cmocka was not found (Debian package libcmocka-dev): "make check" needs it])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

# Tells the uninstalled pmtap where its data is.
AC_CONFIG_COMMANDS([pmtap-srcdir], [printf '%s\n' "$srcdir" >pmtap-srcdir])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
