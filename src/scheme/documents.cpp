// JSON and XML.

#include <fmt/core.h>
#include <simdjson.h>

#include "model/json.h"
#include "scheme/element.h"
#include "scheme/primitives.h"
#include "scheme/printer.h"
#include "support/text.h"
#include "support/xml.h"

namespace assay::scheme {
namespace {

using In = const Arguments&;

constexpr std::size_t tree_bytes_per_byte = 4;

std::string name_of(const String& source) {
    return source.origin != nullptr ? source.origin->name : "the text";
}

[[noreturn]] void refuse_document(const String& source, const Diagnostic& error) {
    stop(std::string(trimmed(replace_all(assay::to_text(error), ": error: ", ": "))),
         source.is_of_the_test ? Stop::Cause::Error : Stop::Cause::WrongAnswer);
}

Datum from_json(Heap& heap, simdjson::dom::element element) {
    using Type = simdjson::dom::element_type;
    switch (element.type()) {
    case Type::BOOL: return Datum::of(element.get_bool().value_unsafe());
    case Type::INT64: return Datum::of_integer(element.get_int64().value_unsafe());
    case Type::UINT64: return Datum::of_integer(element.get_uint64().value_unsafe());
    case Type::DOUBLE: return Datum::of_real(element.get_double().value_unsafe());
    case Type::STRING: return heap.string(std::string(element.get_string().value_unsafe()));
    case Type::ARRAY: {
        std::vector<Datum> items;
        const simdjson::dom::array array = element.get_array().value_unsafe();
        for (const simdjson::dom::element item : array) items.push_back(from_json(heap, item));
        return heap.list(items);
    }
    case Type::OBJECT: {
        auto* table = heap.make<Table>();
        const simdjson::dom::object object = element.get_object().value_unsafe();
        for (const auto [key, item] : object)
            entry_for(heap, *table, heap.string(std::string(key))) = from_json(heap, item);
        return Datum::of(table);
    }
    default: return Datum::of(heap.symbol("null"));
    }
}

Datum parse_json(In in) {
    const std::string& text = in.text(0);
    in.heap().reserve(text.size() * tree_bytes_per_byte);
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    const simdjson::error_code error = parser.parse(text).get(root);
    if (error == simdjson::SUCCESS) return from_json(in.heap(), root);
    const std::string name = name_of(in.string(0));
    const Diagnostic vague{"malformed JSON: " + lower_case(simdjson::error_message(error)), {name}};
    refuse_document(in.string(0),
                    error == simdjson::DEPTH_ERROR ? vague : json_syntax_error(name, text).value_or(vague));
}

Datum json_ref(In in) {
    Datum value = in[0];
    for (std::size_t index = 1; index < in.size(); ++index) {
        const Datum* found = nullptr;
        if (in[index].is(Kind::String)) {
            found = value.is(Kind::Table) ? find(in.heap(), *value.as<Table>(), in[index]) : nullptr;
        } else {
            const Pair* cell = value.as<Pair>();
            for (std::size_t left = in.place(index, any_number); left != 0 && cell != nullptr;
                 --left, in.heap().spend(1))
                cell = cell->next();
            found = cell != nullptr ? &cell->car : nullptr;
        }
        if (found == nullptr)
            stop(fmt::format("there is no {} in {}", to_text(in[index]), to_text(value)),
                 Stop::Cause::WrongAnswer);
        value = *found;
    }
    return value;
}

Datum element_for(Heap& heap, XmlDocument* document, pugi::xml_node node) {
    auto* element = heap.make<Element>();
    element->document = document;
    element->node = node;
    return Datum::of(element);
}

Datum read_xml(In in) {
    const std::string& text = in.text(0);
    auto* document = in.heap().make<XmlDocument>();
    in.heap().reserve(document->bytes = text.size() * tree_bytes_per_byte);
    const Result<pugi::xml_node> root = parse_xml(document->tree, name_of(in.string(0)), text);
    if (!root) refuse_document(in.string(0), root.error());
    if (const Result<> strict = check_xml_closely(name_of(in.string(0)), text); !strict)
        refuse_document(in.string(0), strict.error());
    return element_for(in.heap(), document, *root);
}

const Element& element_in(In in) {
    return *in.of_kind(0, Kind::Element, "an element of XML").as<Element>();
}

Datum children_of(In in) {
    std::vector<Datum> children;
    for (const pugi::xml_node child : element_in(in).node.children()) {
        in.heap().spend(1);
        if (child.type() == pugi::node_element && (in.size() == 1 || child.name() == in.string(1).text))
            children.push_back(element_for(in.heap(), element_in(in).document, child));
    }
    return in.heap().list(children);
}

Datum attribute_of(In in) {
    const pugi::xml_attribute attribute = element_in(in).node.attribute(in.text(1).c_str());
    return attribute.empty() ? Datum::of(false) : in.heap().string(attribute.value());
}

void for_each_below(In in, const std::function<void(pugi::xml_node)>& visit) {
    element_in(in).node.find_node([&](pugi::xml_node node) {
        in.heap().spend(1);
        visit(node);
        return false;
    });
}

Datum text_of(In in) {
    std::string text;
    for_each_below(in, [&](pugi::xml_node node) { text += node.value(); });
    return in.heap().string(std::move(text));
}

// XPath would be shorter, but nothing can stop a slow query.
Datum find_all(In in) {
    std::vector<Datum> found;
    for_each_below(in, [&](pugi::xml_node node) {
        if (node.type() == pugi::node_element && node.name() == in.string(1).text)
            found.push_back(element_for(in.heap(), element_in(in).document, node));
    });
    return in.heap().list(found);
}

}  // namespace

void define_documents(Machine& machine) {
    define_all(machine, {},
               {{"json", 1, 1, parse_json},
                {"json-ref", 1, any_number, json_ref},
                {"xml", 1, 1, read_xml},
                {"xml-name", 1, 1, [](In in) { return in.heap().string(element_in(in).node.name()); }},
                {"xml-text", 1, 1, text_of},
                {"xml-attribute", 2, 2, attribute_of},
                {"xml-children", 1, 2, children_of},
                {"xml-find", 2, 2, find_all}});
}

}  // namespace assay::scheme
