// picojson.h instantiates little by itself. Both Assay and libFuzzer get it through this file.
#include <picojson.h>

#include <sstream>
#include <string>

std::string reformat(const std::string& text, bool is_pretty) {
    picojson::value value;
    const std::string error = picojson::parse(value, text);
    return error.empty() ? value.serialize(is_pretty) : error;
}

std::string reformat_through_streams(const std::string& text) {
    std::istringstream in(text);
    std::ostringstream out;
    picojson::value value;
    if (!(in >> value)) return picojson::get_last_error();
    out << value;
    return out.str();
}

size_t length_of_first_value(const char* text, size_t size) {
    picojson::value value;
    const char* position = text;
    picojson::parse(value, position, text + size);
    return position - text;
}

bool is_json(const std::string& text) {
    picojson::null_parse_context context;
    std::string error;
    picojson::_parse(context, text.begin(), text.end(), &error);
    return error.empty();
}

bool are_same_json(const std::string& left, const std::string& right) {
    picojson::value first;
    picojson::value second;
    picojson::parse(first, left.begin(), left.end(), nullptr);
    picojson::parse(second, right.begin(), right.end(), nullptr);
    return first == second;
}
