libpmtap_a_SOURCES += \
	translator/build/command.c \
	translator/build/command.h \
	translator/build/header_types.c \
	translator/build/header_types.h \
	translator/build/kbuild.c \
	translator/build/kbuild.h \
	translator/build/module.c \
	translator/build/module.h \
	translator/build/plain_paths.c \
	translator/build/plain_paths.h \
	translator/build/relink.c \
	translator/build/relink.h \
	translator/build/runtime.c \
	translator/build/runtime.h \
	translator/build/waiting_tool.c \
	translator/build/waiting_tool.h
