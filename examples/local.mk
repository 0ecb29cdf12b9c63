exampledir = $(pkgdatadir)/examples
dist_example_DATA = $(sort $(wildcard $(srcdir)/examples/*.stp))
