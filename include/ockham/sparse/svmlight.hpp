#pragma once

#include <ockham/io/file_path.hpp>
#include <ockham/sparse/dataset.hpp>

#include <iosfwd>
#include <optional>

namespace ockham {

struct SvmlightOptions {
    /// Whether index 1 is column 0. By default index j is column j, so a file that counts from 1
    /// gets an empty first column. Guessing could shift a test file against its training file.
    bool one_based = false;
    /// The number of columns, such as that of the training file. If empty, as many as the file
    /// needs.
    std::optional<Index> columns = {};
    /// Whether to skip values beyond `columns`, which are otherwise an error.
    bool skip_extra = false;
};

/// Reads lines of `target [qid:number] index:value ... [# comment]`, as SVMlight, LIBSVM and
/// scikit-learn write them. Query numbers become groups. A bad line is an `Error` that names it.
template <Real T = double>
SparseDataset<T> read_svmlight(std::istream& lines, const SvmlightOptions& options = {});

/// The same from a file.
template <Real T = double>
SparseDataset<T> read_svmlight(const FilePath& path, const SvmlightOptions& options = {});

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/sparse/detail/svmlight_lines.hpp>
#endif
