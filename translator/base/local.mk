libbase_a_SOURCES += \
	translator/base/alloc.c \
	translator/base/alloc.h \
	translator/base/arena.c \
	translator/base/arena.h \
	translator/base/digest.c \
	translator/base/digest.h \
	translator/base/error.c \
	translator/base/error.h \
	translator/base/file.c \
	translator/base/file.h \
	translator/base/frame.c \
	translator/base/frame.h \
	translator/base/module_image.c \
	translator/base/module_image.h \
	translator/base/strbuf.c \
	translator/base/strbuf.h \
	translator/base/table.c \
	translator/base/table.h \
	translator/base/vec.c \
	translator/base/vec.h
