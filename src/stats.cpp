#include <ockham/stats/detail/incomplete_beta.hpp>
#include <ockham/stats/detail/sample_moments.hpp>
#include <ockham/stats/detail/sum_errors.hpp>
#include <ockham/stats/detail/summary_text.hpp>

namespace ockham::detail {

template ErrorSums error_sums(const Metric&, const double*, const float*, const double*, Index,
                              double);
template ErrorSums error_sums(const Metric&, const double*, const double*, const double*, Index,
                              double);

}  // namespace ockham::detail
