libpmtap_a_SOURCES += \
	translator/debuginfo/btf.c \
	translator/debuginfo/catalogue.h \
	translator/debuginfo/convention.c \
	translator/debuginfo/convention.h \
	translator/debuginfo/ctype.c \
	translator/debuginfo/ctype.h \
	translator/debuginfo/debuginfo.c \
	translator/debuginfo/debuginfo.h \
	translator/debuginfo/location.c \
	translator/debuginfo/location.h
