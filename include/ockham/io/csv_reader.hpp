#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/io/csv_bytes.hpp>
#include <ockham/io/csv_options.hpp>
#include <ockham/io/csv_parser.hpp>

namespace ockham {

/// Reads a table a chunk at a time, in memory that does not grow with the file.
///
/// All chunks have the same columns, but each has its own list of labels: match levels by label, as
/// models and `LinearFactor` do. The constructor reads the start of the file, to judge its layout.
template <Real T = double>
class CsvReader {
public:
    /// Reads any source of bytes.
    explicit CsvReader(ByteSource input, const CsvOptions& options = {});

    /// Reads a file, or standard input if `path` is "-".
    explicit CsvReader(const FilePath& path, const CsvOptions& options = {})
        : CsvReader(ByteSource::file(path), options) {}

    CsvReader(CsvReader&&) noexcept;
    CsvReader& operator=(CsvReader&&) noexcept;
    ~CsvReader();

    /// The rows in about the next `chunk_bytes` of text, at least one; nothing after the last.
    std::optional<Dataset<T>> next();

    /// All the rows that are left.
    Dataset<T> read_all();

    /// The names of all of the file's columns, also those left out; empty without a header.
    const std::vector<std::string>& header() const;
    /// What separates the cells, whether given or detected.
    char delimiter() const;
    /// The decimal mark that most numbers at the start of the file have.
    char decimal() const;
    /// Whether the file starts with a byte order mark, by which Excel knows UTF-8.
    bool has_bom() const;
    /// How the file is written, as far as it has been read. Save it with a model.
    CsvFormat format() const;

    /// With `keep_text`, a row of the latest chunk as it was written, with one cell for each of the
    /// file's columns. It lasts until the next chunk is read.
    CsvRecord record(Index row) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/csv/datasets.hpp>
#endif
