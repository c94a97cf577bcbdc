// The part of Program that decides what becomes of the symbols which no source defines, and of callbacks.
#include "program/program.h"

namespace assay {

Result<> Program::classify_externals() {
    Strings unknown;
    std::vector<std::pair<const Unit*, const External*>> found;
    for (const auto& source : sources_) {
        for (const External& external : source->unit().externals) {
            if (exporter_of(external.name) || outside_.contains(external.symbol)) continue;
            const Treatment treatment = treatment_in_c_library(external);
            if (treatment == Treatment::Unresolved) unknown.push_back(external.symbol);
            outside_[external.symbol] = {treatment == Treatment::Unresolved ? Treatment::Allowed : treatment,
                                         external.shown_name};
            found.emplace_back(&source->unit(), &external);
        }
    }
    const Libraries libraries = TRY(survey_libraries(subject(), unknown));
    libraries_stamp_ = libraries.stamp;
    for (const std::string& symbol : libraries.missing) outside_[symbol].is_undefined = true;
    // Names must not depend on the order in which the code happens to mention them.
    std::ranges::sort(found, {}, [](const auto& entry) { return entry.second->symbol; });
    for (const auto& [unit, external] : found) stand_in_for(*unit, *external, outside_[external->symbol]);

    for (Global& global : unit_.globals) {
        const auto external = subject().externals.find(global.member.name);
        const auto use = external != subject().externals.end()
                             ? outside_.find(subject().unit().externals[external->second].symbol)
                             : outside_.end();
        global.is_defined = use == outside_.end() || use->second.treatment == Treatment::Supplied;
        // Rows neither set nor watch what a library defines.
        global.is_const = global.is_const || !global.is_defined;
    }

    const Unit& own = subject().unit();
    for (const Function& function : own.functions)
        std::ranges::for_each(function.parameters, [&](const Member& member) { add_callback(member); });
    for (const Type& type : own.types)
        std::ranges::for_each(type.fields, [&](const Member& member) { add_callback(member); });
    for (const Global& global : own.globals) add_callback(global.member);

    unit_.types.push_back({.kind = TypeKind::Stream, .spelling = "FILE"});
    unit_.file_pointer = static_cast<TypeId>(unit_.types.size());
    unit_.types.push_back({.kind = TypeKind::Pointer,
                           .spelling = "FILE *",
                           .size = sizeof(void*),
                           .element = unit_.file_pointer - 1});
    return {};
}

void Program::stand_in_for(const Unit& unit, const External& external, OutsideSymbol& use) {
    constexpr std::size_t room_for_unknown_size = 4096;
    if (use.treatment != Treatment::Stubbed && !use.is_undefined) return;
    if (!external.is_function) {
        const std::size_t size = unit.types[external.signature.result].size;
        use.treatment = Treatment::Supplied;
        use.size = size != 0 ? size : room_for_unknown_size;
        return;
    }
    Prototype signature = external.signature;
    if (&unit != &subject().unit()) {
        std::map<TypeId, TypeId> imported;
        signature.result = import_type(unit, signature.result, imported);
        for (Member& parameter : signature.parameters)
            parameter.type = import_type(unit, parameter.type, imported);
    }
    const std::size_t count = stubs_.size();
    if (!external.never_returns)
        add_stub({external.shown_name, external.symbol}, signature, !use.is_undefined);
    use.treatment = stubs_.size() > count ? Treatment::Stubbed : Treatment::Blocked;
}

void Program::add_callback(const Member& member) {
    TypeId id = member.type;
    while (unit_.types[id].kind == TypeKind::Pointer || unit_.types[id].kind == TypeKind::Array)
        id = unit_.types[id].element;
    const auto is_it = [&](const StandIn& stub) {
        return stub.callback == id && stub.name.starts_with(member.name);
    };
    if (unit_.types[id].kind == TypeKind::Function && std::ranges::none_of(unit_.stubs, is_it))
        add_stub({.name = member.name, .callback = id}, Prototype(unit_.types[id].signature), false);
}

void Program::add_stub(StandIn stub, const Prototype& signature, bool is_of_c_library) {
    std::optional<StandInPlan> plan = plan_stub(std::move(stub), signature, is_of_c_library, unit_.types);
    if (!plan) return;
    const std::string name = plan->stub.name;
    for (int number = 2; std::ranges::count(unit_.stubs, plan->stub.name, &StandIn::name) != 0; ++number)
        plan->stub.name = name + "_" + std::to_string(number);
    unit_.stubs.push_back(plan->stub);
    stubs_.push_back(std::move(*plan));
}

TypeId Program::import_type(const Unit& from, TypeId id, std::map<TypeId, TypeId>& imported) {
    const auto [entry, is_new] = imported.emplace(id, static_cast<TypeId>(unit_.types.size()));
    const TypeId own = entry->second;
    if (!is_new) return own;
    unit_.types.emplace_back();
    Type type = from.types[id];
    if (type.kind == TypeKind::Pointer || type.kind == TypeKind::Array || type.kind == TypeKind::Container)
        type.element = import_type(from, type.element, imported);
    for (Member& field : type.fields) field.type = import_type(from, field.type, imported);
    type.overlays.clear();
    type.tail.reset();
    type.base.reset();
    type.signature = {};
    unit_.types[own] = std::move(type);
    return own;
}

Strings Program::stubs_of(std::uint32_t function) const {
    Strings names;
    for (const StandIn& stub : unit_.stubs) {
        if (reach(function).outside.contains(stub.symbol)) names.push_back(stub.name);
    }
    return names;
}

bool Program::uses_files() const {
    const auto is_file = [&](const Member& member) {
        const Type& type = unit_.types[member.type];
        return type.kind == TypeKind::Pointer && unit_.types[type.element].kind == TypeKind::Stream &&
               unit_.types[type.element].stream == Stream::File;
    };
    return std::ranges::any_of(
               unit_.functions,
               [&](const Function& function) { return std::ranges::any_of(function.parameters, is_file); }) ||
           std::ranges::any_of(unit_.types,
                               [&](const Type& type) { return std::ranges::any_of(type.fields, is_file); }) ||
           std::ranges::any_of(unit_.globals, [&](const Global& global) { return is_file(global.member); }) ||
           std::ranges::any_of(outside_,
                               [](const auto& use) { return is_among(use.first, standard_input_readers); });
}

bool Program::uses_file_streams() const {
    return std::ranges::any_of(sources_,
                               [](const auto& source) { return source->reading.uses_file_streams; }) &&
           std::ranges::count(unit_.stubs, "fopen", &StandIn::name) != 0;
}

}  // namespace assay
