libbase_a_SOURCES += \
	results/call_tree.c \
	results/call_tree.h \
	results/callgrind.c \
	results/csv.c \
	results/derived.c \
	results/derived.h \
	results/diff.c \
	results/diff.h \
	results/diff_callees.c \
	results/diff_contributions.c \
	results/diff_gate.c \
	results/diff_html.c \
	results/diff_json.c \
	results/diff_match.c \
	results/diff_noise.c \
	results/diff_renames.c \
	results/diff_table.c \
	results/folded.c \
	results/format.c \
	results/format.h \
	results/format_table.h \
	results/grid.c \
	results/grid.h \
	results/html.c \
	results/html.h \
	results/json.c \
	results/json_writer.c \
	results/json_writer.h \
	results/pprof.c \
	results/presenter.c \
	results/presenter.h \
	results/profile.c \
	results/profile.h \
	results/prometheus.c \
	results/listing.c \
	results/listing.h \
	results/merge.c \
	results/merge.h \
	results/samples.c \
	results/samples.h \
	results/samples_json.c \
	results/samples_table.c \
	results/sections.c \
	results/sections.h \
	results/selection.c \
	results/selection.h \
	results/slowest_table.c \
	results/stall.c \
	results/stall.h \
	results/stall_json.c \
	results/stall_table.c \
	results/table.c \
	results/text.c \
	results/text.h \
	results/trace.c \
	results/tree_lines.c \
	results/tree_lines.h \
	results/tree_table.c \
	results/view.c \
	results/view.h

# html.c embeds these, which the compiler's own dependency lists do not tell.
page_files = results/page.css results/page.js results/page.diff.js results/page.flame.js \
	results/page.profile.js results/page.samples.js
EXTRA_DIST += $(page_files)
results/html.$(OBJEXT): $(page_files)
