#pragma once

#include <span>
#include <unordered_map>
#include <utility>

#include "scheme/datum.h"

namespace assay::scheme {

/// Owns every object, and keeps count of the memory and the steps that an oracle may use.
class Heap {
public:
    explicit Heap(std::uint64_t steps) : steps_left_(steps) {}
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;
    Heap(Heap&&) = delete;
    Heap& operator=(Heap&&) = delete;
    ~Heap();

    template <class Type>
    Type* make() {
        reserve(bytes_per_object);
        auto* object = new Type;  // The list of all objects owns it.
        object->older_ = std::exchange(newest_, object);
        return object;
    }

    Symbol* symbol(std::string_view name);
    const std::unordered_map<std::string_view, Symbol*>& symbols() const { return symbols_; }
    Datum string(std::string text);
    Datum vector(std::vector<Datum> items);
    Datum pair(Datum car, Datum cdr, Span span = {});
    Datum list(std::span<const Datum> items, Datum tail = {});

    /// To be called before that much is allocated.
    void reserve(std::size_t bytes) {
        bytes_ += std::min(bytes, most_bytes);
        if (bytes_ > most_bytes + (most_bytes / 2) || bytes >= most_bytes) run_out_of_memory();
        spend(bytes / bytes_per_step);
    }

    void spend(std::uint64_t steps) {
        if (steps > steps_left_) run_out_of_steps();
        steps_left_ -= steps;
    }

    /// Only the machine knows the roots, so nothing is collected while a primitive runs.
    bool is_due() const { return bytes_ > threshold_; }
    void collect(Objects roots);

    static constexpr std::size_t bytes_per_step = 128;

private:
    static constexpr std::size_t bytes_per_object = 96;
    static constexpr std::size_t most_bytes = std::size_t{256} << 20;
    static constexpr std::size_t least_threshold = std::size_t{1} << 20;

    [[noreturn]] static void run_out_of_memory();
    [[noreturn]] static void run_out_of_steps();

    Object* newest_ = nullptr;
    std::unordered_map<std::string_view, Symbol*> symbols_;
    std::size_t bytes_ = 0;
    std::size_t threshold_ = least_threshold;
    std::uint64_t steps_left_;
};

}  // namespace assay::scheme
