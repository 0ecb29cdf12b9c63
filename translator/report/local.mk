libbase_a_SOURCES += \
	translator/report/derived.c \
	translator/report/derived.h \
	translator/report/format.c \
	translator/report/format.h \
	translator/report/grid.c \
	translator/report/grid.h \
	translator/report/json.c \
	translator/report/json_writer.c \
	translator/report/json_writer.h \
	translator/report/presenter.c \
	translator/report/presenter.h \
	translator/report/profile.c \
	translator/report/profile.h \
	translator/report/table.c \
	translator/report/text.c \
	translator/report/text.h \
	translator/report/view.c \
	translator/report/view.h
