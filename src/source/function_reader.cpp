#include "source/function_reader.h"

#include "source/definitions.h"
#include "source/names.h"
#include "support/text.h"

namespace assay {
namespace {

Calling calling_of(CXCursor cursor) {
    if (cursor.kind == CXCursor_Constructor) return Calling::Constructor;
    if (cursor.kind == CXCursor_Destructor) return Calling::Destructor;
    return cursor.kind == CXCursor_FunctionDecl || clang().CXXMethod_isStatic(cursor) != 0 ? Calling::Plain
                                                                                           : Calling::Method;
}

std::string callee_of(CXCursor cursor, const Function& function, const std::string& arguments) {
    // A pack of arguments is printed in a form that does not compile, and is deduced anyway.
    const std::string given =
        arguments.contains("<<") || arguments.contains(", <") || arguments.contains("(lambda") ? ""
                                                                                               : arguments;
    const bool is_friend = cursor.kind == CXCursor_FunctionDecl &&
                           !is_scope(clang().getCursorLexicalParent(cursor)) &&
                           clang().getCursorLexicalParent(cursor).kind != CXCursor_TranslationUnit;
    if (function.calling != Calling::Plain || is_friend) return name_of(cursor) + given;
    return qualified_name(cursor) + given;
}

std::string parameter_list(const Types& types, const Function& function, std::size_t first) {
    Strings spellings;
    for (std::size_t index = first; index < function.parameters.size(); ++index)
        spellings.push_back(types[function.parameters[index].type].spelling);
    if (types[function.type].signature.is_variadic) spellings.emplace_back("...");
    return "(" + join(spellings, ", ") + ")";
}

bool fetches(const Node& node) {
    const std::optional<CXCursor> callee = node.callee();
    return (callee && name_of(*callee) == "assay_fetch") || std::ranges::any_of(node.children, fetches);
}

void add_fetched(const Node& node, Function& function, TypeReader& reader) {
    const bool is_input = node.is(CXCursor_VarDecl) && fetches(node);
    if (is_input && std::ranges::count(function.parameters, name_of(node.cursor), &Member::name) == 0)
        function.parameters.push_back(reader.read_member(node.cursor));
    for (const Node& child : node.children) add_fetched(child, function, reader);
}

}  // namespace

void read_hand_written(const Node& definition, Function& function, TypeReader& reader, const Types& types) {
    constexpr std::string_view prefix = "assay_target_";
    if (!function.plain_name().starts_with(prefix) || !function.parameters.empty()) return;
    function.name = std::string(function.plain_name().substr(prefix.size()));
    function.is_hand_written = true;
    add_fetched(definition, function, reader);
    function.signature = "test " + parameter_list(types, function, 0);
}

Function read_function(CXCursor cursor, TypeReader& reader, const Types& types) {
    const CXType type = clang().getCursorType(cursor);
    const CXType owner = clang().getCursorType(clang().getCursorSemanticParent(cursor));
    const std::string arguments = template_arguments(cursor);
    Function function{.name = qualified_name(cursor) + arguments,
                      .key = key_of(cursor),
                      .home = home_of(cursor),
                      .place = place_of(clang().getCursorLocation(cursor)),
                      .calling = calling_of(cursor)};
    function.callee = callee_of(cursor, function, arguments);
    function.type = reader.read(type);
    const CXType result = function.calling == Calling::Constructor ? owner : clang().getResultType(type);
    function.result = reader.read(result);
    function.declared_result = spelling_of(result);
    function.is_hidden = is_hidden(cursor);
    function.is_static = is_static(cursor) || function.is_hidden;
    function.is_inline_only = !function.is_static && clang().Cursor_isFunctionInlined(cursor) != 0;
    if (function.calling == Calling::Method || function.calling == Calling::Destructor)
        function.parameters.push_back(reader.read_receiver(owner, clang().CXXMethod_isConst(cursor) != 0));
    for (int index = 0; index < clang().Cursor_getNumArguments(cursor); ++index) {
        Member parameter =
            reader.read_parameter(clang().Cursor_getArgument(cursor, static_cast<unsigned>(index)));
        // The parameters of a pack share one name.
        if (parameter.name.empty() ||
            std::ranges::count(function.parameters, parameter.name, &Member::name) != 0)
            parameter.name = "argument" + std::to_string(index + 1);
        function.parameters.push_back(std::move(parameter));
    }
    function.signature = types[function.result].spelling + " " + parameter_list(types, function, 0);
    if (types[function.type].signature.is_variadic)
        function.obstacle = "it takes a variable number of arguments";
    if (function.calling == Calling::Constructor &&
        clang().CXXRecord_isAbstract(clang().getCursorSemanticParent(cursor)) != 0)
        function.obstacle = "its class is abstract";
    if (function.is_hidden) function.obstacle = "it is not public";
    if (clang().isInvalidDeclaration(cursor) != 0) function.obstacle = "libclang cannot read its declaration";
    return function;
}

External read_external(const std::string& key, CXCursor declaration, std::string_view text,
                       TypeReader& reader, const Types& types) {
    const std::string symbol =
        clang().isInvalidDeclaration(declaration) == 0 ? take(clang().Cursor_getMangling(declaration)) : "";
    External external{.name = key,
                      .symbol = symbol.empty() ? key : symbol,
                      .is_function = is_function(declaration),
                      .is_installed = is_in_system_header(declaration),
                      .shown_name = qualified_name(declaration)};
    if (!external.is_function) {
        external.signature.result = reader.read(clang().getCursorType(declaration));
        return external;
    }
    Function function = read_function(declaration, reader, types);
    external.signature = {function.result, std::move(function.parameters),
                          types[function.type].signature.is_variadic};
    if (function.calling == Calling::Constructor) {
        const Member receiver =
            reader.read_receiver(clang().getCursorType(clang().getCursorSemanticParent(declaration)), false);
        external.signature.parameters.insert(external.signature.parameters.begin(), receiver);
        external.signature.result = types[function.type].signature.result;
    }
    const Node node = Node::of(declaration);
    const std::size_t start = text.find_last_of(";}", node.begin) + 1;
    const std::string_view head = text.substr(start, text.find(';', node.begin) - start);
    external.never_returns =
        lower_case(head).contains("noreturn") || types[function.type].spelling.contains("noreturn");
    return external;
}

Function implicit_constructor(TypeId id, const Type& type) {
    Function function{.name = type.spelling,
                      .key = type.spelling + "#",
                      .signature = type.spelling + " ()",
                      .result = id,
                      .calling = Calling::Constructor,
                      .is_inline_only = true};
    function.name += "::" + std::string(function.plain_name());
    return function;
}

void tell_overloads_apart(Unit& unit) {
    std::map<std::string, std::size_t> counts;
    for (const Function& function : unit.functions) ++counts[function.name];
    for (Function& function : unit.functions) {
        // A test is often named after the function that it calls, and keeps the name.
        if (counts[function.name] == 1 || function.is_hand_written) continue;
        const bool is_method = function.calling == Calling::Method;
        function.name += parameter_list(unit.types, function, is_method ? 1 : 0);
        if (is_method && unit.types[function.parameters.front().type].points_to_const)
            function.name += " const";
    }
}

}  // namespace assay
