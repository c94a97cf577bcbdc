#pragma once

#include <map>
#include <mutex>
#include <optional>

namespace assay {

/// Computes each value once, however many threads ask for it. The others wait.
template <class Key, class Item>
class Memo {
public:
    const Item& get(const Key& key, const auto& compute) {
        std::unique_lock lock(guard_);
        Cell& cell = cells_[key];
        lock.unlock();
        std::call_once(cell.once, [&] { cell.item.emplace(compute()); });
        return cell.item.value();
    }

private:
    struct Cell {
        std::once_flag once;
        std::optional<Item> item;
    };

    std::mutex guard_;
    std::map<Key, Cell> cells_;
};

}  // namespace assay
