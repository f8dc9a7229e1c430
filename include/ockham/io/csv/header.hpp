#pragma once

// Finds the record that names the columns, among titles, export details and comments.

#include <ockham/io/csv/records.hpp>
#include <ockham/io/csv/source.hpp>

#include <tuple>

namespace ockham::detail {

/// The names that a comment would give, as in NumPy's "# t v w". Whoever writes those often puts
/// commas between the names and spaces between the numbers, or the reverse.
inline CsvRecord names_in_comment(CsvRecord comment, char delimiter, const RowPattern& pattern) {
    std::string_view& first = comment.cells[0];
    const bool blanks = delimiter == ' ' || delimiter == '\t';
    // "#" and "# of rooms" may be names themselves.
    if (first == "#" && blanks &&
        !(delimiter == '\t' && pattern.takes_names(filled_width(comment)))) {
        comment.cells.erase(comment.cells.begin());
    } else if (first != "#" && !first.starts_with("# of ")) {
        first = trimmed(first.substr(std::min(first.find_first_not_of('#'), first.size())));
    }
    if (filled_width(comment) != 1 && delimiter != ' ') return comment;
    if (delimiter != ' ' && pattern.width() == 1) return comment;

    CsvRecord names{.line = comment.line};
    for (std::string_view rest : comment.cells) {
        while (!rest.empty()) {
            const std::string_view name =
                rest.substr(0, rest.find_first_of(delimiter == ' ' ? ",;\t" : ",;\t "));
            if (!names.cells.empty() && (name.starts_with('(') || name.starts_with('['))) {
                // The unit of "t (s)" belongs to its name.
                names.cells.back() = {&names.cells.back().front(), &name.back() + 1};
            } else if (!name.empty()) {
                names.cells.push_back(name);
            }
            rest.remove_prefix(std::min(name.size() + 1, rest.size()));
        }
    }
    return names;
}

/// Ranks the records that could be the header.
class HeaderChoice {
public:
    HeaderChoice(const RowPattern& pattern, const CsvOptions& options) : pattern_(pattern) {
        if (!options.target.empty()) expected_[options.target] = 1;
        if (options.columns) {
            for (const Column& column : *options.columns) expected_[column.name] = 1;
        }
        std::string_view name = options.target;
        if (name.empty() && options.columns && !options.columns->empty())
            name = options.columns->front().name;
        expects_invented_ = take_prefix(name, {"x"}) && !take_digits(name).empty() && name.empty();
        expects_none_ =
            !options.header && (!options.names.empty() || (options.trained_on.header.empty() &&
                                                           !options.trained_on.columns.empty()));
    }

    const std::optional<CsvRecord>& best() const { return best_; }

    /// Offers the records down to the first row of numbers, which is `first_data`. The header has
    /// most of the expected names, or else fills the columns and holds no number. Among equals it
    /// is the first of the last block: export details stand apart, above it.
    void offer_records(const List<CsvRecord>& records, Index first_data) {
        for (Index r = 0, block = 0; r <= first_data && r < records.size(); ++r) {
            const CsvRecord& record = records[r];
            const bool gap = r > 0 && record.line > records[r - 1].line + 1;
            if (gap && first_data < records.size() && pattern_.is_words(record)) ++block;
            const bool like_a_row =
                r == first_data || (expects_none_ && !pattern_.has_words(record));
            if (pattern_.spans(record) && (!like_a_row || expected_names(record) > 0))
                offer(record, true, block);
        }
    }

    /// Offers the names in a comment above the rows. Among equals, the last is the header.
    void offer_comment(const CsvRecord& names) {
        const bool plausible = expected_names(names) > 0 ||
                               (!expects_invented_ && std::ranges::none_of(names.cells, is_value));
        if (plausible && pattern_.takes_names(filled_width(names))) offer(names, false, names.line);
    }

private:
    Index expected_names(const CsvRecord& record) const {
        return std::ranges::count_if(
            record.cells, [&](std::string_view cell) { return expected_.contains(trimmed(cell)); });
    }

    void offer(const CsvRecord& record, bool uncommented, Index block) {
        const Index filled = filled_cells(record);
        const Rank rank(expected_names(record), std::min(filled, pattern_.used()), uncommented,
                        std::ranges::none_of(record.cells, is_value), filled, block);
        if (best_ && rank <= best_rank_) return;
        best_ = record;
        best_rank_ = rank;
    }

    using Rank = std::tuple<Index, Index, bool, bool, Index, Index>;

    const RowPattern& pattern_;
    TextNumbers expected_;
    bool expects_none_ = false;
    bool expects_invented_ = false;  // a name such as x2, so that a comment without it is prose
    std::optional<CsvRecord> best_;
    Rank best_rank_;
};

}  // namespace ockham::detail
