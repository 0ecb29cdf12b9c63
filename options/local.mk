libbase_a_SOURCES += \
	options/options.c \
	options/options.h \
	options/stap_options.c \
	options/stap_options.h \
	options/values.c \
	options/values.h \
	options/vm_settings.h
