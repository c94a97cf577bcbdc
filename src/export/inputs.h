#pragma once

#include <memory>

#include "export/row_needs.h"
#include "model/call.h"
#include "model/lifecycle.h"

namespace assay {

/// Writes the statements that build a row's inputs, and its calls. C and C++ differ in how a value is
/// spelled.
class InputWriter {
public:
    InputWriter(const Unit& unit, const std::vector<InputBlock>& blocks, RowNeeds& needs)
        : unit_(unit), types_(unit.types), blocks_(blocks), needs_(needs) {}
    InputWriter(const InputWriter&) = delete;
    InputWriter& operator=(const InputWriter&) = delete;
    InputWriter(InputWriter&&) = delete;
    InputWriter& operator=(InputWriter&&) = delete;
    virtual ~InputWriter() = default;

    /// Everything up to the row's own call. Gives that call's arguments.
    Strings prepare(const Call& call);
    /// The declarations of the blocks, then the statements that fill them.
    std::string text() const { return declarations_ + statements_; }

    virtual std::string call(const Function& function, const Strings& arguments) = 0;
    /// The statement that makes a call and holds on to its result, which `variable` then names if it is
    /// given.
    virtual std::string keep(const Function& function, const std::string& call,
                             const std::string& variable) = 0;
    /// A block's variable, as a pointer to its elements.
    virtual std::string typed_block(std::size_t block) const = 0;

protected:
    virtual std::string argument(const Function& function, const Type& type, const Value& value) = 0;
    /// The argument that is this pointer.
    virtual std::string pointer_argument(const Function& function, const Type& type,
                                         const std::string& pointer) = 0;
    virtual void set_global(const Member& global, const Value& value) = 0;
    /// `object` is an expression of the pointer's type that is never evaluated.
    virtual void add_block(std::size_t block, const std::string& object) = 0;
    virtual void declare_object(std::size_t block, const Type* storage) = 0;
    virtual void fill_object(std::size_t block, const Value& fields) = 0;
    /// The statement that makes the result of a call the object.
    virtual std::string take_object(std::size_t block, const Function& function, const std::string& call) = 0;

    /// An expression for a pointer's value, after any statements that it needs.
    std::string pointer(const Type& type, const Value& value, const std::string& object);
    void add(const std::string& statement) { statements_ += "    " + statement + "\n"; }
    void declare(const std::string& declaration, std::size_t block);

    const Unit& unit_;
    const Types& types_;
    const std::vector<InputBlock>& blocks_;
    RowNeeds& needs_;

private:
    std::size_t block_of(const Value& value) const;
    void add_steps(std::size_t block);
    std::string step_call(const Value& step, const std::string& self);
    void add_answers(const Input& input, const Value& answers);
    void put(const Type& type, const Value& value, const std::string& start, std::size_t bit, unsigned width,
             const std::string& name);

    std::string declarations_;
    std::string statements_;
    std::size_t answer_blocks_ = 0;
};

std::unique_ptr<InputWriter> c_input_writer(const Unit& unit, const std::vector<InputBlock>& blocks,
                                            RowNeeds& needs);
std::unique_ptr<InputWriter> cpp_input_writer(const Unit& unit, const std::vector<InputBlock>& blocks,
                                              RowNeeds& needs);

}  // namespace assay
