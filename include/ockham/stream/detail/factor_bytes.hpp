#pragma once

// Serialises factors for other processes, in the machine's own byte order.

#include <ockham/stream/table_summary.hpp>

namespace ockham::detail {

class ByteWriter {
public:
    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    void put(const Plain* values, Index count) {
        if (count == 0) return;
        bytes_.append(reinterpret_cast<const char*>(values),
                      static_cast<std::size_t>(count) * sizeof(Plain));
    }
    void put(Index value) { put(&value, 1); }
    void put(double value) { put(&value, 1); }
    void put(std::string_view text) {
        put(Index{std::ssize(text)});
        bytes_ += text;
    }

    void put(const TableSummary& table) {
        put(table.schema.size());
        for (Index j = 0; j <= table.schema.size(); ++j) {
            const Column& column =
                j < table.schema.size() ? table.schema.column(j) : Column{table.target_name};
            const ColumnSummary& seen = table.summary(j);
            put(column.name);
            put(column.level_count());
            for (const std::string& label : column.levels) put(label);
            put(seen.shares.data(), seen.shares.size());
            for (const double value : {seen.low, seen.high, seen.mean, seen.deviation}) put(value);
            put(seen.missing);
            put(table.rows > 0 ? table.present[j] : 0);
        }
        put(table.rows);
        put(table.weight);
        put(table.log_weights);
    }

    std::string finish() && { return std::move(bytes_); }

private:
    std::string bytes_;
};

class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    static void require_sound(bool sound) { require(sound, "the bytes of a factor are damaged"); }
    void finish() const { require_sound(rest_.empty()); }

    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    void take(Plain* values, Index count) {
        const std::size_t size = static_cast<std::size_t>(count) * sizeof(Plain);
        require_sound(size <= rest_.size());
        rest_.copy(reinterpret_cast<char*>(values), size);
        rest_.remove_prefix(size);
    }

    template <class Plain>
    Plain take() {
        Plain value = {};
        take(&value, 1);
        return value;
    }

    /// The number of things that follow, each of at least one byte.
    Index count() {
        const auto size = take<Index>();
        require_sound(size >= 0 && size <= std::ssize(rest_));
        return size;
    }

    std::string text() {
        std::string result(static_cast<std::size_t>(count()), '\0');
        take(result.data(), std::ssize(result));
        return result;
    }

    TableSummary summary() {
        TableSummary table;
        std::vector<Column> columns;
        std::vector<ColumnSummary> summaries;
        for (Index left = count(); left >= 0; --left) {
            Column& column = columns.emplace_back(Column{text()});
            ColumnSummary& seen = summaries.emplace_back();
            for (Index labels = count(); labels > 0; --labels) column.levels.push_back(text());
            seen.shares.resize(column.level_count());
            take(seen.shares.data(), seen.shares.size());
            for (double* value : {&seen.low, &seen.high, &seen.mean, &seen.deviation})
                take(value, 1);
            seen.missing = take<Index>();
            table.present.push_back(take<double>());
        }
        table.target_name = columns.back().name;
        table.target = summaries.back();
        columns.pop_back();
        summaries.pop_back();
        table.schema = Schema(std::move(columns), std::move(summaries));
        table.rows = take<Index>();
        table.weight = take<double>();
        table.log_weights = take<double>();
        return table;
    }

private:
    std::string_view rest_;
};

}  // namespace ockham::detail
