// SPDX-License-Identifier: GPL-2.0-only
/* What pmtap-run tells the pmtap that started it, with --frames-fd. One stream keeps it all in order. */
#pragma once

enum run_frame {
    RUN_FRAME_SCRIPT_OUTPUT,
    RUN_FRAME_COMMAND_OUTPUT, /* with --relay-command */
    RUN_FRAME_ERRORS,         /* for standard error */
    RUN_FRAME_INTERVAL,       /* these two hold a profile as JSON */
    RUN_FRAME_RESULT,
    RUN_FRAME_RECORDS, /* some of those in abi/analysis.h, each a struct pt_record and its payload */
    /*
     * With --queries-fd, when the run has finished and every earlier query is answered. pmtap replies there
     * with one frame of this kind, which holds an array of struct pt_query. An empty one is the last.
     */
    RUN_FRAME_QUERIES,
    RUN_FRAME_SWITCH_FILE, /* empty */
};
