// How a target's runtime talks to `assay __rows TARGET`, which reads the tables and judges the outputs.
//
// Both send fields: a size of 8 bytes, then that many bytes. A number is a field of 8 bytes.
//
//   "list" FOLDER                      Answer: a count, then for each row TEST ROW FILE LINE
//   "row" FOLDER TEST ROW              Answer: STATUS REPORT, and if the status is 0 the image of the inputs:
//                                      a count, and NAME BYTES for each block; then a count, and
//                                      BLOCK OFFSET TARGET-BLOCK TARGET-OFFSET for each pointer
//   "judge" ENDING OUTPUTS             Answer: STATUS REPORT. ENDING is empty if the test returned.
//
// OUTPUTS is one field with more in it: KIND NAME BYTES for each output.
#pragma once

// The exit statuses of the Coco Test Engine.
enum {
    assay_bad_command_line = 64,
    assay_bad_data_file = 65,
    assay_test_failed = 66,
    assay_test_crashed = 67,
    assay_not_implemented = 68,
    assay_target_error = 69
};

enum {
    assay_bool_kind,
    assay_signed_kind,
    assay_unsigned_kind,
    assay_real_kind,
    assay_text_kind,
    assay_null_kind
};

// `assay cc` writes its own path over this, in the object that it links.
#define ASSAY_PATH_MARK "<the path of assay>"
enum { assay_path_room = 4096 };
