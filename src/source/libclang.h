#pragma once

#include <clang-c/Index.h>

#include <string>

#include "support/diagnostic.h"

// clang-format off
#define ASSAY_LIBCLANG_FUNCTIONS(X)                                                                          \
    X(createIndex) X(disposeIndex) X(parseTranslationUnit2) X(disposeTranslationUnit)                        \
    X(getTranslationUnitCursor) X(visitChildren) X(getCString) X(disposeString)                              \
    X(getNumDiagnostics) X(getDiagnostic) X(getDiagnosticSeverity) X(getDiagnosticLocation)                  \
    X(getDiagnosticSpelling) X(disposeDiagnostic)                                                            \
    X(getCursorLocation) X(getCursorExtent) X(getRangeStart) X(getRangeEnd) X(getExpansionLocation)          \
    X(getPresumedLocation) X(Location_isInSystemHeader)                                                      \
    X(getCursorSpelling) X(getCursorType) X(getCursorReferenced) X(getCursorDefinition) X(getCanonicalCursor) \
    X(getCursorLinkage) X(getCursorSemanticParent) X(isCursorDefinition) X(isInvalidDeclaration)             \
    X(isExpression) X(Cursor_isNull) X(Cursor_getMangling) X(Cursor_getStorageClass)                         \
    X(Cursor_isFunctionInlined) X(Cursor_getNumArguments) X(Cursor_getArgument)                              \
    X(Cursor_getVarDeclInitializer) X(Cursor_hasVarDeclGlobalStorage) X(Cursor_getOffsetOfField)             \
    X(Cursor_isBitField) X(getFieldDeclBitWidth)                                                             \
    X(getCursorBinaryOperatorKind) X(getCursorUnaryOperatorKind)                                             \
    X(Cursor_Evaluate) X(EvalResult_getKind) X(EvalResult_getAsLongLong) X(EvalResult_dispose)               \
    X(getCanonicalType) X(getUnqualifiedType) X(getTypeSpelling) X(getTypeDeclaration) X(getPointeeType)     \
    X(getElementType) X(getNumElements) X(getResultType) X(getArgType) X(isConstQualifiedType)               \
    X(isFunctionTypeVariadic) X(Type_getSizeOf) X(Type_getValueType) X(Type_visitFields)                     \
    X(isStatement) X(isDeclaration) X(getNumOverloadedDecls) X(getOverloadedDecl) X(CXXMethod_isConst)       \
    X(CXXMethod_isStatic) X(CXXMethod_isPureVirtual) X(getCursorExceptionSpecificationType)                  \
    X(getCursorUSR) X(getSpecializedCursorTemplate) X(getCXXAccessSpecifier) X(getCursorAvailability)        \
    X(getCursorPrettyPrinted) X(getCursorPrintingPolicy) X(PrintingPolicy_setProperty)                       \
    X(PrintingPolicy_dispose) X(Type_getAlignOf) X(Type_getNumTemplateArguments) X(getNumArgTypes)           \
    X(Type_getTemplateArgumentAsType) X(CXXRecord_isAbstract) X(CXXMethod_isVirtual) X(CXXMethod_isDefaulted) \
    X(CXXConstructor_isDefaultConstructor) X(isVirtualBase) X(getOverriddenCursors) X(isPODType)             \
    X(disposeOverriddenCursors) X(getCursorLexicalParent) X(EvalResult_getAsStr)                             \
    X(getEnumDeclIntegerType) X(getEnumConstantDeclValue)
// clang-format on

namespace assay {

/// libclang's functions, without their `clang_` prefix. The library is opened only when a source has to be
/// read, because loading it takes longer than a whole run of cached tests.
struct Libclang {
#define ASSAY_DECLARE(name) decltype(&clang_##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    ASSAY_LIBCLANG_FUNCTIONS(ASSAY_DECLARE)
#undef ASSAY_DECLARE
};

Result<> load_libclang();

/// Valid once `load_libclang` has succeeded.
const Libclang& clang();

/// Copies and frees.
std::string take(CXString text);

}  // namespace assay
