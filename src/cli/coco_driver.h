#pragma once

#include <set>

#include "cli/coco_arguments.h"
#include "discover/work.h"
#include "run/runner.h"
#include "target/target.h"
#include "target/target_group.h"

namespace assay {

/// The three modes of `cocotestengine`.
class CocoDriver {
public:
    CocoDriver(const CocoArguments& arguments, const Target& target);

    ExitStatus run();

private:
    void test_rows();
    void learn_rows();
    void discover_rows();  // coco_discovery.cpp
    void report_discovery(ProjectWork& project);

    /// Notes the error, and the status that it stands for.
    void complain(const Diagnostic& error, int status);
    template <class Item>
    bool holds(const Result<Item>& result, int status) {
        if (!result) complain(result.error(), status);
        return result.has_value();
    }

    void open_groups();
    /// Runs the groups, and prints the rows that do not pass.
    Tally run_rows();
    void show_row(const TargetGroup& group, std::size_t test, const Judgement& judgement);
    void note_verdict(const TargetGroup& group, std::size_t test, Verdict verdict);
    void record_coverage();
    ExitStatus status() const;

    const CocoArguments& arguments_;
    const Target& target_;
    RunOptions running_;
    fs::path coverage_file_;
    std::vector<std::unique_ptr<TargetGroup>> groups_;
    const TargetGroup* shown_group_ = nullptr;
    std::set<const Row*> hanging_;
    std::set<int> statuses_;
};

}  // namespace assay
