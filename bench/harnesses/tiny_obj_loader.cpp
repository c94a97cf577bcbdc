#include <sys/mman.h>
#include <tiny_obj_loader.h>
#include <unistd.h>

#include <cstdio>
#include <sstream>
#include <string_view>

#include "text.hpp"

namespace {

struct Input {
    uint8_t entry = 0;
    uint8_t options = 0;
    std::string model;
    std::string library;

    bool has(int option) const { return (options >> option) % 2 != 0; }
};

enum Option : uint8_t {
    triangles,
    colours,
    no_warnings,
    no_errors,
    no_reader,
    no_callbacks,
    folder,
    no_file
};

struct Results {
    tinyobj::attrib_t attributes;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warning_text;
    std::string error_text;
    std::string* warnings;
    std::string* errors;

    explicit Results(const Input& input)
        : warnings(input.has(no_warnings) ? nullptr : &warning_text),
          errors(input.has(no_errors) ? nullptr : &error_text) {}
};

const Input* current_input;

const char* model_path(const Input& input) {
    if (input.has(no_file)) return "gone.raw";
    return input.has(no_callbacks) ? "model.obj" : "models/model.obj";
}

void load_stream(const Input& input) {
    Results out(input);
    std::istringstream model(input.model);
    std::istringstream library(input.library);
    if (input.has(no_file)) library.setstate(std::ios::failbit);
    tinyobj::MaterialStreamReader reader(library);
    tinyobj::LoadObj(&out.attributes, &out.shapes, &out.materials, out.warnings, out.errors, &model,
                     input.has(no_reader) ? nullptr : &reader, input.has(triangles), input.has(colours));
}

void load_file(const Input& input) {
    Results out(input);
    const char* folders = input.has(no_reader) ? "models/" : "models:materials";
    tinyobj::LoadObj(&out.attributes, &out.shapes, &out.materials, out.warnings, out.errors,
                     model_path(input), input.has(folder) ? folders : nullptr, input.has(triangles),
                     input.has(colours));
}

template <typename... Parameters>
void ignore(Parameters...) {}

void load_with_callbacks(const Input& input) {
    Results out(input);
    tinyobj::callback_t callbacks;
    if (!input.has(no_callbacks)) {
        callbacks.vertex_cb = ignore;
        callbacks.normal_cb = ignore;
        callbacks.texcoord_cb = ignore;
        callbacks.index_cb = ignore;
        callbacks.usemtl_cb = ignore;
        callbacks.mtllib_cb = ignore;
        callbacks.group_cb = ignore;
        callbacks.object_cb = ignore;
    }
    std::istringstream model(input.model);
    std::istringstream library(input.library);
    if (input.has(no_file)) library.setstate(std::ios::failbit);
    tinyobj::MaterialStreamReader reader(library);
    tinyobj::LoadObjWithCallback(model, callbacks, nullptr, input.has(no_reader) ? nullptr : &reader,
                                 out.warnings, out.errors);
}

void use_reader(const Input& input, bool is_from_file) {
    tinyobj::ObjReaderConfig config;
    config.triangulate = input.has(triangles);
    config.vertex_color = input.has(colours);
    if (input.has(folder)) config.mtl_search_path = "materials";
    tinyobj::ObjReader reader;
    if (is_from_file) {
        reader.ParseFromFile(model_path(input), config);
    } else {
        reader.ParseFromString(input.model, input.library, config);
    }
    reader.Valid();
    reader.GetAttrib().GetVertices();
    reader.GetAttrib().GetVertexWeights();
    reader.GetShapes();
    reader.GetMaterials();
    reader.Warning();
    reader.Error();
}

void load_materials(const Input& input) {
    Results out(input);
    std::map<std::string, int> numbers;
    std::istringstream library(input.model);
    tinyobj::LoadMtl(&numbers, &out.materials, &library, out.warnings, out.errors);
}

void parse_texture(const Input& input) {
    std::string name;
    tinyobj::texture_option_t option{};
    tinyobj::ParseTextureNameAndOption(&name, &option, input.model.c_str());
}

}  // namespace

// std::ifstream opens files through it. The input names files, so none of them may be a real one:
// a path that ends in a letter after m is missing, and any other but the model's holds the library.
extern "C" FILE* fopen64(const char* filename, const char* modes) {
    if (is_exercising == 0) return fopen(filename, modes);
    const std::string_view path = filename;
    if (path.empty() || path.back() > 'm') return nullptr;
    const bool is_model = path.find("model.obj") != std::string_view::npos;
    const std::string& content = is_model ? current_input->model : current_input->library;
    const int file = memfd_create("input", 0);
    if (file < 0 || pwrite(file, content.data(), content.size(), 0) < 0) _Exit(EXIT_FAILURE);
    return fdopen(file, modes);
}

void exercise(Bytes bytes) {
    const Input input{take_byte(&bytes), take_byte(&bytes), take_string(&bytes), take_string(&bytes)};
    current_input = &input;
    switch (input.entry % 7) {
    case 0: load_stream(input); break;
    case 1: load_file(input); break;
    case 2: load_with_callbacks(input); break;
    case 3: use_reader(input, false); break;
    case 4: use_reader(input, true); break;
    case 5: load_materials(input); break;
    default: parse_texture(input);
    }
}
