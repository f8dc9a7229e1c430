#pragma once

#include <ockham/io/csv_options.hpp>

namespace ockham {

/// The items of a typed list such as `a,"b,c"`, which is one record of CSV.
std::vector<std::string> list_items(const std::string& list);

/// The positions among `names` of the columns that `entries` mean, matched as `read_csv` matches
/// its option `drop` under these `options`. An error calls them the columns of `table`.
std::vector<Index> columns_meant(const std::vector<std::string>& entries,
                                 const std::vector<std::string>& names, const std::string& table,
                                 const CsvOptions& options = {});

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/csv/name_lists.hpp>
#endif
