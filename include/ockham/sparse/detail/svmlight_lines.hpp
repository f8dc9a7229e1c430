#pragma once

#include <ockham/core/detail/text.hpp>
#include <ockham/sparse/svmlight.hpp>

#include <charconv>
#include <filesystem>
#include <fstream>

namespace ockham {

namespace detail {

/// Gathers the lines of an svmlight file as compressed rows.
template <Real T>
class SvmlightLines {
public:
    explicit SvmlightLines(const SvmlightOptions& options) : options_(options) {
        const Index columns = options.columns.value_or(0);
        require(columns >= 0 && columns <= INT32_MAX, "columns is ", columns,
                ", but must be from 0 to ", INT32_MAX);
        require(options.columns || !options.skip_extra, "skip_extra needs the option columns");
    }

    void add(std::string_view line) {
        if (++line_ == 1 && line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
        line = line.substr(0, line.find('#'));
        const std::string_view target = take_word(line);
        if (target.empty()) return;
        targets_.push_back(number(target, "the target"));

        std::string_view word = take_word(line);
        const bool has_query = word.starts_with("qid:");
        if (targets_.size() > 1 && has_query == queries_.empty())
            refuse(has_query ? "it has a qid, but the earlier rows have none"
                             : "it has no qid, but the earlier rows have one");
        if (has_query) {
            queries_.push_back(whole_number(word.substr(4), "the qid"));
            word = take_word(line);
        }
        for (; !word.empty(); word = take_word(line)) add_entry(word);
        finish_row();
    }

    SparseDataset<T> dataset() const {
        require(!targets_.empty(), "the svmlight text has no rows");
        const SparseDataset<T> data(
            typename SparseDataset<T>::Features(targets_.size(), options_.columns.value_or(width_),
                                                values_.size(), starts_.data(), columns_.data(),
                                                values_.data()),
            Eigen::Map<const Eigen::VectorX<T>>(targets_.data(), targets_.size()));
        return queries_.empty() ? data : data.with_groups(queries_);
    }

private:
    template <Printable... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail("line ", line_, ": ", parts...);
    }

    static std::string_view take_word(std::string_view& text) {
        const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
        const auto first = std::ranges::find_if_not(text, is_space);
        const auto last = std::find_if(first, text.end(), is_space);
        text = {last, text.end()};
        return {first, last};
    }

    /// Whether all of `text` is such a number, which may have a plus sign.
    template <class Number>
    static bool parse(std::string_view text, Number& value) {
        if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc() && end == text.data() + text.size();
    }

    /// Read as a double, so that one too small for a float becomes 0.
    T number(std::string_view text, const char* what) const {
        double value = 0;
        if (!parse(text, value) || !(std::abs(value) <= std::numeric_limits<T>::max())) {
            refuse(what, " is ", shown(text), ", but must be a number within the range of ",
                   std::same_as<T, float> ? "float" : "double");
        }
        return static_cast<T>(value);
    }

    std::int64_t whole_number(std::string_view text, const char* what) const {
        std::int64_t value = 0;
        if (!parse(text, value))
            refuse(what, " is ", shown(text), ", but must be a whole number of at most 18 digits");
        return value;
    }

    void add_entry(std::string_view word) {
        const auto colon = std::ranges::find(word, ':');
        if (colon == word.end()) refuse(shown(word), " is not of the form index:value");
        const std::int64_t index = whole_number({word.begin(), colon}, "an index");
        const T value = number({colon + 1, word.end()}, "a value");
        const std::int64_t first = options_.one_based ? 1 : 0,
                           width = options_.columns.value_or(INT32_MAX);
        if (index >= first + width && options_.skip_extra) return;
        if (index < first || index >= first + width)
            refuse("an index is ", index, ", but must be from ", first, " to ", first + width - 1);
        columns_.push_back(static_cast<int>(index - first));
        values_.push_back(value);
    }

    /// Puts the row's entries in order, checks that they differ, and drops its zeros.
    void finish_row() {
        const Index begin = starts_.back();
        if (!std::is_sorted(columns_.begin() + begin, columns_.end())) {
            List<std::pair<int, T>> entries;
            for (Index k = begin; k < values_.size(); ++k)
                entries.emplace_back(columns_[k], values_[k]);
            std::sort(entries.begin(), entries.end());
            for (Index k = begin; k < values_.size(); ++k)
                std::tie(columns_[k], values_[k]) = entries[k - begin];
        }
        const auto twice = std::adjacent_find(columns_.begin() + begin, columns_.end());
        if (twice != columns_.end())
            refuse("the index ", *twice + (options_.one_based ? 1 : 0), " occurs twice");
        if (begin < columns_.size()) width_ = std::max(width_, Index{columns_.back()} + 1);
        Index end = begin;
        for (Index k = begin; k < values_.size(); ++k) {
            columns_[end] = columns_[k];
            values_[end] = values_[k];
            end += values_[k] != 0 ? 1 : 0;
        }
        columns_.resize(end);
        values_.resize(end);
        if (end > INT32_MAX)
            refuse("a sparse matrix may have at most ", INT32_MAX, " stored values");
        starts_.push_back(static_cast<int>(end));
    }

    SvmlightOptions options_;
    Index line_ = 0;
    Index width_ = 0;
    List<int> starts_ = List<int>(1, 0);
    List<int> columns_;
    List<T> values_;
    List<T> targets_;
    List<std::int64_t> queries_;
};

}  // namespace detail

template <Real T>
SparseDataset<T> read_svmlight(std::istream& lines, const SvmlightOptions& options) {
    detail::SvmlightLines<T> rows(options);
    for (std::string line; std::getline(lines, line);) rows.add(line);
    detail::require(lines.eof() && !lines.bad(), "the svmlight text cannot be read");
    return rows.dataset();
}

template <Real T>
SparseDataset<T> read_svmlight(const FilePath& path, const SvmlightOptions& options) {
    const std::string& name = path.text();
    std::ifstream file(std::filesystem::path(std::u8string(name.begin(), name.end())),
                       std::ios::binary);
    detail::require(file.is_open(), "cannot open '", detail::printable(name), "'");
    try {
        return read_svmlight<T>(file, options);
    } catch (const Error& error) {
        detail::fail(detail::printable(name), ": ", error.what());
    }
}

}  // namespace ockham
