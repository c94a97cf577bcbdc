#include "target/row_server.h"

#include <fmt/core.h>
#include <target.h>

#include <cstring>
#include <iostream>
#include <spanstream>

#include "model/json.h"
#include "target/row_image.h"
#include "target/target.h"
#include "target/target_group.h"
#include "worker/hand_written.h"

namespace assay {
namespace {

/// Empty at the end of the stream.
std::string take_field(std::istream& stream) {
    constexpr std::size_t longest_field = std::size_t{1} << 30;
    std::size_t size = 0;
    stream.read(reinterpret_cast<char*>(&size), sizeof size);
    std::string bytes(stream && size <= longest_field ? size : 0, '\0');
    stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

template <class Number>
Number number_in(std::string_view bytes) {
    Number number{};
    std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
    return number;
}

void send_field(std::string_view bytes) {
    const std::size_t size = bytes.size();
    std::cout << std::string_view(reinterpret_cast<const char*>(&size), sizeof size) << bytes;
}

void send_number(std::size_t number) {
    send_field({reinterpret_cast<const char*>(&number), sizeof number});
}

/// They go through the worker's own recording, so that they get the same names and forms.
Observation observation_of(const Function& test, const std::string& ending, std::string_view recorded) {
    if (!ending.empty()) return {.ending = Ending::Crashed, .detail = ending};
    begin_hand_written(test, nullptr, true);
    std::ispanstream stream(recorded);
    while (stream.peek() != EOF) {
        if (hand_written_outputs().items.size() == most_recorded_outputs)
            return {.ending = Ending::TooLarge, .detail = "records too many outputs"};
        const auto kind = number_in<std::size_t>(take_field(stream));
        const std::string name = take_field(stream);
        const std::string bytes = take_field(stream);
        switch (kind) {
        case assay_bool_kind: assay_output_bool(name.c_str(), number_in<int>(bytes)); break;
        case assay_signed_kind: assay_output_signed(name.c_str(), number_in<long>(bytes)); break;
        case assay_unsigned_kind: assay_output_unsigned(name.c_str(), number_in<unsigned long>(bytes)); break;
        case assay_real_kind: assay_output_real(name.c_str(), number_in<double>(bytes)); break;
        default:
            assay_output_text(name.c_str(), kind == assay_text_kind ? bytes.data() : nullptr, bytes.size());
        }
    }
    const Value& outputs = hand_written_outputs();
    return {.values = to_json(outputs.items.empty() ? Value::marked(mark::any) : outputs)};
}

class RowServer {
public:
    explicit RowServer(const fs::path& program) : program_(program), target_(Target::open(program)) {}

    void serve() {
        for (std::string request = take_field(std::cin); !request.empty(); request = take_field(std::cin)) {
            if (request == "list") list(take_field(std::cin));
            if (request == "row") start_row();
            if (request == "judge") judge();
            std::cout.flush();
        }
    }

private:
    void list(const fs::path& folder) const {
        std::vector<std::tuple<std::string, std::size_t, Place>> rows;
        for (const std::string& test : target_ ? target_->tests() : Strings{"target"}) {
            const Result<Table> table = target_ ? target_->rows_of(test, folder) : fail("", {program_});
            if (!table) rows.emplace_back(test, 0, table.error().place);
            for (std::size_t index = 0; table && index < table->rows.size(); ++index)
                rows.emplace_back(test, index + 1, Place{table->path, table->rows[index].line});
        }
        send_number(rows.size());
        for (const auto& [test, row, place] : rows) {
            send_field(test);
            send_number(row);
            send_field(place.file);
            send_number(std::max<std::size_t>(place.line, 1));
        }
    }

    void start_row() {
        const std::string folder = take_field(std::cin);
        const std::string test = take_field(std::cin);
        const Result<RowImage> image = prepare(folder, test, number_in<std::size_t>(take_field(std::cin)));
        send_number(image ? 0 : status_of_error_);
        send_field(image ? "" : to_text(image.error()));
        if (!image) return;
        send_number(image->blocks.size());
        for (const auto& [name, bytes] : image->blocks) {
            send_field(name);
            send_field(bytes);
        }
        send_number(image->pointers.size());
        for (const auto& [place, target] : image->pointers) {
            for (const std::size_t number : {place.block, place.offset, target.block, target.offset})
                send_number(number);
        }
    }

    Result<> open_table(const std::string& folder, const std::string& test) {
        if (group_ && opened_ == std::pair(folder, test)) return {};
        status_of_error_ = assay_target_error;
        if (!target_) return std::unexpected(target_.error());
        status_of_error_ = assay_bad_command_line;
        TRY(target_->check_name(test));
        status_of_error_ = assay_bad_data_file;
        Table table = TRY(target_->rows_of(test, folder));
        status_of_error_ = assay_target_error;
        auto group = std::make_unique<TargetGroup>(std::move(table),
                                                   *TRY(Workshop::of(TRY(target_->source_alone(test)))));
        status_of_error_ = assay_bad_data_file;
        TRY(group->resolve());
        if (const auto unfit = group->judge_unrunnable(0))
            return fail(unfit->reasons.front(), {group->table().path});
        group_ = std::move(group);
        opened_ = {folder, test};
        return {};
    }

    Result<RowImage> prepare(const std::string& folder, const std::string& test, std::size_t row) {
        TRY(open_table(folder, test));
        const Table& table = group_->table();
        status_of_error_ = assay_bad_command_line;
        if (row == 0 || row > table.rows.size())
            return fail(fmt::format("there is no row {}; the rows are 1 to {}", row, table.rows.size()),
                        {table.path});
        row_ = row - 1;
        const Unit& unit = group_->workshop().program().unit();
        status_of_error_ = assay_bad_data_file;
        const Result<Call> call = typed_call(unit, function(), table.parameters, group_->row(row_).inputs);
        if (!call) return fail(call.error().message, {table.path, group_->row(row_).line});
        status_of_error_ = assay_not_implemented;
        return image_of(unit, function(), *call);
    }

    void judge() const {
        const std::string ending = take_field(std::cin);
        const Judgement judgement =
            group_->judge(row_, observation_of(function(), ending, take_field(std::cin)));
        send_number(static_cast<std::size_t>(coco_status_of(judgement.verdict)));
        send_field(join(group_->report(row_, judgement), "\n") + "\n");
    }

    const Function& function() const {
        return group_->workshop().program().unit().functions[group_->function()];
    }

    fs::path program_;
    Result<Target> target_;
    std::pair<std::string, std::string> opened_;  ///< The folder and the test of `group_`.
    std::unique_ptr<TargetGroup> group_;
    std::size_t row_ = 0;
    std::size_t status_of_error_ = 0;  ///< What it would mean if the step at hand failed.
};

}  // namespace

void serve_rows(const fs::path& program) {
    RowServer(program).serve();
}

}  // namespace assay
