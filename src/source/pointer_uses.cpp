#include "source/pointer_uses.h"

#include "source/names.h"
#include "source/type_reader.h"
#include "support/text.h"

namespace assay {
namespace {

bool is_pointer(const Node& node) {
    const CXType type = node.type();
    return type.kind == CXType_Pointer || is_array(type);
}

bool is_zero(const Node& node) {
    const Node& inner = node.uncast();
    return (inner.is(CXCursor_IntegerLiteral) || inner.is(CXCursor_CharacterLiteral)) &&
           inner.constant() == 0;
}

bool has_product(const Node& node) {
    return (node.is(CXCursor_BinaryOperator) && node.binary_operator() == CXBinaryOperator_Mul) ||
           std::ranges::any_of(node.children, has_product);
}

/// What `assert` expands to.
bool is_assertion(const Node& node) {
    if ((!node.is(CXCursor_IfStmt) && !node.is(CXCursor_ConditionalOperator)) || node.children.size() < 2)
        return false;
    const std::optional<CXCursor> callee = node.children.back().bare().callee();
    return callee && name_of(*callee) == "__assert_fail";
}

bool is_step(const Node& node) {
    return node.is(CXCursor_UnaryOperator) && node.unary_operator() >= CXUnaryOperator_PostInc &&
           node.unary_operator() <= CXUnaryOperator_PreDec;
}

}  // namespace

PointerUses::Key PointerUses::key_of(CXCursor declaration) {
    return offset_of(clang().getCursorLocation(clang().getCanonicalCursor(declaration)));
}

std::optional<PointerUses::Key> PointerUses::origin(const Node& pointer) {
    const Node& node = pointer.uncast();
    if (!is_pointer(node)) return std::nullopt;
    if (node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_MemberRefExpr)) {
        return key_of(clang().getCursorReferenced(node.cursor));
    }
    if (is_step(node)) return origin(node.children.front());
    if (node.is(CXCursor_UnaryOperator) && node.unary_operator() == CXUnaryOperator_AddrOf) {
        const Node& element = node.children.front().bare();
        if (element.is(CXCursor_ArraySubscriptExpr)) return origin(element.children.front());
    }
    if (node.is(CXCursor_BinaryOperator)) return origin(node.children[is_pointer(node.children[0]) ? 0 : 1]);
    return std::nullopt;
}

const Node* PointerUses::pointer_under(const Node& object) {
    const Node& node = object.uncast();
    if (node.children.empty()) return nullptr;
    const Node& first = node.children.front();
    if (node.is(CXCursor_MemberRefExpr)) return is_pointer(first) ? &first : pointer_under(first);
    const bool is_dereference =
        node.is(CXCursor_UnaryOperator) && node.unary_operator() == CXUnaryOperator_Deref;
    return is_dereference || node.is(CXCursor_ArraySubscriptExpr) ? &first : nullptr;
}

void PointerUses::note(const Node* pointer, Use use) {
    const std::optional<Key> key = pointer != nullptr ? origin(*pointer) : std::nullopt;
    // To assert that a pointer is not null is to say that callers must give one.
    if (is_asserting_ && use == Use::NullTested) use = Use::Dereferenced;
    const bool is_about_value_given = use == Use::NullTested || use == Use::Compared;
    if (key && !(is_about_value_given && overwritten_parameters_.contains(*key))) uses_[*key].add(use);
}

void PointerUses::note_zero_test(const Node& tested) {
    const Node& node = tested.bare();
    if (node.is(CXCursor_BinaryOperator) && node.binary_operator() == CXBinaryOperator_Assign) {
        if (!is_pointer(node)) note_zero_test(node.children.back());
        return;
    }
    const bool is_statement =
        node.is(CXCursor_CompoundAssignOperator) ||
        (node.is(CXCursor_BinaryOperator) && node.binary_operator() == CXBinaryOperator_Comma);
    if (is_pointer(node) && !is_statement) note(&node, Use::NullTested);
    if (!node.uncast().is(CXCursor_MemberRefExpr)) note(pointer_under(node), Use::Terminated);
}

void PointerUses::note_copy(const Node& from, Key to) {
    if (const std::optional<Key> source = origin(from)) copies_.emplace_back(*source, to);
}

void PointerUses::study_unary(const Node& node) {
    const Node& operand = node.children.front();
    if (node.unary_operator() == CXUnaryOperator_LNot) note_zero_test(operand);
    if (!is_step(node)) return;
    note(&operand, Use::Indexed);
    note(pointer_under(operand), Use::Written);
}

void PointerUses::study_binary(const Node& node) {
    const Node& left = node.children.front();
    const Node& right = node.children.back();
    const CXBinaryOperatorKind operation = node.binary_operator();
    if (operation >= CXBinaryOperator_Assign && operation <= CXBinaryOperator_OrAssign) {
        note(pointer_under(left), Use::Written);
    }
    if (operation == CXBinaryOperator_Assign) {
        const std::optional<Key> target = origin(left);
        if (!target) return;
        note_copy(right, *target);
        if (left.bare().is(CXCursor_MemberRefExpr)) fields_.insert(*target);
        const bool is_parameter = clang().getCursorReferenced(left.bare().cursor).kind == CXCursor_ParmDecl;
        if (is_parameter && origin(right) != target) overwritten_parameters_.insert(*target);
    } else if (operation == CXBinaryOperator_LAnd || operation == CXBinaryOperator_LOr) {
        note_zero_test(left);
        note_zero_test(right);
    } else if ((operation == CXBinaryOperator_EQ || operation == CXBinaryOperator_NE) &&
               (is_zero(left) || is_zero(right))) {
        note_zero_test(is_zero(left) ? right : left);
    } else if (operation != CXBinaryOperator_Comma) {
        const Use use = is_pointer(left) && is_pointer(right) ? Use::Compared : Use::Indexed;
        note(&left, use);
        note(&right, use);
        if (use == Use::Indexed && has_product(right)) note(&left, Use::Tabular);
    }
}

void PointerUses::note_cast(const Node& cast) {
    const Node& operand = cast.children.back();
    if (!operand.is_expression() || cast.type().kind != CXType_Pointer ||
        clang().getPointeeType(operand.type()).kind != CXType_Void ||
        !operand.bare().is(CXCursor_DeclRefExpr))
        return;
    const CXType target = plain(clang().getPointeeType(cast.type()));
    if (target.kind == CXType_Void) return;
    const bool is_telling = target.kind == CXType_Record || target.kind == CXType_Pointer;
    const auto [entry, is_new] =
        casts_.emplace(key_of(clang().getCursorReferenced(operand.bare().cursor)), target);
    if (!is_telling || (entry->second && entry->second->data[0] != target.data[0])) entry->second.reset();
}

std::optional<CXType> PointerUses::cast_of(CXCursor declaration) const {
    const auto found = casts_.find(key_of(declaration));
    return found != casts_.end() ? found->second : std::nullopt;
}

void PointerUses::study_initialisers(const Node& constructor) {
    for (std::size_t index = 0; index + 1 < constructor.children.size(); ++index) {
        const Node& field = constructor.children[index];
        if (field.is(CXCursor_MemberRef))
            note_copy(constructor.children[index + 1], key_of(clang().getCursorReferenced(field.cursor)));
    }
}

void PointerUses::study_call(const Node& call) {
    const CXCursor callee = clang().getCursorReferenced(call.cursor);
    const std::string name = replace_all(name_of(callee), "__builtin_", "");
    if (!is_function(callee)) return;
    const CXCursor definition = clang().getCursorDefinition(callee);
    const bool is_defined = clang().Cursor_isNull(definition) == 0 && !is_in_system_header(definition);
    // An operator stands between its operands, and any other callee before the arguments.
    const auto count = static_cast<std::size_t>(
        name.starts_with("operator") ? 0 : clang().Cursor_getNumArguments(call.cursor));
    for (unsigned index = 0; index < count && count <= call.children.size(); ++index) {
        const std::size_t position = call.children.size() - count + index;
        const Node& argument = call.children[position];
        if (is_defined) {
            if (std::cmp_less(index, clang().Cursor_getNumArguments(definition)))
                note_copy(argument, key_of(clang().Cursor_getArgument(definition, index)));
        } else if (is_among(name, "free realloc")) {
            note(&argument, Use::Freed);
        } else if (is_in_standard_library(callee) && index + 1 < count &&
                   !call.children[position + 1].children.empty()) {
            note(&argument, Use::Indexed);
            note(&argument, Use::Dereferenced);
        } else {
            study_library_argument(name, clang().getArgType(clang().getCursorType(callee), index), argument);
        }
    }
}

void PointerUses::study_library_argument(const std::string& function, CXType parameter,
                                         const Node& argument) {
    const CXType declared = clang().getCanonicalType(parameter);
    const CXType pointee = clang().getPointeeType(declared);
    const CXType given = clang().getPointeeType(argument.bare().type());
    const bool is_written = declared.kind == CXType_Pointer ? clang().isConstQualifiedType(pointee) == 0
                                                            : function.ends_with("scanf");
    const bool is_text = (clang().Type_getSizeOf(given) == 1 && given.kind != CXType_Record) ||
                         function.starts_with("wcs") || function.starts_with("wmem");
    const bool is_bounded =
        function.contains("mem") || function.starts_with("strn") || is_among(function, "fwrite write qsort");
    const bool is_edited_in_place =
        is_among(function, "strcat strncat strlcat wcscat wcsncat strtok strtok_r strsep dirname basename");
    note(&argument, Use::Dereferenced);
    if (is_written) note(&argument, Use::Written);
    if (is_text || (pointee.kind == CXType_Void && (given.kind != CXType_Record || function == "qsort")))
        note(&argument, Use::Indexed);
    if (is_written ? is_edited_in_place : !is_bounded && pointee.kind != CXType_Void)
        note(&argument, Use::Terminated);
}

void PointerUses::study(const Node& node) {
    if (node.children.empty() || node.is(CXCursor_UnaryExpr)) return;
    const bool was_asserting = is_asserting_;
    is_asserting_ = is_asserting_ || is_assertion(node);
    for (const Node& child : node.children) {
        const bool is_tested =
            child.is_expression() &&
            (node.is(CXCursor_ForStmt) ||
             &child == &(node.is(CXCursor_DoStmt) ? node.children.back() : node.children.front()));
        const bool is_control = node.is(CXCursor_IfStmt) || node.is(CXCursor_WhileStmt) ||
                                node.is(CXCursor_DoStmt) || node.is(CXCursor_ForStmt) ||
                                node.is(CXCursor_ConditionalOperator);
        if (is_control && is_tested && !is_step(child)) note_zero_test(child);
        study(child);
    }
    is_asserting_ = was_asserting;
    note(node.is_expression() && &node == &node.uncast() ? pointer_under(node) : nullptr, Use::Dereferenced);
    if (node.is_cast() || node.is(CXCursor_UnexposedExpr)) note_cast(node);
    switch (node.kind()) {
    case CXCursor_ArraySubscriptExpr:
        note(&node.children.front(), Use::Indexed);
        if (has_product(node.children.back())) note(&node.children.front(), Use::Tabular);
        break;
    case CXCursor_UnaryOperator: study_unary(node); break;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: study_binary(node); break;
    case CXCursor_CallExpr: study_call(node); break;
    case CXCursor_Constructor: study_initialisers(node); break;
    case CXCursor_CXXDeleteExpr: note(&node.children.front(), Use::Freed); break;
    case CXCursor_VarDecl:
        if (node.children.back().is_expression()) note_copy(node.children.back(), key_of(node.cursor));
        break;
    default: break;
    }
}

void PointerUses::propagate() {
    const std::map<Key, Uses> direct = uses_;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const auto& [from, to] : copies_) {
            std::uint8_t inherited = uses_[to].bits;
            // That someone else checks for null says nothing for code that follows the pointer itself.
            if (direct.contains(from) && direct.at(from).has(Use::Dereferenced)) {
                inherited &= static_cast<std::uint8_t>(~static_cast<unsigned>(Use::NullTested));
            }
            // A field is freed long after the call that filled it.
            if (fields_.contains(to))
                inherited &= static_cast<std::uint8_t>(~static_cast<unsigned>(Use::Freed));
            has_changed = has_changed || (inherited & ~uses_[from].bits) != 0;
            uses_[from].bits |= inherited;
        }
    }
}

Uses PointerUses::of(CXCursor declaration) const {
    const auto found = uses_.find(key_of(declaration));
    return found != uses_.end() ? found->second : Uses{};
}

}  // namespace assay
