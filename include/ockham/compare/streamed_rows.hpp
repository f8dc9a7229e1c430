#pragma once

// What a streamed fit keeps of the rows that pass by: their folds, and a sample. They follow the
// rules by which `Screen` keeps the copies of a row together.

#include <ockham/compare/detail/copies.hpp>
#include <ockham/compare/grouping.hpp>
#include <ockham/core/detail/equal_rows.hpp>
#include <ockham/core/detail/inputs.hpp>
#include <ockham/stream/fold_factors.hpp>
#include <ockham/validate/resamplers.hpp>

#include <unordered_map>

namespace ockham {

/// `dropped_rows_note(count, target)` and `left_out_note(column, reason)` are the notes of
/// `Screen`.
using detail::dropped_rows_note, detail::left_out_note;

/// Rows of a chunk, with what decides their side of a split.
struct KeyedRows {
    /// The model's columns, with their missing cells.
    Dataset<> rows;
    /// Equal for the rows of a group or, without groups, for copies.
    detail::List<std::uint64_t> keys = {};
    /// Empty without a time order.
    detail::List<double> times = {};

    /// `group` and `time` name columns of the chunk, which need not be among `columns`.
    KeyedRows(const Dataset<>& chunk, const Schema& columns,
              const std::vector<std::string>& group = {}, const std::string& time = {})
        : rows(columns.size() < chunk.cols() ? chunk.select_columns(columns.names()) : chunk) {
        keys = HashedFolds{.group = group}.keys(group.empty() ? rows : chunk);
        if (!time.empty()) times = order_by(chunk, time).times();
    }

    /// Keeps each row with this chance.
    void thin(double chance, Random& generator) {
        detail::List<Index> kept;
        for (Index i = 0; i < rows.rows(); ++i) {
            if (!generator.chance(chance)) continue;
            keys[kept.size()] = keys[i];
            if (!times.empty()) times[kept.size()] = times[i];
            kept.push_back(i);
        }
        rows = rows.select_rows(kept);
        keys.resize(kept.size());
        times.resize(std::min(times.size(), kept.size()));
    }
};

/// Gives each row the fold that `DealtKFold` gives it when the table is in memory.
class FoldDealer {
public:
    FoldDealer(DealtKFold rule, bool grouped) : rule_(rule), grouped_(grouped) {}

    std::vector<Index> deal(const KeyedRows& chunk) {
        if (dealt_ == 0 && !grouped_)
            by_key_ =
                !detail::repeats_are_natural(chunk.rows, detail::equal_rows(chunk.rows, true));
        std::vector<Index> folds;
        folds.reserve(std::size_t(chunk.keys.size()));
        for (const std::uint64_t key : chunk.keys) folds.push_back(fold_of(key));
        return folds;
    }

private:
    /// Past so many groups, the luck of the folds no longer sways a choice, and nor do copies.
    static constexpr std::size_t most_remembered = 1 << 17;

    Index fold_of(std::uint64_t key) {
        if (const auto known = folds_.find(key); known != folds_.end()) return known->second;
        const bool full = folds_.size() == most_remembered;
        if (full && grouped_)
            return HashedFolds{.folds = rule_.folds, .seed = rule_.seed}.fold_of(key);
        const Index fold = rule_.fold_of(dealt_++);
        if (by_key_ && !full) folds_.emplace(key, fold);
        return fold;
    }

    DealtKFold rule_;
    bool grouped_;
    bool by_key_ = true;
    Index dealt_ = 0;
    std::unordered_map<std::uint64_t, Index> folds_;
};

/// From 4,000 to 8,000 random rows, however many pass by, or all of them if they are fewer.
class RowSample {
public:
    explicit RowSample(std::uint64_t seed) : generator_(seed) {}

    void add(KeyedRows part) {
        part.thin(chance_, generator_);
        if (part.rows.rows() > 0) parts_.push_back(std::move(part));
        for (; size() > 8000; chance_ /= 2) {
            for (KeyedRows& kept : parts_) kept.thin(0.5, generator_);
            std::erase_if(parts_, [](const KeyedRows& kept) { return kept.rows.rows() == 0; });
        }
    }

    /// The rows as one table of these columns, with their groups and times, and copies together.
    Dataset<> table(const Schema& columns, bool grouped) const {
        RowMatrix<double> features(size(), columns.size());
        Eigen::VectorXd target(size());
        detail::List<std::uint64_t> keys;
        detail::List<double> times;
        for (const KeyedRows& part : parts_) {
            features.middleRows(keys.size(), part.rows.rows()) =
                detail::align<double>(columns, part.rows, Missing::allow).view();
            target.segment(keys.size(), part.rows.rows()) = part.rows.target();
            keys.insert(keys.end(), part.keys.begin(), part.keys.end());
            times.insert(times.end(), part.times.begin(), part.times.end());
        }
        Screened<double> all{Dataset<>(std::move(features), target, columns.columns())};
        if (grouped) all.data = all.data.with_groups(keys);
        if (!times.empty()) all.data = all.data.with_times(times);
        detail::group_copies(all);
        return all.data;
    }

private:
    Index size() const {
        Index count = 0;
        for (const KeyedRows& part : parts_) count += part.rows.rows();
        return count;
    }

    Random generator_;
    double chance_ = 1;
    std::vector<KeyedRows> parts_;
};

}  // namespace ockham
