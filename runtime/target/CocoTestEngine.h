/* The names of the Coco Test Engine for what assay_test.h offers. */
#ifndef ASSAY_COCO_TEST_ENGINE_H
#define ASSAY_COCO_TEST_ENGINE_H

#include "assay_test.h"

#define COCOTEST(name) ASSAY_DEFINE_TEST(#name, assay_target_##name, assay_entry_##name)
#define COCOTEST_FETCH(type, name) ASSAY_FETCH(type, name)
#define COCOTEST_CHECK(...) ASSAY_RECORD_AS(#__VA_ARGS__, __VA_ARGS__)

#endif
