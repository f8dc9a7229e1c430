#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/text.hpp>

namespace ockham {

/// A table that is ready for modelling, with a sentence on each thing that was done to it.
template <Real T>
struct Screened {
    Dataset<T> data;
    Index rows_without_target = 0;
    std::vector<std::string> columns_left_out = {};
    /// The rows that repeat an earlier one, and are grouped with it.
    Index duplicate_rows = 0;
    std::vector<std::string> notes = {};
};

namespace detail {

inline std::string dropped_rows_note(Index count, const std::string& target) {
    return "Dropped " + counted(count, "row") + " with no value for '" + target + "'.";
}

}  // namespace detail

}  // namespace ockham
