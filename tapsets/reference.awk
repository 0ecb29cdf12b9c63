# SPDX-License-Identifier: GPL-2.0-only
# Writes the library's reference, in Markdown, from the /** */ comments of the files that it is given.
# It fails if a public function, global, alias or macro has none. A name that starts with "__" is not public.

BEGIN {
    print "# The pmtap library"
}

FNR == 1 {
    subject = FILENAME
    sub(/.*\//, "", subject)
    printf "\n## %s\n\n", subject
    in_heading = 1
    comment = ""
    next
}

in_heading && /^\/\// {
    print substr($0, 4)
    next
}

{
    in_heading = 0
}

in_comment || /^\/\*\*/ {
    in_comment = $0 !~ /\*\/ *$/
    line = $0
    sub(/ *\*\/ *$/, "", line)
    sub(/^ *\/?\*+ */, "", line)
    if (line != "")
        comment = comment (comment == "" ? "" : " ") line
    next
}

# The macros of a .stp file are its own.
/^(function|global) / || /^probe [^{]*=/ || (/^@define / && FILENAME ~ /\.stpm$/) {
    name = $0
    if (/^global /) {
        while (name ~ /, *$/ && (getline more) > 0)
            name = name " " more
        gsub(/ *= *[^,]*/, "", name)
    } else {
        sub(/ *([{]|\+?=|%\().*/, "", name)
    }
    gsub(/  +/, " ", name)
    if ($2 !~ /^__/ && comment == "") {
        printf "%s:%d: error: %s has no /** */ comment\n", FILENAME, FNR, name >"/dev/stderr"
        failed = 1
    } else if ($2 !~ /^__/) {
        printf "\n`%s`\n: %s\n", name, comment
    }
}

{
    comment = ""
}

END {
    exit failed
}
