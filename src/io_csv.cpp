#include <ockham/io/csv/datasets.hpp>
#include <ockham/io/csv/name_lists.hpp>
#include <ockham/io/csv/quoting.hpp>

namespace ockham {

template class CsvReader<float>;
template class CsvReader<double>;

}  // namespace ockham
