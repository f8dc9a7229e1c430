#pragma once

#include <ockham/io/csv_reader.hpp>

namespace ockham {

/// Reads a table of UTF-8 text from a file, or from standard input if `path` is "-". Text columns
/// become categories with sorted labels, dates become days since 1970, and missing cells become
/// NaN, in the target too.
template <Real T = double>
Dataset<T> read_csv(const FilePath& path, const CsvOptions& options = {}) {
    return CsvReader<T>(path, options).read_all();
}

/// The same from a stream, which errors call `name`.
template <Real T = double>
Dataset<T> read_csv(std::istream& in, const CsvOptions& options = {},
                    const std::string& name = "the input") {
    return CsvReader<T>(ByteSource::stream(in, name), options).read_all();
}

}  // namespace ockham
