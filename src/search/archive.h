#pragma once

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/value.h"
#include "worker/containment.h"
#include "worker/trace.h"

namespace assay {

/// An input that did something new.
struct Entry {
    Value point;
    std::vector<Goal> goals;
    std::size_t complexity = 0;
    bool is_sound = false;  ///< The call completed, and can become a row.
    bool is_fair = false;
    bool is_invented = false;  ///< It has an object that no calls have made.
    bool is_lively = false;    ///< It is sound, and its result is not dull.
};

/// The simplest input so far that ends badly at one place.
struct Mishap {
    Value point;
    std::size_t complexity = 0;
    Stop stop;
    Goal hottest = 0;          ///< The loop of a call that does not end.
    bool is_doubtful = false;  ///< The input may be one that no caller gives.
    std::size_t repeats = 0;
};

/// What the code compares its inputs with.
struct Dictionary {
    std::vector<long double> numbers;
    Strings words;
};

/// All that a search has learned.
class Archive {
public:
    /// The closest that any input has come to a goal that is still open.
    struct Approach {
        long double gap = std::numeric_limits<long double>::infinity();
        Value point;
        std::uint32_t visit = 0;
        unsigned attempts = 0;
    };

    Archive(const Trace& trace, const std::vector<Goal>& wanted, const Strings& words);

    /// Whether the trace hits a goal, or hits it about as often, as no earlier one did.
    bool is_novel(bool is_sound, bool is_lively, bool is_invented) const;
    void add(Entry entry);
    /// Notes how close the trace came to open goals.
    void measure(const Value& point);

    bool is_covered(Goal goal) const { return sound_counts_[goal] != 0; }
    /// Whether any call came there, even one that did not complete.
    bool was_reached(Goal goal) const { return is_covered(goal) || other_counts_[goal] != 0; }
    bool is_covered_lively(Goal goal) const { return (sound_counts_[goal] & lively_bit) != 0; }
    bool is_wanted(Goal goal) const { return is_wanted_[goal]; }
    /// Among the wanted goals.
    std::size_t taken_branches() const { return taken_branches_; }
    std::size_t gainful_entries() const { return gainful_entries_; }
    std::size_t open_wanted() const { return open_wanted_; }
    std::size_t open_wanted_branches() const { return open_wanted_branches_; }
    std::size_t unreached_wanted_branches() const { return unreached_wanted_branches_; }

    const std::vector<Entry>& entries() const { return entries_; }
    const Dictionary& dictionary() const { return dictionary_; }
    std::map<Goal, Approach>& approaches() { return approaches_; }

private:
    static constexpr std::uint16_t lively_bit = 0x80;
    static constexpr std::uint16_t genuine_bit = 0x100;

    std::uint8_t count_class(Goal goal) const;
    void cover(Goal goal);
    void collect_words();

    const Trace& trace_;
    std::vector<bool> is_wanted_;
    std::size_t taken_branches_ = 0;
    std::size_t gainful_entries_ = 0;
    std::size_t open_wanted_ = 0;
    std::size_t open_wanted_branches_ = 0;
    std::size_t unreached_wanted_branches_ = 0;
    std::vector<std::uint16_t>
        sound_counts_;  ///< By goal: a bit for each class of hit count seen, and the two above.
    std::vector<std::uint8_t> other_counts_;
    std::vector<Goal> open_outcomes_;  ///< By a site's first goal.
    std::vector<Entry> entries_;
    std::map<Goal, Approach> approaches_;
    Dictionary dictionary_;
    std::set<std::string> known_words_;
};

}  // namespace assay
