#include <ockham/stream/detail/factor_fits.hpp>
#include <ockham/stream/detail/factor_subsets.hpp>
#include <ockham/stream/detail/factor_tuning.hpp>
#include <ockham/stream/detail/fold_errors.hpp>
#include <ockham/stream/detail/summary_merge.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                      \
    template class LinearFactor<T>;                                                         \
    template TunedModel<T, Ridge> tune_ridge(const FoldFactors<T>&, Index);                 \
    template std::vector<FoldFactors<T>> factors_for(const TunedPolynomial&, const Schema&, \
                                                     Index);                                \
    template TunedModel<T, Polynomial> tune_polynomial(const TunedPolynomial&,              \
                                                       const std::vector<FoldFactors<T>>&); \
    template class FoldFactors<T>;                                                          \
    template TableSummary TableSummary::of(const Dataset<T>&);                              \
    template std::vector<std::uint64_t> HashedFolds::keys(const Dataset<T>&) const;         \
    template detail::Objective detail::factor_objective(                                    \
        const LeastSquares&, const LinearFactor<T>&, const FoldFactors<T>*,                 \
        const detail::ScoreOfFit&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
