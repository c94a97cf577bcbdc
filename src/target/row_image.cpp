#include "target/row_image.h"

namespace assay {
namespace {

/// The layouts of containers are libstdc++'s.
class ImageWriter {
public:
    using Address = RowImage::Address;

    explicit ImageWriter(const Types& types) : types_(types) {}

    Result<> add_input(const std::string& name, TypeId type, const Value& value) {
        return write(types_[type], value, add_block(types_[type].size, name));
    }

    RowImage take() && { return std::move(image_); }

private:
    static constexpr std::size_t word = sizeof(void*);

    static std::unexpected<Diagnostic> refuse(const Type& type) {
        return fail("only the driver can make this input of type " + type.spelling);
    }

    Address add_block(std::size_t size, const std::string& name = {}) {
        image_.blocks.push_back({name, std::string(size, '\0')});
        return {image_.blocks.size() - 1};
    }

    void put(Address place, const auto& number, std::size_t size) {
        image_.blocks[place.block].bytes.replace(place.offset, size, reinterpret_cast<const char*>(&number),
                                                 size);
    }

    void put_bits(const Member& field, Integer number, Address place) {
        for (unsigned bit = 0; bit < field.bit_width; ++bit) {
            const std::size_t at = field.bit_offset + bit;
            char& byte = image_.blocks[place.block].bytes[place.offset + (at / 8)];
            byte = static_cast<char>(byte | (((number >> bit) & 1) << (at % 8)));
        }
    }

    Result<> write(const Type& type, const Value& value, Address place) {
        if (type.kind == TypeKind::Pointer) return write_pointer(type, value, place);
        if (type.kind == TypeKind::Container) return write_container(type, value, place);
        if (type.kind == TypeKind::Array) return write_elements(type, value, place, type.count);
        if (type.kind == TypeKind::Record) return write_record(type, value, place);
        if (type.is_integral()) {
            put(place, value.integer, type.size);
        } else if (type.size == sizeof(float)) {
            put(place, static_cast<float>(value.real), type.size);
        } else if (type.size == sizeof(double)) {
            put(place, static_cast<double>(value.real), type.size);
        } else if (type.spelling == "long double") {
            put(place, value.real, type.size);
        } else {
            return refuse(type);
        }
        return {};
    }

    Result<> write_record(const Type& type, const Value& value, Address place) {
        if (value.is(ValueKind::Steps)) return refuse(type);
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            const Member& field = type.fields[index];
            const Value& item = index < value.items.size() ? value.items[index] : nothing_;
            if (field.bit_width != 0) put_bits(field, item.integer, place);
            if (field.bit_width == 0) TRY(write(types_[field.type], item, place + (field.bit_offset / 8)));
        }
        return {};
    }

    /// Those that the value leaves out are written too, since an empty string is not all zeros.
    Result<> write_elements(const Type& type, const Value& value, Address first, std::size_t count) {
        const Type& element = types_[type.element];
        image_.blocks[first.block].bytes.replace(first.offset, value.bytes.size(), value.bytes);
        for (std::size_t index = 0; !value.is(ValueKind::Bytes) && index < count; ++index)
            TRY(write(element, index < value.items.size() ? value.items[index] : nothing_,
                      first + (index * element.size)));
        return {};
    }

    Result<> write_pointer(const Type& type, const Value& value, Address place) {
        const Type& element = types_[type.element];
        if (value.is(ValueKind::Null)) return {};
        if (value.is(ValueKind::Integer) && element.kind != TypeKind::Function) {
            put(place, value.integer, word);
            return {};
        }
        if (!value.is_block() || value.is(ValueKind::Steps) || element.kind == TypeKind::Stream ||
            type.passing != Passing::Pointer)
            return refuse(type);
        const Address block = add_block(value.element_count() * element.stride());
        image_.pointers.push_back({place, block});
        return write_elements(type, value, block, value.items.size());
    }

    Result<> write_container(const Type& type, const Value& value, Address place) {
        const std::size_t count = value.element_count();
        const std::size_t size = count * types_[type.element].size;
        if (type.is(Container::Optional)) {
            put(place + types_[type.element].size, count, 1);
            return write_elements(type, value, place, count);
        }
        const Address block = add_block(size + 1);
        if (type.is(Container::Vector)) {
            image_.pointers.insert(
                image_.pointers.end(),
                {{place, block}, {place + word, block + size}, {place + (2 * word), block + size}});
        } else if (type.is(Container::StringView)) {
            put(place, count, word);
            image_.pointers.push_back({place + word, block});
        } else if (type.is(Container::String) || type.is(Container::Span)) {
            image_.pointers.push_back({place, block});
            for (std::size_t at = word; at < std::min(type.size, 3 * word); at += word)
                put(place + at, count, word);
        } else {
            return refuse(type);
        }
        return write_elements(type, value, block, count);
    }

    const Types& types_;
    const Value nothing_;
    RowImage image_;
};

}  // namespace

Result<RowImage> image_of(const Unit& unit, const Function& test, const Call& call) {
    ImageWriter writer(unit.types);
    for (std::size_t index = 0; index < call.inputs.size(); ++index) {
        const Input& input = call.inputs[index];
        if (input.role != Role::Parameter) return fail("only the driver can set " + input.name);
        TRY(writer.add_input(test.parameters[input.index].name, input.type, call.values.items[index]));
    }
    return std::move(writer).take();
}

}  // namespace assay
