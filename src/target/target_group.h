#pragma once

#include "table/table_group.h"
#include "target/protocol.h"

namespace assay {

/// The rows of a hand-written test, shown as the Coco Test Engine shows them.
class TargetGroup : public TableGroup {
public:
    TargetGroup(Table table, const Workshop& workshop);

    /// The reasons of a row that ran to its end are its `Out:` line, also if it passed.
    Judgement judge(std::size_t test, const Observation& observation) const override;
    /// `Row N:`, `In:` and the reasons, a line each.
    Strings report(std::size_t test, const Judgement& judgement) const;
};

/// `Out: r=3 (should be 4), s="x"`. `old_words` stand in place of "should be".
std::string outputs_line(const Value& expected, const Value& actual,
                         std::string_view old_words = "should be");

/// The Coco Test Engine's exit status for a row.
constexpr int coco_status_of(Verdict verdict) {
    switch (verdict) {
    case Verdict::Passed: return 0;
    case Verdict::Crashed: return assay_test_crashed;
    case Verdict::Error: return assay_bad_data_file;
    default: return assay_test_failed;
    }
}

}  // namespace assay
