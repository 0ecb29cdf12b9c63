libpmtap_a_SOURCES += \
	translator/codegen/body.c \
	translator/codegen/calls.c \
	translator/codegen/codegen.c \
	translator/codegen/codegen.h \
	translator/codegen/embedded.c \
	translator/codegen/emitter.h \
	translator/codegen/expressions.c \
	translator/codegen/handed_sites.c \
	translator/codegen/inlining.c \
	translator/codegen/manifest.c \
	translator/codegen/places.c \
	translator/codegen/printing.c \
	translator/codegen/programs.c \
	translator/codegen/routines.c \
	translator/codegen/sites.c \
	translator/codegen/statements.c \
	translator/codegen/tables.c
