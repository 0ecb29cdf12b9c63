libpmtap_a_SOURCES += \
	translator/syntax/build.c \
	translator/syntax/condition.c \
	translator/syntax/feed.c \
	translator/syntax/limits.h \
	translator/syntax/literal.c \
	translator/syntax/parse.c \
	translator/syntax/parse.h \
	translator/syntax/preprocessor.c \
	translator/syntax/preprocessor.h \
	translator/syntax/printer.c \
	translator/syntax/printer.h \
	translator/syntax/syntax.h \
	translator/syntax/token.h \
	translator/syntax/tree.c \
	translator/syntax/tree.h

syntax_generated = translator/syntax/lexer.c translator/syntax/parser.c translator/syntax/parser.h
nodist_libpmtap_a_SOURCES += $(syntax_generated)
BUILT_SOURCES += $(syntax_generated)
CLEANFILES += $(syntax_generated)
EXTRA_DIST += translator/syntax/lexer.l translator/syntax/parser.y

translator/syntax/lexer.c: translator/syntax/lexer.l
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(FLEX) -o $@ $(srcdir)/translator/syntax/lexer.l

translator/syntax/parser.c: translator/syntax/parser.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(BISON) -Wall -Werror --defines=translator/syntax/parser.h -o $@ $(srcdir)/translator/syntax/parser.y

# One run of bison writes both files.
translator/syntax/parser.h: translator/syntax/parser.c
	@test -f $@ || { rm -f $<; $(MAKE) $(AM_MAKEFLAGS) $<; }
