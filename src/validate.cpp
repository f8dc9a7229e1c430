#include <ockham/validate/detail/calibration.hpp>
#include <ockham/validate/detail/held_out_truth.hpp>
#include <ockham/validate/detail/partitions.hpp>
#include <ockham/validate/detail/retransformation.hpp>
#include <ockham/validate/detail/test_error.hpp>
#include <ockham/validate/detail/unit_order.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                             \
    template Folds HoldOut::partition(const Dataset<T>&) const;                                    \
    template Folds KFold::partition(const Dataset<T>&) const;                                      \
    template Folds UpToKFold::partition(const Dataset<T>&) const;                                  \
    template Folds DealtKFold::partition(const Dataset<T>&) const;                                 \
    template Folds LeaveOneOut::partition(const Dataset<T>&) const;                                \
    template detail::HeldOutTruth::HeldOutTruth(const Dataset<T>&, Folds, detail::List<Index>);    \
    template Conformal::Conformal(const HeldOut<T>&);                                              \
    template Intervals Conformal::around(const Dataset<T>&, const Eigen::VectorXd&, double) const; \
    template LogScaleModel<T> detail::fit_on_log_scale(const AnyLearner<T>&, const Dataset<T>&,    \
                                                       const Metric&, std::optional<double>,       \
                                                       std::uint64_t, bool);                       \
    template RmseInterval rmse_interval(const HeldOut<T>&, Index);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
