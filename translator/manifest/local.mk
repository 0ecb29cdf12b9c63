libbase_a_SOURCES += \
	translator/manifest/manifest.c \
	translator/manifest/manifest.h
