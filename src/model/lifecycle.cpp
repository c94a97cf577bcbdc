#include "model/lifecycle.h"

#include <algorithm>

#include "support/text.h"

namespace assay {
namespace {

constexpr std::string_view starting =
    "init initialize initialise setup start begin create open new make construct reset ctor";
constexpr std::string_view ending =
    "free destroy close end cleanup fini finalize finalise release dispose deinit uninit term terminate dtor "
    "unref done kill";
constexpr std::string_view rerooting = "insert add push append prepend remove delete erase put cons";

bool is_or_starts_with(const Types& types, TypeId id, TypeId wanted) {
    return id == wanted || (types[id].base && is_or_starts_with(types, *types[id].base, wanted));
}

std::optional<std::size_t> self_in(const Value& step) {
    const auto found = std::ranges::find(step.items, ValueKind::Self, &Value::kind);
    return found != step.items.end() ? std::optional(static_cast<std::size_t>(found - step.items.begin()))
                                     : std::nullopt;
}

class Survey {
public:
    explicit Survey(const Unit& unit) : unit_(unit), types_(unit.types) {}

    void add(std::uint32_t index) {
        const Function& function = unit_.functions[index];
        if (function.calling == Calling::Destructor || function.name == "main") return;
        const Type& result = types_[function.result];
        std::string made = result.is_reference() || result.passing == Passing::Shared
                               ? ""
                               : handle_of(types_, function.result, function.declared_result);
        if (result.kind == TypeKind::Record) made = result.spelling;
        Strings taken;
        for (std::size_t self = 0; self < function.parameters.size(); ++self) {
            const Member& parameter = function.parameters[self];
            const std::string handle = handle_of(types_, parameter.type, parameter.declared_type);
            if (!contains(taken, handle))
                add_parameter(index, self, handle, handle == made && result.kind == TypeKind::Pointer);
            if (!handle.empty()) taken.push_back(handle);
        }
        if (made.empty() || contains(taken, made)) return;
        // A plain struct that a function returns is as well spelled out.
        if (result.kind == TypeKind::Record && can_be_written(types_, result) &&
            !has_part(types_, result, TypeKind::Pointer))
            return;
        const bool is_value = result.kind == TypeKind::Record;
        const Operation operation{index, is_value ? Effect::Constructs : Effect::Returns};
        found_[made].push_back(operation);
        for (auto base = (is_value ? result : types_[result.element]).base; base; base = types_[*base].base)
            found_[types_[*base].spelling].push_back(operation);
    }

    Lifecycles finish() && {
        for (const Type& type : types_) {
            for (auto base = type.base; base && found_.contains(type.spelling); base = types_[*base].base)
                std::ranges::copy_if(
                    found_[types_[*base].spelling], std::back_inserter(found_[type.spelling]),
                    [](const Operation& inherited) { return inherited.effect == Effect::Changes; });
        }
        std::erase_if(found_, [](const auto& kind) {
            return std::ranges::none_of(kind.second, &Operation::can_come_first);
        });
        for (auto& [handle, operations] : found_) {
            for (Operation& operation : operations) {
                const Function& function = unit_.functions[operation.function];
                operation.is_named_so =
                    function.calling == Calling::Constructor || has_word(function.plain_name(), starting);
            }
            // To open or start something is to make it only if nothing else does.
            const auto is_plainly_maker = [&](const Operation& operation) {
                return operation.can_come_first() &&
                       has_word(unit_.functions[operation.function].plain_name(),
                                "init initialize initialise create new");
            };
            if (std::ranges::any_of(operations, is_plainly_maker))
                std::erase_if(operations, [&](const Operation& operation) {
                    return operation.effect == Effect::Initialises && !is_plainly_maker(operation);
                });
            std::ranges::stable_sort(operations, {}, [&](const Operation& operation) {
                const Function& function = unit_.functions[operation.function];
                return std::tuple(!operation.can_come_first(), !operation.is_named_so,
                                  has_word(function.plain_name(), "reset"), function.is_static,
                                  function.parameters.size());
            });
        }
        return std::move(found_);
    }

private:
    void add_parameter(std::uint32_t index, std::size_t self, const std::string& handle, bool is_returned) {
        const Function& function = unit_.functions[index];
        const Member& parameter = function.parameters[self];
        const Type& type = types_[parameter.type];
        const std::string_view name = function.plain_name();
        if (type.kind != TypeKind::Pointer || type.points_to_const || type.passing > Passing::Reference)
            return;
        const Type& target = types_[type.element];
        if (handle.empty()) {
            const std::string stored = handle_of(types_, type.element, "");
            if (!stored.empty() && target.passing == Passing::Pointer && has_word(name, starting))
                found_[stored].push_back({index, Effect::Stores, self});
            return;
        }
        if (is_returned && !type.is_reference() && has_word(name, rerooting) &&
            parameter.uses.has(Use::NullTested))
            return found_[handle].push_back({index, Effect::Replaces, self});
        const bool is_method = function.calling == Calling::Method && self == 0;
        const bool is_destructor = has_word(name, ending) || parameter.uses.has(Use::Freed) ||
                                   (has_word(name, "delete") && function.parameters.size() == 1);
        if (is_destructor && !is_method) return;
        const bool is_about_it = self == 0 || parameter.uses.has(Use::Written);
        if (has_word(name, starting) && is_about_it && target.kind == TypeKind::Record && !target.is_class &&
            !parameter.uses.has(Use::Indexed))
            found_[handle].push_back({index, Effect::Initialises, self});
        found_[handle].push_back({index, Effect::Changes, self});
    }

    const Unit& unit_;
    const Types& types_;
    Lifecycles found_;
};

}  // namespace

bool has_word(std::string_view name, std::string_view words) {
    std::string spaced;
    for (const char letter : name) {
        const auto code = static_cast<unsigned char>(letter);
        if (std::isalpha(code) == 0 || (std::isupper(code) != 0 && !spaced.empty() &&
                                        std::islower(static_cast<unsigned char>(spaced.back())) != 0))
            spaced += ' ';
        if (std::isalpha(code) != 0) spaced += letter;
    }
    spaced = lower_case(spaced);
    return std::ranges::any_of(split(spaced, ' '),
                               [&](std::string_view word) { return !word.empty() && is_among(word, words); });
}

std::string handle_of(const Types& types, TypeId pointer, const std::string& declared_type) {
    if (types[pointer].kind != TypeKind::Pointer) return {};
    const Type& target = types[types[pointer].element];
    if (target.kind == TypeKind::Record || target.kind == TypeKind::Opaque) return target.spelling;
    if (target.kind != TypeKind::Void ||
        has_word(declared_type, "void voidp voidpf voidpc pvoid lpvoid gpointer"))
        return {};
    return replace_all(replace_all(replace_all(declared_type, "const", ""), "restrict", ""), " ", "");
}

bool is_named_as_destructor(const Function& function) {
    return function.calling == Calling::Destructor || has_word(function.plain_name(), ending) ||
           has_word(function.plain_name(), "delete");
}

Lifecycles lifecycles_of(const Unit& unit, const std::function<bool(std::uint32_t function)>& is_callable) {
    Survey survey(unit);
    for (std::uint32_t index = 0; index < unit.functions.size(); ++index) {
        if (is_callable(index)) survey.add(index);
    }
    return std::move(survey).finish();
}

Lifecycles lifecycles_for(const Unit& unit, const Lifecycles& all, std::vector<std::uint32_t> functions) {
    Lifecycles needed;
    std::vector<Member> pending;
    std::vector<bool> is_seen(unit.types.size());
    while (!functions.empty() || !pending.empty()) {
        if (pending.empty()) {
            pending = unit.functions[functions.back()].parameters;
            functions.pop_back();
            continue;
        }
        const Member member = std::move(pending.back());
        pending.pop_back();
        const auto found = all.find(handle_of(unit.types, member.type, member.declared_type));
        if (found != all.end() && needed.insert(*found).second) {
            for (const Operation& operation : found->second) functions.push_back(operation.function);
        }
        const Type& type = unit.types[member.type];
        if (is_seen[member.type]) continue;
        is_seen[member.type] = true;
        if (!type.is_closed) append(pending, type.fields);
        if (type.kind == TypeKind::Pointer || type.kind == TypeKind::Array ||
            type.kind == TypeKind::Container)
            pending.push_back({.type = type.element});
    }
    return needed;
}

Effect effect_of(const Unit& unit, const Type& pointer, const Value& step, bool is_first) {
    const Function& function = unit.functions[static_cast<std::size_t>(step.integer)];
    const std::optional<std::size_t> self = self_in(step);
    if (!self)
        return unit.types[function.result].kind == TypeKind::Record ? Effect::Constructs : Effect::Returns;
    if (step.padding != 0) return Effect::Replaces;
    if (!is_first) return Effect::Changes;
    const TypeId target = unit.types[function.parameters[*self].type].element;
    return target != pointer.element && unit.types[target].kind == TypeKind::Pointer ? Effect::Stores
                                                                                     : Effect::Initialises;
}

Result<> check_step(const Unit& unit, const Type* pointer, const Value& step, bool is_first) {
    const Types& types = unit.types;
    const Function& function = unit.functions[static_cast<std::size_t>(step.integer)];
    const std::optional<std::size_t> self = self_in(step);
    if (pointer == nullptr)
        return self ? fail(function.name + " needs a value for " + function.parameters[*self].name)
                    : Result<>{};
    const auto points_at_object = [&](TypeId id) {
        return types[id].kind == TypeKind::Pointer &&
               is_or_starts_with(types, types[id].element, pointer->element);
    };
    const Type* given = self ? &types[function.parameters[*self].type] : nullptr;
    const bool takes_object = given != nullptr && given->kind == TypeKind::Pointer &&
                              is_or_starts_with(types, pointer->element, given->element);
    bool fits = false;
    switch (effect_of(unit, *pointer, step, is_first)) {
    case Effect::Returns: fits = is_first && points_at_object(function.result); break;
    case Effect::Constructs:
        fits = is_first && is_or_starts_with(types, function.result, pointer->element);
        break;
    case Effect::Initialises:
        fits = takes_object && types[pointer->element].size != 0 && !types[pointer->element].is_class;
        break;
    case Effect::Stores: fits = points_at_object(given->element); break;
    case Effect::Changes: fits = takes_object; break;
    case Effect::Replaces: fits = takes_object && points_at_object(function.result); break;
    }
    if (fits) return {};
    return fail(function.name + (is_first ? " does not make " : " does not take ") +
                types[pointer->element].spelling);
}

}  // namespace assay
