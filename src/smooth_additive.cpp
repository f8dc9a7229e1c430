#include <ockham/smooth/detail/additive_fit.hpp>
#include <ockham/smooth/detail/term_checks.hpp>
#include <ockham/smooth/detail/term_plots.hpp>
#include <ockham/smooth/detail/term_values.hpp>

namespace ockham {

template AdditiveModel<float> Additive::fit(const Dataset<float>&) const;
template AdditiveModel<double> Additive::fit(const Dataset<double>&) const;
template AdditiveModel<float> FixedSmoothness::fit(const Dataset<float>&) const;
template AdditiveModel<double> FixedSmoothness::fit(const Dataset<double>&) const;

}  // namespace ockham
