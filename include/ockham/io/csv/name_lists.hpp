#pragma once

#include <ockham/io/column_names.hpp>
#include <ockham/io/csv/names.hpp>

namespace ockham {

OCKHAM_INLINE std::vector<std::string> list_items(const std::string& list) {
    return detail::split_list(list);
}

OCKHAM_INLINE std::vector<Index> columns_meant(const std::vector<std::string>& entries,
                                               const std::vector<std::string>& names,
                                               const std::string& table,
                                               const CsvOptions& options) {
    return detail::find_columns(names, entries, {table, options});
}

}  // namespace ockham
