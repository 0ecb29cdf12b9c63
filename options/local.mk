libbase_a_SOURCES += \
	options/command_table.h \
	options/help.c \
	options/option_table.h \
	options/options.c \
	options/options.h \
	options/perf_options.c \
	options/perf_options.h \
	options/presentation.c \
	options/presentation.h \
	options/rows.c \
	options/rows.h \
	options/stap_options.c \
	options/stap_options.h \
	options/unparse.c \
	options/values.c \
	options/values.h
