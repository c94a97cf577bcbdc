#pragma once

#include <map>
#include <string>

#include "export/row_needs.h"
#include "model/call.h"

namespace assay {

/// The variable that an exported row keeps one of its input blocks in.
std::string block_variable(std::size_t block);

/// Whether text may come from `__FILE__`, `__DATE__` or `__TIME__`, which differ in an exported test.
bool depends_on_compilation(std::string_view text, std::string_view file_name);

/// Writes the C statements that compare objects with stored values.
class CheckWriter {
public:
    CheckWriter(const Unit& unit, const std::vector<InputBlock>& blocks, std::string file_name,
                RowNeeds& needs);

    /// `path` is what `$into` would call the object.
    Result<> check(TypeId id, const std::string& expression, const Value& expected, const std::string& path);
    /// What an input block holds after the call. Of an object that calls have made, only some fields are
    /// named.
    Result<> check_block(const InputBlock& block, const std::string& pointer, const Value& expected,
                         const std::string& path);
    Result<> check_calls(const Value* expected);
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

    Result<> check_record(const Type& type, const std::string& expression, const Value& expected,
                          const std::string& path);
    Result<> check_by_helper(const Type& type, const std::string& expression, const Value& expected);
    Result<> check_derived(const std::string& expression, Value expected, const std::string& path);
    Result<> check_container(const Type& type, const std::string& expression, const Value& expected,
                             const std::string& path);
    /// Nothing if it is out of reach.
    std::optional<std::string> field_of(const std::string& object, const Member& field);

    struct Target {
        std::string expression;
        std::size_t stride = 1;
    };

    const Unit& unit_;
    const Types& types_;
    RowNeeds& needs_;
    bool may_be_partial_ = false;
    std::string file_name_;
    std::map<std::string, Target> targets_;
    std::string text_;
    std::size_t copies_ = 0;
};

std::unexpected<Diagnostic> misfit(const Value& expected, const Type& type);

}  // namespace assay
