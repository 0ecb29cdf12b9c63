libbase_a_SOURCES += \
	translator/report/csv.c \
	translator/report/derived.c \
	translator/report/derived.h \
	translator/report/diff.c \
	translator/report/diff.h \
	translator/report/diff_callees.c \
	translator/report/diff_gate.c \
	translator/report/diff_match.c \
	translator/report/diff_noise.c \
	translator/report/diff_output.c \
	translator/report/diff_renames.c \
	translator/report/folded.c \
	translator/report/format.c \
	translator/report/format.h \
	translator/report/grid.c \
	translator/report/grid.h \
	translator/report/html.c \
	translator/report/json.c \
	translator/report/json_writer.c \
	translator/report/json_writer.h \
	translator/report/presenter.c \
	translator/report/presenter.h \
	translator/report/profile.c \
	translator/report/profile.h \
	translator/report/listing.c \
	translator/report/listing.h \
	translator/report/samples.c \
	translator/report/samples.h \
	translator/report/samples_json.c \
	translator/report/samples_table.c \
	translator/report/sections.c \
	translator/report/sections.h \
	translator/report/slowest_table.c \
	translator/report/stall.c \
	translator/report/stall.h \
	translator/report/stall_json.c \
	translator/report/stall_table.c \
	translator/report/table.c \
	translator/report/text.c \
	translator/report/text.h \
	translator/report/trace.c \
	translator/report/view.c \
	translator/report/view.h

# html.c embeds these, which the compiler's own dependency lists do not tell.
page_files = translator/report/page.css translator/report/page.js translator/report/page.profile.js \
	translator/report/page.samples.js
EXTRA_DIST += $(page_files)
translator/report/html.$(OBJEXT): $(page_files)
