#include <ockham/core/detail/dataset_storage.hpp>
#include <ockham/core/detail/fold_rows.hpp>
#include <ockham/core/detail/input_checks.hpp>
#include <ockham/core/detail/schema_checks.hpp>
#include <ockham/core/detail/tasks.hpp>
#include <ockham/core/detail/transpose.hpp>
#include <ockham/detail/simd/processor.hpp>

namespace ockham {

template class Dataset<float>;
template class Dataset<double>;

namespace detail {

template <int, int, int, int>
bool compiled_with_the_same_march_and_eigen() {
    return true;
}
template bool compiled_with_the_same_march_and_eigen<OCKHAM_EIGEN_SETTINGS>();

#define INSTANTIATE(T)                                                                   \
    template struct RowFacts<T>;                                                         \
    template void transpose_tiles(const T*, Index, Index, Index, float*);                \
    template void transpose_tiles(const T*, Index, Index, Index, double*);               \
    template bool all_finite(const T*, Index, Missing);                                  \
    template bool all_finite(const ColumnsView<T>&, Missing);                            \
    template void require_valid_rows(const Schema&, const RowsView<T>&, Missing, Index); \
    template Dataset<T> training_rows(const Dataset<T>&, Missing);                       \
    template AsRows<T> align(const Schema&, const Dataset<float>&, Missing);             \
    template AsRows<T> align(const Schema&, const Dataset<double>&, Missing);            \
    template Schema admit_unseen(const Schema&, const RowsView<T>&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace detail
}  // namespace ockham
