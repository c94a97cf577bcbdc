#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/language.h"
#include "source/libclang.h"
#include "support/text.h"

namespace assay {

struct ParseError {
    unsigned offset = 0;
    bool is_in_system_header = false;
    std::string message;
};

/// Owns libclang's parse of preprocessed C or C++.
class Parse {
public:
    /// `language` holds the user's flags; those that change the meaning or layout of types are used.
    Parse(std::string_view text, const Strings& language, bool is_from_clang, Language dialect = Language::C);
    Parse(const Parse&) = delete;
    Parse& operator=(const Parse&) = delete;
    Parse(Parse&&) = delete;
    Parse& operator=(Parse&&) = delete;
    ~Parse();

    explicit operator bool() const { return unit_ != nullptr; }
    Language language() const { return dialect_; }
    CXCursor root() const { return clang().getTranslationUnitCursor(unit_); }
    std::vector<ParseError> errors() const;

private:
    Language dialect_;
    CXIndex index_;
    CXTranslationUnit unit_ = nullptr;
};

}  // namespace assay
