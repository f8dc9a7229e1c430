#include <ockham/linear/detail/sparse_descent.hpp>

namespace ockham::detail {

template SparseFit descend_sparse(const Sgd&, const SparseTable<float>&, const SparseStart*);
template SparseFit descend_sparse(const Sgd&, const SparseTable<double>&, const SparseStart*);

}  // namespace ockham::detail
