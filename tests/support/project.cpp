#include "project.h"

#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

void Project::SetUp() {
    std::string name = fs::temp_directory_path() / "assay-test-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = fs::canonical(name);
}

void Project::TearDown() {
    fs::remove_all(folder_);
}

Ran Project::shell(const std::string& command) const {
    const std::string script =
        "exec 2>&1 </dev/null; export PATH='" ASSAY_BINARY_FOLDER
        "':\"$PATH\" CC=${CC:-gcc}; export CXX=$(echo $CC | sed 's/gcc/g++/; s/clang/clang++/'); cd '" +
        folder_.string() + "' || exit 99\n" + command;
    FILE* pipe = popen(script.c_str(), "r");
    if (pipe == nullptr) throw std::runtime_error("cannot start a shell");
    Ran ran;
    for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe))
        ran.output += static_cast<char>(byte);
    const int status = pclose(pipe);
    ran.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return ran;
}

std::string Project::expect(int status, const std::string& command) const {
    const Ran ran = shell(command);
    EXPECT_EQ(ran.status, status) << "$ " << command << "\n" << ran.output;
    return ran.output;
}

void Project::write(const std::string& file, const std::string& content) const {
    fs::create_directories((folder_ / file).parent_path());
    std::ofstream(folder_ / file, std::ios::binary) << content;
}

void Project::write_program(const std::string& file, const std::string& content) const {
    write(file, content);
    fs::permissions(folder_ / file, fs::perms::owner_all | fs::perms::others_read | fs::perms::others_exec);
}

std::string Project::corpus() {
    const char* named = std::getenv("ASSAY_CORPUS");
    return named != nullptr && fs::is_directory(named) ? fs::canonical(named) : "";
}

std::string Project::read(const std::string& file) const {
    EXPECT_TRUE(exists(file)) << file;
    std::ostringstream content;
    content << std::ifstream(folder_ / file, std::ios::binary).rdbuf();
    return content.str();
}

bool Project::exists(const std::string& file) const {
    return fs::exists(folder_ / file);
}

void Project::replace(const std::string& file, const std::string& from, const std::string& to) const {
    std::string content = read(file);
    ASSERT_THAT(content, HasSubstr(from));
    write(file, content.replace(content.find(from), from.size(), to));
}

void Project::copy(const std::string& path) const {
    fs::copy(fs::path(ASSAY_PROJECT_FOLDER) / path, folder_, fs::copy_options::recursive);
}

std::string Project::table(const std::string& source, const std::string& function) {
    return "tests/assay/" + source + "/" + function + ".rows.json";
}

json Project::rows(const std::string& source, const std::string& function) const {
    return json::parse(read(table(source, function))).at("rows");
}

void Project::write_table(const std::string& signature, const std::string& parameters,
                          const std::string& rows) const {
    write("tests/f.rows.json", R"({"version": 1, "function": "f", "source": "../f.c", "signature": ")" +
                                   signature + R"(", "parameters": [)" + parameters + "], \"rows\": [\n" +
                                   rows + "\n]}\n");
}

std::string Project::verdicts(const std::string& options) const {
    shell("rm -f report.json; assay run --json report.json " + options);
    const json report = json::parse(read("report.json"));
    std::string words;
    for (const json& test : report.at("tests"))
        words += (words.empty() ? "" : " ") + test.at("verdict").get<std::string>();
    return words;
}

Ran Project::run_exported(const std::string& stem, const std::string& flags) const {
    expect(0, "test -d out || assay export -o out");
    const std::string file = "out/" + stem + "_test.c";
    expect(0, (exists(file) ? "$CC '" + file : "$CXX '" + file + "pp") +
                  "' -w -fsanitize=address,undefined -fno-sanitize-recover=all " + flags +
                  " -lm -o out/test");
    return shell("out/test");
}
