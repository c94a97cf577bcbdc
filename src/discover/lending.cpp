#include "discover/lending.h"

#include "model/json.h"

namespace assay {
namespace {

void collect_texts(const Value& value, std::set<std::string>& texts) {
    if (value.is(ValueKind::Bytes) && value.element_count() > 1)
        texts.insert(value.bytes + std::string(value.is_text() ? 0 : value.padding, '\0'));
    if (value.find(mark::into) != nullptr || value.find(mark::stub) != nullptr ||
        value.find(mark::function) != nullptr)
        return;
    for (const Value& item : value.items) collect_texts(item, texts);
}

std::vector<const FunctionWork*> lenders_of(const SourceWork& source, const FunctionWork& function) {
    const Program& program = source.workshop->program();
    std::set<std::uint32_t> operations;
    for (const auto& [handle, list] :
         lifecycles_for(program.unit(), program.lifecycles(), {function.index})) {
        for (const Operation& operation : list) operations.insert(operation.function);
    }
    const Reach& reach = program.reach(function.index);
    std::vector<const FunctionWork*> lenders;
    for (const FunctionWork& other : source.functions) {
        if (&other != &function && other.is_searched &&
            (reach.functions[other.index] || operations.contains(other.index)))
            lenders.push_back(&other);
    }
    return lenders;
}

Loan loan_from(const FunctionWork& lender) {
    std::set<std::string> texts;
    for (const auto* rows : {&lender.old_rows, &lender.offered}) {
        for (const TracedRow& row : *rows)
            collect_texts(parse_value(row.row.inputs).value_or(Value{}), texts);
    }
    return {lender.index, {texts.begin(), texts.end()}};
}

/// Whether it is an operation on objects that takes a text, and does much with it.
bool is_parser(const Program& program, const FunctionWork& work) {
    const Types& types = program.unit().types;
    const auto is_text = [&](const Member& parameter) {
        const Type& type = types[parameter.type];
        const Type& target = types[type.element];
        return type.kind == TypeKind::Pointer &&
               (target.is_byte() || target.is(Container::String) || target.kind == TypeKind::Stream);
    };
    const auto has_it = [&](const auto& kind) {
        return std::ranges::count(kind.second, work.index, &Operation::function) != 0;
    };
    return work.callees.size() > 3 && !program.unit().functions[work.index].is_static &&
           std::ranges::any_of(program.unit().functions[work.index].parameters, is_text) &&
           std::ranges::any_of(program.lifecycles(), has_it);
}

}  // namespace

void order_for_lending(SearchRound& round) {
    std::set<const FunctionWork*> early;
    for (SearchTurn& turn : round.turns) {
        if (!is_parser(turn.source->workshop->program(), *turn.function)) continue;
        for (const std::size_t callee : turn.function->callees) {
            early.insert(&turn.source->functions[callee]);
            // Its own few branches would end its search before it had learned the format.
            std::ranges::copy_if(turn.source->goals[turn.source->functions[callee].index],
                                 std::back_inserter(turn.wanted), [&](Goal goal) {
                                     return turn.source->unit().site_of(goal).is_branch(goal) &&
                                            !turn.source->covered.contains(goal) &&
                                            !turn.function->is_finished;
                                 });
        }
        std::ranges::sort(turn.wanted);
        turn.wanted.erase(std::ranges::unique(turn.wanted).begin(), turn.wanted.end());
        turn.function->wanted.insert(turn.wanted.begin(), turn.wanted.end());
    }
    std::ranges::stable_sort(round.turns, {}, [&](const SearchTurn& turn) {
        return std::pair(!early.contains(turn.function), turn.function->callees.size());
    });
}

Lending::Lending(const SearchRound& round, bool waits) : round_(round), waits_(waits) {
    for (std::size_t index = 0; index < round.turns.size(); ++index) {
        turns_[round.turns[index].function] = index;
        const SourceWork& source = *round.turns[index].source;
        if (before_.contains(&source.functions.front())) continue;
        for (const FunctionWork& function : source.functions) before_[&function] = loan_from(function);
    }
}

std::vector<Loan> Lending::loans_for(std::size_t turn) {
    std::vector<Loan> loans;
    std::set<std::string> lent;
    const Reach& reach =
        round_.turns[turn].source->workshop->program().reach(round_.turns[turn].function->index);
    for (const FunctionWork* lender : lenders_of(*round_.turns[turn].source, *round_.turns[turn].function)) {
        const bool is_earlier = turns_.contains(lender) && turns_.at(lender) < turn;
        std::unique_lock lock(guard_);
        if (is_earlier && waits_) finished_.wait(lock, [&] { return after_.contains(lender); });
        Loan loan = is_earlier && after_.contains(lender) ? after_.at(lender) : before_.at(lender);
        if (reach.functions[lender->index])
            std::erase_if(loan.texts, [&](const std::string& text) { return !lent.insert(text).second; });
        if (!loan.texts.empty()) loans.push_back(std::move(loan));
    }
    return loans;
}

void Lending::finish(std::size_t turn) {
    Loan loan = loan_from(*round_.turns[turn].function);
    const std::lock_guard lock(guard_);
    after_[round_.turns[turn].function] = std::move(loan);
    finished_.notify_all();
}

}  // namespace assay
