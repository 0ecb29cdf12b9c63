# SPDX-License-Identifier: GPL-2.0-only
# Makes a manual page out of a command's --help, so that the two cannot disagree.
#
#   pmtap stat --help | awk -f page.awk -v name=pmtap-stat -v version=1.0 -v date=2026-01-01 - [SECTIONS.man]
#
# The help is its forms, its summary, "Options:" and a line for each. Further files are copied.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/`/, "\\(ga", text)
    return "\\&" text
}

NR != FNR {
    print
    next
}

/^Options:/ {
    brief = summary
    sub(/\.( .*)?$/, "", brief)
    printf ".TH %s 1 %s \"pmtap %s\" \"User Commands\"\n.nh\n.ad l\n", toupper(name), date, version
    printf ".SH NAME\n%s \\- %s\n", name, tolower(substr(brief, 1, 1)) substr(brief, 2)
    printf ".SH SYNOPSIS\n%s.SH DESCRIPTION\n%s\n.SH OPTIONS\n", forms, escaped(summary)
    part = "options"
    next
}

$0 == "" {
    if (part == "")
        part = "summary"
    next
}

part == "" && !/^(Usage:| )/ {
    part = "summary"
}

part == "" {
    sub(/^(Usage:)? +/, "")
    forms = forms escaped($0) "\n.br\n"
}

part == "summary" {
    summary = summary (summary == "" ? "" : " ") $0
}

part == "options" {
    sub(/^ +/, "")
    gap = index($0, "  ")
    gap = gap ? gap : index($0, " ")
    help = substr($0, gap)
    sub(/^ +/, "", help)
    printf ".TP\n\\fB%s\\fR\n%s\n", escaped(substr($0, 1, gap - 1)), escaped(help)
}

END {
    exit part != "options"
}
