#pragma once

#include "checked/block.h"
#include "checked/oracle_group.h"
#include "checked/plan.h"

namespace assay {

/// The blocks of one file, each a test.
class CheckedGroup : public OracleGroup {
public:
    static Result<std::unique_ptr<CheckedGroup>> open(const fs::path& file, OracleOptions options);
    CheckedGroup(const fs::path& file, std::string text, std::vector<OracleBlock> blocks,
                 OracleOptions options);

    bool tests_source(const fs::path& source) const override { return source == file(); }
    unsigned repeats(std::size_t test, std::optional<unsigned> asked) const override;
    std::string id(std::size_t test) const override;
    Description describe(std::size_t test) const override;
    std::optional<Judgement> judge_unrunnable(std::size_t test) const override;

private:
    Result<Launch> launch(std::size_t test, const Evidence& evidence) const override;
    Ruling rule(std::size_t test, const Evidence& evidence, Seconds timeout) const override;
    Strings advice(std::size_t test, const Evidence& evidence, const fs::path& kept) const override;

    Ruling rule_on_answer(std::size_t test, const Evidence& evidence, Seconds timeout) const;
    Judgement ask_checker(const Plan& plan, const Evidence& evidence, Seconds timeout) const;
    std::optional<fs::path> find(const std::string& program) const;
    Result<Command> command_for(const Strings& words, const Plan& plan, const Evidence& evidence) const;
    std::string filled(std::string_view word, const Evidence& evidence) const;
    OracleSource source_of(const OracleBlock& block) const {
        return {file(), text_, block.code, block.begin};
    }
    std::string text_without_blocks() const;
    const Plan& plan_of(std::size_t test) const { return *plans_[index_of(test)]; }

    std::string text_;
    std::vector<OracleBlock> blocks_;
    std::vector<std::expected<Plan, Strings>> plans_;
};

}  // namespace assay
