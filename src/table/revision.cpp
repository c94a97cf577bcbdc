#include "table/revision.h"

namespace assay {

Row& Revision::touch(const Standing& standing) {
    Table& table = standing.group->table();
    tables_[table.path] = &table;
    return table.rows[standing.group->index_of(standing.test)];
}

void Revision::accept(const Standing& standing) {
    Row& row = touch(standing);
    row.outputs = standing.outputs;
    row.is_validated = false;
    standing.group->table().recipe = standing.group->recipe();  // The outputs are those of these flags.
}

void Revision::validate(const Standing& standing) {
    touch(standing).is_validated = true;
}

void Revision::prune(const Standing& standing) {
    pruned_.insert(&touch(standing));
}

Result<std::map<fs::path, std::string>> Revision::changed_files() const {
    std::map<fs::path, std::string> files;
    for (const auto& [path, table] : tables_) {
        TRY(check_unchanged(*table));
        Table kept = *table;
        kept.rows.clear();
        std::ranges::copy_if(table->rows, std::back_inserter(kept.rows),
                             [&](const Row& row) { return !pruned_.contains(&row); });
        files[path] = kept.rows.empty() ? "" : text_of(kept);
    }
    return files;
}

}  // namespace assay
