#pragma once

#include "checked/oracle_group.h"

namespace assay {

/// A test file of Tablix's.
class TablixGroup : public OracleGroup {
public:
    /// `options` are the solver's.
    TablixGroup(const fs::path& file, Strings options);

    std::string id(std::size_t /*test*/) const override;
    Description describe(std::size_t test) const override { return {.title = id(test), .place = {file()}}; }
    std::optional<Judgement> judge_unrunnable(std::size_t test) const override;

    /// For 0.1.x.
    bool has_old_syntax() const { return has_old_syntax_; }
    Judgement judge_result(const fs::path& result, Seconds timeout) const;

private:
    Result<Launch> launch(std::size_t test, const Evidence& evidence) const override;
    Ruling rule(std::size_t test, const Evidence& evidence, Seconds timeout) const override;
    Strings advice(std::size_t test, const Evidence& evidence, const fs::path& kept) const override;

    Judgement judge_run(const Evidence& evidence, Seconds timeout) const;
    Judgement ask_old_exporter(const fs::path& result, Seconds timeout) const;
    std::string solver() const { return has_old_syntax_ ? "tablix" : "tablix2"; }

    Strings options_;
    Result<std::string> text_;
    std::optional<Diagnostic> flaw_;
    bool has_old_syntax_ = false;
};

/// The manual's words for a judgement.
std::string_view tablix_verdict(const Judgement& judgement, bool has_old_syntax);

}  // namespace assay
