libpmtap_a_SOURCES += \
	translator/diag/diag.c \
	translator/diag/diag.h \
	translator/diag/source.c \
	translator/diag/source.h \
	translator/diag/tags.h
