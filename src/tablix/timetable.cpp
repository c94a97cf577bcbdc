#include "tablix/timetable.h"

#include <fmt/core.h>

#include <charconv>

#include "support/text.h"
#include "support/xml.h"

namespace assay {
namespace {

constexpr long most = 1'000'000;

class TimetableReader {
public:
    TimetableReader(const fs::path& path, std::string_view text) : path_(path), text_(text) {}

    Result<Timetable> read(pugi::xml_node root) {
        if (root.child("resources").empty())
            return refuse(root, "this is no timetable: it has no <resources>");
        for (const pugi::xml_node group : root.child("resources").children()) {
            for (const pugi::xml_node type : group.children("resourcetype")) TRY(read_type(type));
        }
        for (const pugi::xml_node event : root.child("events").children("event")) TRY(read_event(event));
        return std::move(timetable_);
    }

private:
    std::unexpected<Diagnostic> refuse(pugi::xml_node node, std::string message) const {
        return std::unexpected(
            error_at(path_, text_, static_cast<std::size_t>(std::max<std::ptrdiff_t>(node.offset_debug(), 0)),
                     std::move(message)));
    }

    Result<long> number(pugi::xml_node node, const char* name) const {
        const std::string_view digits = trimmed(node.attribute(name).value());
        long number = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
        if (error != std::errc{} || end != digits.end() || std::abs(number) > most)
            return refuse(node, fmt::format("{} has to be a whole number up to {}", name, most));
        return number;
    }

    Result<> read_type(pugi::xml_node node) {
        Timetable::ResourceType& type =
            timetable_.types.emplace_back(Timetable::ResourceType{node.attribute("type").value()});
        for (const pugi::xml_node child : node.children()) {
            const std::string_view kind = child.name();
            const std::string_view name = child.attribute("name").value();
            if (kind == "resource") {
                TRY(add(type, child, std::string(name)));
            } else if (kind == "linear") {
                const long last = TRY(number(child, "to"));
                for (long at = TRY(number(child, "from")); at <= last; ++at)
                    TRY(add(type, child, replace_all(name, "#", std::to_string(at))));
            } else if (kind == "matrix") {
                const long height = std::max(TRY(number(child, "height")), 0L);
                const long cells = TRY(number(child, "width")) * height;
                for (long at = 0; at < cells; ++at)
                    TRY(add(type, child, fmt::format("{} {}", at / height, at % height)));
            }
        }
        return {};
    }

    Result<> add(Timetable::ResourceType& type, pugi::xml_node node, std::string name) {
        if (++resource_count_ > most)
            return refuse(node, fmt::format("there are more resources than the limit of {}", most));
        type.ids.emplace(std::move(name), type.count++);
        return {};
    }

    Result<> read_event(pugi::xml_node event) {
        const long repeats = event.attribute("repeats").empty() ? 1 : TRY(number(event, "repeats"));
        const std::size_t first = timetable_.event_count;
        timetable_.events.emplace(event.attribute("name").value(), first);
        timetable_.event_count += static_cast<std::size_t>(std::max(repeats, 0L));
        if (timetable_.event_count * timetable_.types.size() > 10 * most)
            return refuse(event, "there are more events than memory should hold");
        for (Timetable::ResourceType& type : timetable_.types) type.assigned.resize(timetable_.event_count);
        for (const pugi::xml_node resource : event.children("resource")) {
            const std::string_view type_name = resource.attribute("type").value();
            const std::string_view name = resource.attribute("name").value();
            const auto type = std::ranges::find(timetable_.types, type_name, &Timetable::ResourceType::name);
            if (type == timetable_.types.end())
                return refuse(resource, "there is no type of resource " + visible_string(type_name));
            const auto id = type->ids.find(name);
            if (id == type->ids.end())
                return refuse(resource, fmt::format("there is no {} {}", type_name, visible_string(name)));
            std::fill(type->assigned.begin() + static_cast<std::ptrdiff_t>(first), type->assigned.end(),
                      id->second);
        }
        return {};
    }

    const fs::path& path_;
    std::string_view text_;
    Timetable timetable_;
    long resource_count_ = 0;
};

}  // namespace

Result<Timetable> Timetable::read(const fs::path& path) {
    const std::string text = TRY(read_text_file(path));
    pugi::xml_document document;
    return TimetableReader(path, text).read(TRY(parse_xml(document, path, text)));
}

}  // namespace assay
