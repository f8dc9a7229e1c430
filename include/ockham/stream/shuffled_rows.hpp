#pragma once

#include <ockham/core/random.hpp>
#include <ockham/detail/platform/temporary_file.hpp>
#include <ockham/prepare/one_hot.hpp>
#include <ockham/stream/table_summary.hpp>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace ockham {

struct ShuffleOptions {
    /// Where the temporary file goes. It takes as many bytes as the table would in memory.
    std::string directory = detail::folder_for_large_files();
    std::uint64_t seed = 0;
    /// The size of the chunks that come back, once one-hot encoded.
    Index chunk_bytes = 1 << 23;
};

/// Keeps rows in a temporary file, and gives them back in chunks that are each a random sample of
/// the whole, even if they came sorted. Each part is shuffled as it is added, and chunk k is the
/// k-th slice of every part. Use it from one thread at a time.
template <Real T = double>
class ShuffledRows {
public:
    using Scalar = T;

    /// Starts with no rows.
    explicit ShuffledRows(ShuffleOptions options = {}) : options_(std::move(options)) {
        detail::require(options_.chunk_bytes >= 1, "ShuffleOptions.chunk_bytes is ",
                        options_.chunk_bytes, ", but must be at least 1");
        file_.reset(detail::open_temporary(options_.directory));
        check(file_ != nullptr && std::setvbuf(file_.get(), nullptr, _IONBF, 0) == 0);
    }

    /// The columns and the target of all rows so far.
    const TableSummary& summary() const { return summary_; }

    /// Adds rows, which may be weighted. A missing value is refused.
    void add(const Dataset<T>& rows) {
        if (rows.drop_absent().rows() == 0) return;
        const Dataset<T> data = detail::training_rows(rows);
        TableSummary grown = summary_;
        grown.merge(TableSummary::of(data));
        OneHot::require_few_levels(grown.schema);

        detail::List<Index> order = detail::first_indices(data.rows());
        Random(options_.seed, static_cast<std::uint64_t>(parts_.size())).shuffle(order);
        RowMatrix<T> cells(data.rows(), data.cols() + 2);
        for (Index i = 0; const Index row : order) {
            cells.row(i++) << data.features().row(row), data.target()[row], data.weight(row);
        }
        const auto count = static_cast<std::size_t>(cells.size());
        seek(summary_.rows);
        check(std::fwrite(cells.data(), sizeof(T), count, file_.get()) == count);

        const bool same = !parts_.empty() && parts_.back().schema.same_columns(data.schema());
        parts_.push_back({summary_.rows, data.rows(), same ? parts_.back().schema : data.schema()});
        summary_ = std::move(grown);
        weighted_ = weighted_ || data.has_weights();
    }

    /// The number of chunks, none of which is empty.
    Index chunks() const {
        Index terms = 2;
        for (const Column& column : summary_.schema.columns())
            terms += std::max<Index>(column.level_count(), 1);
        const std::int64_t bytes = std::int64_t{summary_.rows} * terms * Index{sizeof(T)};
        return static_cast<Index>(std::min<std::int64_t>(
            (bytes + options_.chunk_bytes - 1) / options_.chunk_bytes, summary_.rows));
    }

    /// The rows of one of the `chunks()`.
    Dataset<T> chunk(Index which) const {
        const Index count = chunks(), cols = summary_.schema.size();
        detail::require(which >= 0 && which < count, "chunk ", which,
                        " is out of range: there are ", count);
        // As if rows were dealt to the chunks in turn, so that these differ by at most one row.
        const auto dealt = [&](Index rows, Index before) {
            return rows / count * before + std::min(rows % count, before);
        };
        const auto bound = [&](const Part& part, Index before) {
            return dealt(part.first + part.rows, before) - dealt(part.first, before);
        };
        RowMatrix<T> cells(dealt(summary_.rows, which + 1) - dealt(summary_.rows, which), cols + 2);
        for (Index row = 0; const Part& part : parts_) {
            const Index begin = bound(part, which), rows = bound(part, which + 1) - begin;
            if (rows == 0) continue;
            const auto size = static_cast<std::size_t>(rows * cells.cols());
            seek(part.first + begin);
            check(std::fread(&cells(row, 0), sizeof(T), size, file_.get()) == size);
            recode(part.schema, cells, row, rows);
            row += rows;
        }
        const Dataset<T> data(detail::to_rows<T>(cells.leftCols(cols)), cells.col(cols),
                              summary_.schema.columns(), summary_.target_name);
        return weighted_ ? data.with_weights(cells.col(cols + 1)) : data;
    }

private:
    struct Part {
        Index first;
        Index rows;
        Schema schema;
    };

    void check(bool fine) const {
        if (fine) return;
        detail::fail("cannot keep rows in a temporary file in ", options_.directory, ": ",
                     std::generic_category().message(errno));
    }

    void seek(Index row) const {
        check(detail::seek_to(file_.get(),
                              std::int64_t{row} * (summary_.schema.size() + 2) * Index{sizeof(T)}));
    }

    void recode(const Schema& own, RowMatrix<T>& cells, Index first, Index rows) const {
        for (Index j = 0; j < own.size() && own.has_categories(); ++j) {
            if (own.column(j) == summary_.schema.column(j)) continue;
            const auto codes = detail::match_levels(summary_.schema.column(j), own.column(j));
            for (Index i = first; i < first + rows; ++i) {
                cells(i, j) = static_cast<T>(codes[static_cast<Index>(cells(i, j))]);
            }
        }
    }

    ShuffleOptions options_;
    detail::OpenFile file_;
    TableSummary summary_;
    detail::List<Part> parts_;
    bool weighted_ = false;
};

}  // namespace ockham
