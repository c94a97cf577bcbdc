#include <set>

#include "spec/c_text.h"
#include "spec/spec.h"

namespace assay {
namespace {

/// An item with the key of an inherited one takes its place. The rest follow.
template <class Item>
void override_by_key(std::vector<Item>& items, std::vector<Item> own, const auto& key_of) {
    std::set<std::string> replaced;
    std::vector<Item> merged;
    for (Item& inherited : items) {
        const std::string key = key_of(inherited);
        const auto replacement = std::ranges::find(own, key, key_of);
        if (replacement != own.end() && replaced.insert(key).second) {
            merged.push_back(std::move(*replacement));
            own.erase(replacement);
        } else if (!replaced.contains(key)) {
            merged.push_back(std::move(inherited));
        }
    }
    append(merged, own);
    items = std::move(merged);
}

}  // namespace

std::string without_blanks(std::string_view code) {
    std::string text;
    for (const std::string_view token : c_tokens(code)) text += token;
    return text;
}

Result<Test> inherit(const Test& parent, Test own) {
    const auto key_of = [](const Check& check) { return without_blanks(check.expression.text); };
    for (const Check& check : own.checks) {
        if (check.form == Check::Form::Removed &&
            std::ranges::find(parent.checks, key_of(check), key_of) == parent.checks.end()) {
            return fail("this test inherits no such check to remove", check.expression.place);
        }
    }
    Test test = parent;
    test.name = std::move(own.name);
    test.place = own.place;
    override_by_key(test.declarations, std::move(own.declarations),
                    [](const Declaration& declaration) { return declaration.name; });
    override_by_key(test.stubs, std::move(own.stubs),
                    [](const Stub& stub) { return without_blanks(stub.target.text); });
    override_by_key(test.checks, std::move(own.checks), key_of);
    std::erase_if(test.checks, [](const Check& check) { return check.form == Check::Form::Removed; });
    if (!own.execution.empty() || own.refinement) {
        test.execution = std::move(own.execution);
        test.refinement = std::move(own.refinement);
    }
    for (Code Test::* block :
         {&Test::assignment, &Test::after_assignment, &Test::after_execution, &Test::cleanup}) {
        if (!(own.*block).empty()) test.*block = std::move(own.*block);
    }
    for (std::size_t stream = 0; stream < test.streams.size(); ++stream) {
        if (own.streams.at(stream)) test.streams.at(stream) = std::move(own.streams.at(stream));
    }
    if (!own.purpose.empty()) test.purpose = std::move(own.purpose);
    if (own.expectation) test.expectation = std::move(own.expectation);
    using Form = Expectation::Form;
    if (test.expectation && !test.refinement && test.expectation->form >= Form::Return &&
        test.expectation->form != Form::FallThrough) {
        return fail("only a refinement can be expected to leave in this way", test.expectation->place);
    }
    return test;
}

}  // namespace assay
