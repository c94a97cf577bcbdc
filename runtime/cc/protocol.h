// What Assay and the programs built by `assay cc` have to agree on.
#pragma once

#define ASSAY_TRACE_VARIABLE "ASSAY_TRACE="
#define ASSAY_FORK_VARIABLE "ASSAY_FORK_POINT=1"
// A program that has a section of this name can be a fork server.
#define ASSAY_FORK_SECTION ".assay_fork_point_1"

enum { assay_server_descriptor = 3, assay_most_argument_bytes = 65536 };
