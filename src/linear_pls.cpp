#include <ockham/linear/detail/pls_fit.hpp>

namespace ockham {

template class PlsModel<float>;
template class PlsModel<double>;
template PlsModel<float> Pls::fit(const Dataset<float>&) const;
template PlsModel<double> Pls::fit(const Dataset<double>&) const;

}  // namespace ockham
