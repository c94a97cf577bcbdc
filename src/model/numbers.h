#pragma once

#include "model/type.h"
#include "model/value.h"
#include "support/diagnostic.h"

// Numbers of a C type, between their typed and their stored form.
namespace assay {

/// The values of an integer type or a bit-field. Unsigned 128-bit numbers are kept by their bit pattern.
struct IntegerRange {
    unsigned bits = 0;
    bool is_signed = false;

    static IntegerRange of(const Type& type, unsigned bit_width = 0);
    Integer lowest() const { return is_signed ? -highest() - 1 : 0; }
    Integer highest() const {
        const unsigned magnitude = is_signed || bits == 128 ? bits - 1 : bits;
        return static_cast<Integer>((UnsignedInteger{1} << magnitude) - 1);
    }
    /// Keeps the low bits, as a conversion in C does.
    Integer wrap(Integer number) const {
        const UnsignedInteger shifted = static_cast<UnsignedInteger>(number) << (128 - bits);
        return is_signed ? static_cast<Integer>(shifted) >> (128 - bits)
                         : static_cast<Integer>(shifted >> (128 - bits));
    }
};

/// Rounds to the precision of a floating type.
long double rounded_to(const Type& type, long double number);

Value stored_number(const Type& type, const Value& typed);
Result<Value> typed_number(const Type& type, unsigned bit_width, const Value& stored);

/// `errno` is stored by its name.
Value stored_error_number(int number);
Result<Value> typed_error_number(const Value& stored);

}  // namespace assay
