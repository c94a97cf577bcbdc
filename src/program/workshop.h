#pragma once

#include "program/library.h"
#include "support/memo.h"
#include "worker/replay.h"

namespace assay {

/// One function in one build: all that it takes to have a worker call it.
struct Callee {
    Library library;
    Subject subject;

    /// `inputs` and this object must outlive the batch.
    Batch batch(std::vector<std::string_view> inputs, ReplayOptions options = {}) const;
    std::vector<Observation> call(const std::vector<std::string_view>& inputs, Seconds timeout,
                                  ReplayOptions options = {}) const;
};

/// A program and its builds, each made once in a process and shared by all threads.
class Workshop {
public:
    static Result<Workshop*> of(const Recipe& recipe);
    explicit Workshop(Program program) : program_(std::move(program)) {}

    const Program& program() const { return program_; }
    const Result<Library>& library(Variant variant);
    Result<Callee> callee(Variant variant, std::uint32_t function, const Strings& parameter_names);

private:
    Program program_;
    Memo<Variant, Result<Library>> libraries_;
};

}  // namespace assay
