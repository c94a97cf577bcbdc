#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "program/source.h"

// The tests of one function, and their file. The format is described in docs/tables.md.
namespace assay {

constexpr std::string_view table_extension = ".rows.json";
constexpr int table_version = 1;

struct Row {
    // JSON objects, as `to_json` writes them.
    std::string inputs;
    std::string outputs;  ///< Empty if the row has no expectation yet.

    std::string purpose;  ///< The branch that discovery made it for.
    std::string note;     ///< The user's own.
    bool is_validated = false;
    std::uint32_t key = 0;  ///< Follows from the inputs, so it outlasts changes to other rows.
    std::size_t line = 0;
};

struct Table {
    fs::path path;
    std::string function;
    std::string signature;
    Strings parameters;
    Strings stubs;  ///< For the reader: what stands in for the functions that it calls.
    Recipe recipe;
    std::vector<Row> rows;
    std::string digest;  ///< Of the file as it was read; empty if there was none.
};

Result<Table> read_table(const fs::path& path);

std::string text_of(const Table& table);

/// Fails if someone else has changed the file since it was read.
Result<> check_unchanged(const Table& table);

/// Leaves the file alone if it already says the same.
Result<> save(Table& table);

}  // namespace assay
