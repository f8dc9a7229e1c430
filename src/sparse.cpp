#include <ockham/sparse/detail/fit.hpp>
#include <ockham/sparse/detail/storage.hpp>
#include <ockham/sparse/detail/svmlight_lines.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                        \
    template class SparseDataset<T>;                                                          \
    template class SparseLinearModel<T>;                                                      \
    template void detail::require_valid_entries(const detail::CompressedView<T>&);            \
    template SparseSgdModel<T> Sgd::fit(const SparseDataset<T>&) const;                       \
    template SparseSgdModel<T> Sgd::fit(const SparseDataset<T>&, const SparseLinearModel<T>&) \
        const;                                                                                \
    template SparseDataset<T> read_svmlight(std::istream&, const SvmlightOptions&);           \
    template SparseDataset<T> read_svmlight(const FilePath&, const SvmlightOptions&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
