#pragma once

#include <map>
#include <string>

#include "model/call.h"

namespace assay {

/// The variable that an exported row keeps one of its input blocks in.
std::string block_variable(std::size_t block);

/// Whether text may come from `__FILE__`, `__DATE__` or `__TIME__`, which differ in an exported test.
bool depends_on_compilation(std::string_view text, std::string_view file_name);

/// Writes the C statements that compare objects with stored values.
class CheckWriter {
public:
    CheckWriter(const Types& types, const std::vector<InputBlock>& blocks, std::string file_name);

    /// `path` is what `$into` would call the object.
    Result<> check(TypeId id, const std::string& expression, const Value& expected, const std::string& path);
    /// Returns the statement that takes a copy before the call.
    std::string check_unchanged(const std::string& address, TypeId element, std::size_t count);
    void require(const std::string& condition);

    const std::string& text() const { return text_; }

private:
    Result<> check_number(const Type& type, const std::string& expression, const Value& expected);
    Result<> check_pointer(const Type& type, const std::string& expression, const Value& expected,
                           const std::string& path);
    Result<> check_elements(const Type& type, const std::string& expression, const Value& expected,
                            const std::string& path);

    struct Target {
        std::string expression;
        std::size_t stride = 1;
    };

    const Types& types_;
    std::string file_name_;
    std::map<std::string, Target> targets_;
    std::string text_;
    std::size_t copies_ = 0;
};

}  // namespace assay
