#pragma once

// The members of `CsvReader`, which turn what is read into datasets of its scalar type.

#include <ockham/io/csv/reading.hpp>
#include <ockham/io/csv_reader.hpp>

namespace ockham {

template <Real T>
struct CsvReader<T>::State {
    State(ByteSource input, const CsvOptions& options)
        : reading(
              std::move(input), options,
              std::same_as<T, float> ? detail::Precision::of_float : detail::Precision::of_double,
              store) {}

    detail::MatrixStore<T> store;
    detail::CsvReading reading;
};

template <Real T>
CsvReader<T>::CsvReader(ByteSource input, const CsvOptions& options)
    : state_(std::make_unique<State>(std::move(input), options)) {}

template <Real T>
CsvReader<T>::CsvReader(CsvReader&&) noexcept = default;

template <Real T>
CsvReader<T>& CsvReader<T>::operator=(CsvReader&&) noexcept = default;

template <Real T>
CsvReader<T>::~CsvReader() = default;

template <Real T>
std::optional<Dataset<T>> CsvReader<T>::next() {
    std::optional<detail::StoredRows> rows = state_->reading.read_chunk();
    if (!rows) return std::nullopt;
    return state_->store.take(*std::move(rows));
}

template <Real T>
Dataset<T> CsvReader<T>::read_all() {
    return state_->store.take(state_->reading.read_rest());
}

template <Real T>
const std::vector<std::string>& CsvReader<T>::header() const {
    return state_->reading.plan().layout.header;
}

template <Real T>
char CsvReader<T>::delimiter() const {
    return state_->reading.plan().delimiter;
}

template <Real T>
char CsvReader<T>::decimal() const {
    return state_->reading.plan().decimal;
}

template <Real T>
bool CsvReader<T>::has_bom() const {
    return state_->reading.had_bom();
}

template <Real T>
CsvFormat CsvReader<T>::format() const {
    return state_->reading.plan().format();
}

template <Real T>
CsvRecord CsvReader<T>::record(Index row) const {
    const detail::RowTexts& texts = state_->reading.texts();
    detail::require(row >= 0 && row < texts.lines.size(), "there is no text of row ", row,
                    ": set keep_text, and ask for a row of the latest chunk");
    return texts.record(row);
}

}  // namespace ockham
